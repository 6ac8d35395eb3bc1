"""A site's days in a row: the rain, the inspections made, and those due or missed."""

import calendar
from dataclasses import dataclass
from datetime import date, timedelta

from cases.clock import day_of
from cases.law import law
from permits.construction.record import Site
from permits.models.construction import Inspection, Rainfall

_WEEKDAYS = list(calendar.day_name)


@dataclass(frozen=True)
class Day:
    day: date
    label: str  # With its month on the first day of the strip, and of a month.
    active: bool
    rainfall: Rainfall | None
    entries: list[Inspection]
    due: bool
    missed: bool
    excused: bool

    @property
    def weekday(self) -> str:
        return _WEEKDAYS[self.day.weekday()]

    @property
    def is_marked(self) -> bool:
        return bool(self.rainfall or self.entries or self.due or self.missed or self.excused)

    @property
    def heavy_rain(self) -> bool:
        return self.rainfall is not None and self.rainfall.rain.calls_for_inspection(law())


def strip(site: Site, *, weeks: int, through: date | None = None) -> list[Day]:
    """Whole weeks from Sunday, ending with the week of `through` or of today."""
    through = through or site.today
    saturday = through + timedelta(days=(5 - through.weekday()) % 7)
    due, missed, not_made = ({day_of(each.due_at) for each in owed} for owed in (site.due, site.missed, site.not_made))
    entries: dict[date, list[Inspection]] = {}
    for entry in site.entries:
        entries.setdefault(day_of(entry.inspected_at), []).append(entry)
    days: list[Day] = []
    for day in (saturday - timedelta(days=back) for back in reversed(range(weeks * 7))):
        active, rainfall = any(day in span for span in site.spans), site.rainfalls.get(day)
        shown = rainfall if rainfall and (rainfall.case_id or (active and rainfall.inches)) else None
        label = f"{day:%b} {day.day}" if day.day == 1 or not days else str(day.day)
        marks = day in due, day in missed, day in not_made and day not in missed
        days.append(Day(day, label, active, shown, entries.get(day, []), *marks))
    return days
