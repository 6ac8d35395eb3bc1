"""A site's days in a row: the rain, the inspections made, and those due or missed."""

import calendar
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from cases.clock import day_of
from cases.law import law
from permits.construction.record import Site

_WEEKDAYS = list(calendar.day_name)


class Entry(NamedTuple):
    path: str
    by_village: bool
    days_late: int


@dataclass(frozen=True)
class Day:
    """Plain values, since the standing stores an active site's days."""

    day: date
    label: str  # With its month on the first day of the strip, and of a month.
    active: bool
    entries: list[Entry]
    due: bool
    missed: bool
    excused: bool
    inches: Decimal | None
    ran_off: bool
    heavy_rain: bool

    @property
    def weekday(self) -> str:
        return _WEEKDAYS[self.day.weekday()]

    @property
    def is_marked(self) -> bool:
        return bool(self.inches is not None or self.entries or self.due or self.missed or self.excused)


def strip(site: Site, *, weeks: int, through: date | None = None) -> list[Day]:
    """Whole weeks from Sunday, ending with the week of `through` or of today."""
    through = through or site.today
    saturday = through + timedelta(days=(5 - through.weekday()) % 7)
    due, missed, not_made = ({day_of(each.due_at) for each in owed} for owed in (site.due, site.missed, site.not_made))
    entries: dict[date, list[Entry]] = {}
    for entry in site.entries:
        made = Entry(entry.get_absolute_url(), entry.by_village, entry.days_late)
        entries.setdefault(day_of(entry.inspected_at), []).append(made)
    days: list[Day] = []
    for day in (saturday - timedelta(days=back) for back in reversed(range(weeks * 7))):
        active, rainfall = any(day in span for span in site.spans), site.rainfalls.get(day)
        shown = rainfall if rainfall and (rainfall.case_id or (active and rainfall.inches)) else None
        label = f"{day:%b} {day.day}" if day.day == 1 or not days else str(day.day)
        marks = day in due, day in missed, day in not_made and day not in missed
        rain = (shown.inches, shown.ran_off, shown.rain.calls_for_inspection(law())) if shown else (None, True, False)
        days.append(Day(day, label, active, entries.get(day, []), *marks, *rain))
    return days
