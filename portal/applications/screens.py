"""The pages of questions. Each step has one, and a small job's draft joins its steps into three."""

from dataclasses import dataclass

from reviews.kinds.permit import NARRATIVE, SCHEDULE
from reviews.steps import CONTACTS, DOCUMENTS, OWNER, QUANTITIES, SITE, WORK, Step, step_named


@dataclass(frozen=True)
class Screen:
    key: str
    title: str
    steps: tuple[Step, ...]


SHORT_FORM = (
    Screen("project", "The work and its size", (WORK, QUANTITIES)),  # Screening answers this one.
    Screen("details", "Who, where and when", (SITE, OWNER, SCHEDULE)),
    Screen("plan", "Your erosion plan", (NARRATIVE, CONTACTS, DOCUMENTS)),
)


def screens_for(steps: list[Step], *, short: bool) -> list[Screen]:
    joined = SHORT_FORM if short else ()
    rest = [step for step in steps if not any(step in each.steps for each in joined)]
    return [*joined, *(Screen(step.key, step.title, (step,)) for step in rest)]


def screen_named(key: str, kind: str) -> Screen | None:
    if step := step_named(key, kind):
        return Screen(key, step.title, (step,))
    return next((each for each in SHORT_FORM if each.key == key), None)
