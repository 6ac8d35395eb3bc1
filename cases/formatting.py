"""Dates, money and counts as pages, mail and letters write them."""

from collections.abc import Iterable
from datetime import date, datetime
from decimal import Decimal

from django.utils import timezone

from ordinance.law import SQ_FT_PER_ACRE, figure_text


def long_date(day: date) -> str:
    if isinstance(day, datetime):
        day = timezone.localdate(day)
    return f"{day:%B} {day.day}, {day.year}"


def date_and_time(moment: datetime) -> str:
    local = timezone.localtime(moment)
    return f"{long_date(local)} at {local.hour % 12 or 12}:{local:%M} {'a.m.' if local.hour < 12 else 'p.m.'}"


def dollars(cents: int) -> str:
    return f"{'-' if cents < 0 else ''}${abs(cents) // 100:,}.{abs(cents) % 100:02}"


def area(sq_ft: Decimal) -> str:
    acres = (sq_ft / SQ_FT_PER_ACRE).quantize(Decimal("0.01"), "ROUND_DOWN")  # Never round up to a threshold.
    in_acres = f" ({count(acres, 'acre')})" if acres >= Decimal("0.25") else ""
    return f"{figure_text(sq_ft)} sq ft{in_acres}"


def count(number: int | Decimal, noun: str) -> str:
    return f"{figure_text(Decimal(number))} {noun}{'' if number == 1 else 's'}"


def listed(names: Iterable[str], last: str = "and") -> str:
    *others, final = [*names] or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def sentence(text: str) -> str:
    """One period at the end, even after a name such as "Sample Co."."""
    return text if text.endswith(".") else f"{text}."


def lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]
