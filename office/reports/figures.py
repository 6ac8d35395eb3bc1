"""What every report is made of."""

import calendar
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from statistics import median
from typing import Any, Literal

from cases.formatting import dollars, long_date
from ordinance.law import figure_text


@dataclass(frozen=True)
class Period:
    first: date
    last: date

    @classmethod
    def year(cls, year: int) -> "Period":
        return cls(date(year, 1, 1), date(year, 12, 31))

    @classmethod
    def month(cls, year: int, month: int) -> "Period":
        return cls(date(year, month, 1), date(year, month, calendar.monthrange(year, month)[1]))

    def __str__(self) -> str:
        if self == Period.year(self.first.year):
            return str(self.first.year)
        if self == Period.month(self.first.year, self.first.month):
            return f"{self.first:%B %Y}"
        return f"{long_date(self.first)} to {long_date(self.last)}"

    def __contains__(self, day: date | None) -> bool:
        return day is not None and self.first <= day <= self.last

    @property
    def days(self) -> tuple[date, date]:
        return self.first, self.last


@dataclass(frozen=True)
class Entry:
    """One thing that was counted."""

    case_id: int | None  # A complaint or an appeal may be about no case.
    on: date
    what: str
    amount: int = 0  # Cents or days, if its figure has a unit.


@dataclass(frozen=True)
class Figure:
    key: str
    label: str
    entries: list[Entry]
    unit: Literal["count", "dollars", "days"] = "count"

    @property
    def value(self) -> Decimal | None:
        """How many entries there are, the sum of their cents, or the median of their days."""
        amounts = [Decimal(entry.amount) for entry in self.entries]
        if self.unit == "days":
            return median(amounts) if amounts else None
        return sum(amounts, Decimal(0)) if self.unit == "dollars" else Decimal(len(amounts))

    @property
    def shown(self) -> str:
        return "None" if self.value is None else self.show(self.value)

    def show(self, amount: Decimal | int) -> str:
        return dollars(int(amount)) if self.unit == "dollars" else figure_text(Decimal(amount))


@dataclass(frozen=True)
class Section:
    title: str
    figures: list[Figure]
    note: str = ""
    chart: bool = False  # Its figures are alike enough to be compared as bars.

    @property
    def bars(self) -> list[tuple[Figure, int]]:
        """Each figure with its percentage of the largest."""
        sizes = [abs(each.value or Decimal(0)) if self.chart else Decimal(0) for each in self.figures]
        largest = max(sizes, default=Decimal(0)) or Decimal(1)
        return [(each, round(100 * size / largest)) for each, size in zip(self.figures, sizes, strict=True)]


def columns(rows: Any, case: str, on: str, what: str) -> Any:
    """A queryset and the names of three of its columns, as the rows that `entries` takes."""
    return rows.order_by(on, "pk").values_list(case, on, what)


def entries(rows: Iterable[tuple[int | None, date, str]], label: str = "{}") -> list[Entry]:
    return [Entry(case, day, label.format(text)) for case, day, text in rows]


def pick(sections: Iterable[Section], keys: str) -> list[Figure]:
    found = {figure.key: figure for section in sections for figure in section.figures}
    return [found[key] for key in keys.split()]
