"""The pages of questions. Each step has one, and a small job's draft joins its steps into three."""

from dataclasses import dataclass

from reviews.steps import STEPS, Step


@dataclass(frozen=True)
class Screen:
    key: str
    title: str
    steps: tuple[Step, ...]


def _joined(key: str, title: str, *steps: str) -> Screen:
    return Screen(key, title, tuple(each for each in STEPS if each.key in steps))


SHORT_FORM = (
    _joined("project", "The work and its size", "work", "quantities"),  # Screening answers this one.
    _joined("details", "Who, where and when", "site", "owner", "schedule"),
    _joined("plan", "Your erosion plan", "narrative", "contacts", "documents"),
)
SCREENS = {each.key: each for each in (*SHORT_FORM, *(Screen(step.key, step.title, (step,)) for step in STEPS))}
