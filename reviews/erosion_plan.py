"""A small job's erosion plan (195-9E(1)(a)): the pictured choices, and the narrative that they write."""

import re
from dataclasses import dataclass

from cases.formatting import listed
from cases.law import local
from reviews.answers import Answers


@dataclass(frozen=True)
class Choice:
    title: str
    purpose: str
    promise: str  # Its sentence in the narrative.
    set_up_first: str = ""  # What the order of work calls it, if it goes in before any digging.


MEASURES = {
    "silt_fence": Choice(
        "Silt fence",
        "Catches mud on the downhill side.",
        "Silt fence, with its bottom edge buried, will run along the downhill side of the work.",
        "the silt fence",
    ),
    "straw_logs": Choice(
        "Straw logs",
        "Slow the water on a slope or in a ditch.",
        "Straw logs will be staked across slopes and ditches that carry water from the work.",
        "the straw logs",
    ),
    "tracking_pad": Choice(
        "Tracking pad",
        "Stone that knocks mud off tires.",
        "Vehicles will leave over a stone tracking pad. Soil on the road will be cleaned up by the end of each day.",
        "the tracking pad",
    ),
    "stockpile": Choice(
        "Protected soil pile",
        "Fenced, and away from roads and water.",
        "Soil piles will be ringed with silt fence or straw logs, at least {=stockpile_setback} from any road, ditch, "
        "water or wetland. A pile that stays more than {=stockpile_duty} will be seeded or covered.",
    ),
    "inlet": Choice(
        "Drain protection",
        "A filter at a storm drain or culvert.",
        "Storm drains and culverts that take water from the work will have a filter until the ground is covered.",
        "the drain protection",
    ),
    "dewatering": Choice(
        "Filter bag",
        "Cleans any water that you pump out.",
        "Pumped water will pass through a filter bag before it leaves the site.",
    ),
}
COVERS = {
    "seed": Choice("Seed and straw", "The usual way.", "Bare ground will be seeded and mulched with straw."),
    "sod": Choice("Sod", "Rolls of grown grass.", "Sod will be laid on bare ground."),
    "mat": Choice(
        "Seed and mat", "For slopes and ditches.", "Slopes and ditches will be seeded and covered with erosion mat."
    ),
    "paving": Choice(
        "Stone or paving", "For drives and yards.", "Ground that is not planted or built on will be stoned or paved."
    ),
}

_A_MEASURE = re.compile(
    r"\b(fenc|wattle|logs?\b|sock|berm|pad\b|bales?\b|ditch check|basin|trap|tarp|buffer|filter|curtain|inlet)", re.I
)
_A_COVER = re.compile(
    r"\b((re|hydro)?seed|sod|mulch|straw|mat\b|matting|blanket|pav|gravel|stone|asphalt|concrete)", re.I
)
_DENIAL = re.compile(r"\W*(no|none|not|idk|n/a)\b", re.I)
_WORDS_IN_A_DESCRIPTION, _WORDS_IN_AN_ORDER = 10, 3


def _words(text: str) -> int:
    return len(set(re.findall(r"[^\W\d_]{2,}", text.casefold())))


def _describes(text: str, known: re.Pattern[str]) -> bool:
    """Own words stand without a picture if they name a practice, or explain one that we do not know."""
    return _words(text) >= _WORDS_IN_A_DESCRIPTION or bool(known.search(text) and not _DENIAL.match(text))


def gaps(answers: Answers) -> dict[str, str]:
    """What the plan still lacks, by the question that would supply it. Whether it is enough is the reviewer's call."""
    found, own_words = {}, "Choose at least one picture, or describe your own way in a full sentence."
    if not (answers.measures or _describes(answers.controls, _A_MEASURE)):
        found["measures"] = own_words
    elif not answers.measures and (_words(answers.sequence) < _WORDS_IN_AN_ORDER or _DENIAL.match(answers.sequence)):
        found["sequence"] = "List the steps of the work in order."
    if not (answers.covers or _describes(answers.stabilization, _A_COVER)):
        found["covers"] = own_words
    return found


def order_of_work(answers: Answers) -> str:
    if not answers.measures:
        return answers.sequence
    first = listed(each.set_up_first for key, each in MEASURES.items() if key in answers.measures and each.set_up_first)
    steps = [
        *([f"Put in {first} before any digging."] if first else []),
        "Strip and save the topsoil.",
        "Do the work, and grade.",
        "Cover the bare ground.",
        "Take out the temporary controls once the ground is stable.",
    ]
    return _with_own([f"{number}. {step}" for number, step in enumerate(steps, 1)], answers.sequence)


def keeping_soil(answers: Answers) -> str:
    return _with_own([each.promise for key, each in MEASURES.items() if key in answers.measures], answers.controls)


def covering_ground(answers: Answers) -> str:
    said = [each.promise for key, each in COVERS.items() if key in answers.covers]
    if set(answers.covers) - {"paving"}:
        said.insert(0, "At least {=topsoil_depth} of topsoil will go back on ground that is to be planted.")
    if said:
        said.append("This will be done within {=final_grading_duty} of final grading.")
    return _with_own(said, answers.stabilization)


def in_words_alone(answers: Answers) -> Answers:
    """The same narrative with no pictures behind it, for a form that has only the three boxes."""
    words = {
        "sequence": order_of_work(answers),
        "controls": keeping_soil(answers),
        "stabilization": covering_ground(answers),
    }
    return answers.changed({**words, "measures": [], "covers": []})


def _with_own(ours: list[str], own: str) -> str:
    return "\n".join(filter(None, [*map(local, ours), own]))
