"""The parts of an application: when each is done, its answers in words, and those that several kinds share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from cases import parsing
from cases.formatting import area, long_date
from cases.law import law, local
from cases.models import Document
from ordinance.project import Activity, LandDivision
from ordinance.review import Kind
from ordinance.submittals import WAIVABLE
from reviews import kinds
from reviews.answers import CONTACT_ROLES, Answers
from reviews.assessment import Assessment
from reviews.questions import Question, from_list, said

Rows = Iterator[tuple[str, str]]

ACTIVITIES = {
    Activity.GENERAL: "Building, grading or other work",
    Activity.ONE_TWO_FAMILY: "Building a one- or two-family home",
    Activity.PLOWED_OR_BORED_UTILITY: "A utility line plowed or bored in, away from ditches and channels",
    Activity.NONMETALLIC_MINING: "Sand, gravel or stone mining under a reclamation permit",
    Activity.AGRICULTURE: "Planting, growing, harvesting or pasturing",
    Activity.SEPTIC: "Installing or maintaining a septic system",
    Activity.STATE_PROJECT: "A state agency's project",
}
LAND_DIVISIONS = {
    LandDivision.NONE: "No",
    LandDivision.CSM: "Yes, by certified survey map",
    LandDivision.SUBDIVISION: "Yes, by subdivision or condominium plat",
}


@dataclass(frozen=True, eq=False)
class Step:
    key: str
    title: str
    questions: Sequence[Question] = ()
    done: Callable[[Assessment], object] | None = None  # By default, once its required questions are answered.
    applies: Callable[[Assessment], bool] = lambda found: True
    more_rows: Callable[[Assessment], Iterable[tuple[str, str]]] = lambda found: ()
    more_answers: tuple[str, ...] = ()  # Those that its page asks for in a way of its own.

    @property
    def answer_names(self) -> set[str]:
        return {*(each.name for each in self.questions), *self.more_answers}

    def is_done(self, found: Assessment) -> object:
        if self.done:
            return self.done(found)
        return all(each.answer(found.answers) not in (None, "", []) for each in self.questions if each.required)

    def rows(self, found: Assessment) -> Rows:
        yield from ((said(each.row), each.in_words(found.answers)) for each in self.questions if each.row)
        yield from self.more_rows(found)


def steps_for(found: Assessment) -> list[Step]:
    return [step for step in found.kind.steps if step.applies(found)]


def step_named(key: str, kind: str) -> Step | None:
    """The kind's own, or else another's: staff may have corrected the kind while a page was open."""
    return next((step for each in (kinds.KINDS[kind], *kinds.every()) for step in each.steps if step.key == key), None)


def rows_of(step: Step, found: Assessment) -> list[list[str]]:
    return [[label, text] for label, text in step.rows(found) if text]


def summary_of(found: Assessment) -> list[tuple[str, list[list[str]]]]:
    return [(step.title, rows_of(step, found)) for step in steps_for(found)]


def _subdivision(found: Assessment) -> Rows:
    if found.allowance:
        plan = "relies on its stormwater plan" if found.relies_on_parent_plan else "needs its own stormwater plan"
        yield "Subdivision", f"{found.allowance.case.title} ({found.allowance.case.number}); this lot {plan}"


def _contacts_done(found: Assessment) -> object:
    """A small job names its installer (195-9E(1)(c)); any other permit names the engineer who stands behind it."""
    if found.scope.kind != Kind.PERMIT:
        return True
    return (found.answers.contractor if found.scope.small_job else found.answers.engineer).can_be_reached


def _documents(found: Assessment) -> Rows:
    files = Document.objects.in_bulk(found.answers.document_ids)
    for each in found.submittals:
        names = "\n".join(
            files[pk].name for pk in found.answers.documents.get(each.kind, []) if pk not in found.superseded
        )
        yield each.entry.title, names or ("Waiver requested" if _asks_waiver(found, each.kind) else "")


def _documents_done(found: Assessment) -> bool:
    return all(_asks_waiver(found, each.kind) for each in found.missing_documents)


def _asks_waiver(found: Assessment, kind: str) -> bool:
    return kind in WAIVABLE and kind in found.answers.waiver_requests


class _GroundDisturbed(Question):
    def in_words(self, answers: Answers) -> str:
        return "Not given" if answers.disturbed_sq_ft is None else area(answers.disturbed_sq_ft)


_TRUE = "Check any that are true"
_HARD = "There is other hard surface, built or planned"
_EARTH: dict[str, Any] = {"fold": "The work has digging, filling, pipes or ditches", "place": 1}
_YARDS = {**_EARTH, "suffix": "cubic yards", "unit": parsing.CUBIC_YARDS}
_FEET = {**_EARTH, "suffix": "feet", "unit": parsing.FEET}

DESCRIPTION = Question(
    "description", "long_text", "What will you do?", "A sentence or two is enough.", row="The work", required=True
)
# fmt: off
SITE = Step("site", "The site", [
    Question("title", "text", "Project name", "A few words, like “Pole barn” or “Oak Street water main”.",
             row="Project name", required=True, limit=120),
    Question("tax_keys", "tax_keys", "Tax keys", lambda: f"On your property tax bill, like {law().tax_key_example}. "
             "If there are several, put one on each line.", row="Tax keys", rows=2),
    Question("address", "text", "Street address of the site", row="Address"),
    Question("right_of_way", "text", "Stretch of road right-of-way",
             "For work along a road, like “Oak Street from Main Street to the bridge”.",
             row="Road right-of-way", limit=300),
    Question("pin", "pin", "Latitude and longitude", row="Latitude and longitude"),
], done=lambda found: found.answers.title and (found.answers.tax_keys or found.answers.right_of_way),
   more_rows=_subdivision, more_answers=("subdivision",))

OWNER = Step("owner", "The landowner", [
    Question("owner_type", "one_of", "Who owns the land?", row="Kind of owner", choices=from_list("owners")),
], done=lambda found: found.answers.owner_type and found.answers.owner.address,
   more_rows=lambda found: [("Landowner", str(found.answers.owner))])

WORK = Step("work", "The work", [
    DESCRIPTION,
    Question("activity", "one_of", "What kind of work is it?",
             "Keep the first unless another covers all of the work. A garage, barn, pool or driveway is the first.",
             row="Kind of work", required=True, choices=lambda: ACTIVITIES),
    Question("land_division", "one_of", "Will the land be divided into lots?",
             row="Land division", required=True, choices=lambda: LAND_DIVISIONS),
    Question("new_road", "check", "It includes a new road",
             "A drive that serves three or more homes or businesses counts.", row="New road", under=_TRUE),
    Question("bmp_maintenance", "check", "It repairs or dredges an existing stormwater practice",
             "Such as a detention pond or an infiltration basin.",
             row="Work on an existing stormwater practice", under=_TRUE),
    Question("publicly_funded", "check",
             lambda: local("It is paid for solely by the Village, state or federal government"),
             "Partly private funding does not count.", row="Publicly funded", under=_TRUE),
])

QUANTITIES = Step("quantities", "Size of the work", [
    _GroundDisturbed("disturbed_sq_ft", "area", "How much ground will be disturbed?",
                     "All that you will dig, fill or clear, with soil piles and where machines drive, but not farm "
                     "fields or septic work. Give the area, or its sides in feet, like 40 x 80.",
                     row="Ground disturbed", required=True),
    Question("new_impervious_sq_ft", "area", "New hard surface",
             "Roofs, driveways, parking and patios that you will add.", row="New hard surface"),
    Question("excavation_cu_yd", "number", "Earth dug out", "Length times width times depth in feet, divided by 27.",
             row="Excavation", **_YARDS),
    Question("fill_cu_yd", "number", "Fill placed", row="Fill", **_YARDS),
    Question("linear_ft", "number", "Length of buried pipe or cable, or of ditch disturbed",
             row="Trench or ditch", **_FEET),
    Question("open_cut_ft", "number", "Of that, the length dug as open trench", row="Of that, open cut", **_FEET),
    Question("other_impervious_sq_ft", "area", "Hard surface planned elsewhere in the same development",
             "For example, future homes on the other lots.",
             row="Hard surface planned elsewhere in the development", fold=_HARD),
    Question("built_since_1998_sq_ft", "area",
             lambda: f"Hard surface built on the site since {long_date(law().impervious_baseline)}",
             "Your best estimate.", row=lambda: f"Hard surface built since {law().impervious_baseline.year}",
             fold=_HARD),
])

CONTACTS = Step("contacts", "Responsible parties", done=_contacts_done, more_answers=("owner_installs",),
                more_rows=lambda found: ((role.label, str(getattr(found.answers, role))) for role in CONTACT_ROLES))

DOCUMENTS = Step("documents", "Documents", done=_documents_done, more_rows=_documents,
                 more_answers=("documents", "additions", "waiver_requests"))
# fmt: on

PEOPLE_STEPS = ("owner", "contacts")  # The people that these name are kept on the case, and not among the answers.
