"""Each kind of application is one module here. `base` says what it can declare."""

from typing import TYPE_CHECKING

from cases.models.money import MORE_FEE_ITEMS, FeeRate
from ordinance.review import Kind

if TYPE_CHECKING:
    from reviews.kinds.base import ApplicationKind
    from reviews.questions import Question

KINDS: dict[str, "ApplicationKind"] = {}


def register(declared: type["ApplicationKind"]) -> type["ApplicationKind"]:
    KINDS[declared.key] = declared()
    if declared.has_own_fee and declared.key not in FeeRate.Item.values:
        MORE_FEE_ITEMS[declared.key] = declared.label
    return declared


def every() -> list["ApplicationKind"]:
    """Those that the ordinance names come first, in its order."""
    return [KINDS[key] for key in dict.fromkeys([*Kind, *KINDS])]


def choices() -> list[tuple[str, str]]:
    return [(str(kind.key), kind.label) for kind in every()]


def on_the_clock() -> list[str]:
    return [kind.key for kind in every() if kind.has_legal_clock]


def permit_changes() -> list[str]:
    return [kind.key for kind in every() if kind.changes_a_permit]


def questions() -> dict[str, "Question"]:
    return {each.name: each for kind in KINDS.values() for step in kind.steps for each in step.questions}
