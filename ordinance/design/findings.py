"""One line of the table: a standard, what it requires here, what was given, and the answer."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Protocol, TypeVar

from ordinance.design.rows import Choice, key_of
from ordinance.law import Figure, Law, figure_text


class Status(Choice):
    MEETS = "meets", "Meets"
    MISSES = "does_not_meet", "Does not meet"
    NOT_APPLICABLE = "does_not_apply", "Does not apply"
    NEEDS_FIGURE = "needs_a_figure", "Needs a figure"


@dataclass(frozen=True)
class Check:
    table: str  # The summary's table that holds its figures.
    subject: str  # The discharge point or other thing that it is about. Empty for the whole site.
    title: str
    status: Status
    section: str
    required: str = ""
    given: str = ""
    note: str = ""
    ours: bool = False  # Found from our own calculation, not from the figure that was given.

    @property
    def key(self) -> str:
        return f"{self.table}/{key_of(self.subject)}/{self.title}"

    @property
    def name(self) -> str:
        return f"{self.subject}: {self.title}" if self.subject else self.title

    @property
    def misses(self) -> bool:
        return self.status is Status.MISSES

    def noted(self, note: str) -> "Check":
        return replace(self, note=f"{self.note} {note}".strip())

    def is_exemptible(self, law: Law) -> bool:
        """A technical exemption reaches the stormwater standards only (195-10E(1))."""
        return self.section.startswith(law.cite("stormwater_standards"))

    @property
    def allows_practicable(self) -> bool:
        """The access easement is the one standard with no allowance for what is practicable."""
        return self.table != "access"


def amount(value: Decimal, unit: str) -> str:
    return f"{figure_text(value)}%" if unit == "percent" else f"{figure_text(value)} {unit}".strip()


_TESTS: dict[str, Callable[[Decimal, Decimal], bool]] = {
    "At least": operator.ge,
    "At most": operator.le,
    "More than": operator.gt,
    "Exactly": operator.eq,
}


@dataclass(frozen=True)
class Checker:
    """Makes the checks for one row of one table."""

    table: str
    subject: str = ""

    def compare(self, title: str, given: Decimal | None, test: str, limit: Figure) -> Check:
        required = f"{test} {amount(limit.value, limit.unit)}"
        if given is None:
            return Check(self.table, self.subject, title, Status.NEEDS_FIGURE, limit.section, required)
        status = Status.MEETS if _TESTS[test](given, limit.value) else Status.MISSES
        return Check(self.table, self.subject, title, status, limit.section, required, amount(given, limit.unit))

    def expect(self, title: str, given: bool | None, wanted: bool, section: str) -> Check:
        status = Status.NEEDS_FIGURE if given is None else Status.MEETS if given == wanted else Status.MISSES
        words = {True: "Yes", False: "No", None: ""}
        return Check(self.table, self.subject, title, status, section, words[wanted], words[given])

    def needs(self, title: str, section: str, what: str) -> Check:
        return Check(self.table, self.subject, title, Status.NEEDS_FIGURE, section, note=what)

    def skip(self, title: str, section: str, why: str) -> Check:
        return Check(self.table, self.subject, title, Status.NOT_APPLICABLE, section, note=why)


class _AtPoint(Protocol):
    @property
    def point(self) -> str: ...


AtPoint = TypeVar("AtPoint", bound=_AtPoint)


def row_for(point: str, rows: Sequence[AtPoint]) -> AtPoint | None:
    return next((row for row in rows if key_of(row.point) == key_of(point)), None)
