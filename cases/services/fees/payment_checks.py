"""Slips that are caught wherever money is taken: what cannot be is refused, and what is unlikely is asked about."""

import re
from datetime import date, datetime, timedelta

from accounts.refusals import Refused
from cases.clock import day_of
from cases.formatting import long_date
from cases.models import Case
from cases.timeline import true_date

_CARD = re.compile(
    r"(?<!\d)(?=[2-6])(?:\d{13,19}|\d{4}(?:[ .-]+\d{4}){3}|\d{4}[ .-]+\d{6}[ .-]+\d{4,5})(?!\d)", re.ASCII
)
_LONG_AGO, _TOO_EARLY = timedelta(days=90), timedelta(days=365)


def without_card_numbers(text: str) -> str:
    return _CARD.sub(lambda found: "" if _passes_luhn(found[0]) else found[0], text)


def refuse_card_numbers(**typed: str) -> None:
    for field, text in typed.items():
        if without_card_numbers(text) != text:
            message = "That looks like a card number, which we never keep. Give no more than its last four digits."
            raise Refused(message, field=field)


def date_doubts(case: Case, on: date | None, now: datetime) -> list[str]:
    """A check may come a little before its application, but not years before."""
    on, began = true_date(on, now), case.opened_on or day_of(now)
    if on < began - _TOO_EARLY:
        raise Refused(f"This case began on {long_date(began)}. Check the year.", field="on")
    if on < began:
        return [f"{long_date(on)} is before this case began, on {long_date(began)}."]
    return [f"{long_date(on)} is more than {_LONG_AGO.days} days ago."] if on < day_of(now) - _LONG_AGO else []


def same_number(one: str, other: str) -> bool:
    """As “#01042” and “1042” are."""
    first, second = (re.sub(r"^(check|no)*0*", "", re.sub(r"\W", "", each.casefold())) for each in (one, other))
    return bool(first) and first == second


def _passes_luhn(number: str) -> bool:
    digits = [int(each) for each in reversed(number) if each.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * each, 10)) for each in digits[1::2])) % 10 == 0
