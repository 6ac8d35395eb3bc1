"""Entries that can be so, but seldom are. Each check gives its question, or nothing. No figure here is the law's."""

from datetime import date

from cases.formatting import dollars, long_date

MONTH, HALF_YEAR, YEAR = 31, 183, 366
_LARGE_CENTS = 50_000_00


def long_ago(what: str, day: date | None, today: date, days: int) -> str:
    if not day or (today - day).days <= days:
        return ""
    return f"{what} is {long_date(day)}, which is {(today - day).days:,} days ago. Check the date."


def far_off(what: str, day: date | None, today: date, days: int) -> str:
    if not day or (day - today).days <= days:
        return ""
    return f"{what} is {long_date(day)}, which is {(day - today).days:,} days away. Check the date."


def past(what: str, day: date | None, today: date) -> str:
    return f"{what} is {long_date(day)}, which has already passed." if day and day < today else ""


def large_sum(cents: int) -> str:
    return f"{dollars(cents)} is a large sum. Check the decimal point." if cents > _LARGE_CENTS else ""


def distant_expiry(expires_on: date, today: date) -> str:
    return far_off("The permit's last day", expires_on, today, 5 * YEAR)
