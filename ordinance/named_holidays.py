"""Holidays that an office can pick by name, so that they come back every year."""

from calendar import SUNDAY, TUESDAY
from collections.abc import Iterable
from datetime import date, timedelta
from functools import cache

DAY_AFTER_THANKSGIVING = "Day after Thanksgiving"

# The office's name for each, and the `holidays` package's.
NAMES = {
    "New Year's Day": "New Year's Day",
    "Martin Luther King Jr. Day": "Martin Luther King Jr. Day",
    "Presidents' Day": "Washington's Birthday",
    "Good Friday": "Good Friday",
    "Memorial Day": "Memorial Day",
    "Juneteenth": "Juneteenth National Independence Day",
    "Independence Day": "Independence Day",
    "Labor Day": "Labor Day",
    "Columbus Day": "Columbus Day",
    "Veterans Day": "Veterans Day",
    "Thanksgiving Day": "Thanksgiving Day",
    DAY_AFTER_THANKSGIVING: "Thanksgiving Day",
    "Christmas Eve": "Christmas Eve",
    "Christmas Day": "Christmas Day",
    "New Year's Eve": "New Year's Eve",
}
_NOT_LEGAL = ("Good Friday", DAY_AFTER_THANKSGIVING, "Christmas Eve", "New Year's Eve")


@cache
def dates_in(year: int) -> dict[str, date]:
    import holidays  # Slow to import, and most requests never need it.

    known = holidays.country_holidays(
        "US", years=year, categories=("public", "unofficial"), observed=False, language="en_US"
    )
    found = {name: days[0] for name, theirs in NAMES.items() if (days := known.get_named(theirs, lookup="exact"))}
    if DAY_AFTER_THANKSGIVING in found:
        found[DAY_AFTER_THANKSGIVING] += timedelta(days=1)
    return found


def closed_days(names: Iterable[str], years: Iterable[int], *, move_off_weekends: bool) -> dict[date, str]:
    """The dates of the named holidays.

    With `move_off_weekends`, one on a Saturday also closes the weekday before and one on a Sunday
    the weekday after, skipping days that are holidays already.
    """
    chosen = set(names)
    closed = {day: name for year in years for name, day in dates_in(year).items() if name in chosen}
    if move_off_weekends:
        for day, name in sorted(closed.items()):
            if day.weekday() >= 5:
                step = timedelta(days=-1 if day.weekday() == 5 else 1)
                while day.weekday() >= 5 or day in closed:
                    day += step
                closed[day] = f"{name} (observed)"
    return closed


def legal_holidays(year: int) -> set[date]:
    """The state's, under Wis. Stat. 995.20, whether or not the office closes. One on a Sunday moves to the Monday."""
    days = {day for name, day in dates_in(year).items() if name not in _NOT_LEGAL}
    if year % 2 == 0:  # The partisan primary and the general election.
        days |= {_first_tuesday_from(date(year, 8, 8)), _first_tuesday_from(date(year, 11, 2))}
    return days | {day + timedelta(days=1) for day in days if day.weekday() == SUNDAY}


def _first_tuesday_from(day: date) -> date:
    return day + timedelta(days=(TUESDAY - day.weekday()) % 7)
