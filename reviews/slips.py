"""Answers that cannot be so, and those that are only unlikely. Each check gives its message, or nothing."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, timedelta
from decimal import Decimal

from accounts.refusals import NeedsConfirmation, Refused
from cases.formatting import area, long_date
from cases.law import law
from reviews.answers import Answers

LONG_STARTED = timedelta(days=30)
LONG_SIGNED = timedelta(days=180)


@contextmanager
def asking_once(doubts: Sequence[str], *, confirmed: bool) -> Iterator[None]:
    """One box confirms everything, so whatever the block would ask is shown too. Call inside a transaction."""
    try:
        yield
    except NeedsConfirmation as also:
        raise NeedsConfirmation(" ".join([*doubts, also.message])) from None
    if doubts and not confirmed:
        raise NeedsConfirmation(" ".join(doubts))


def require_signature(name: str, message: str) -> None:
    if len({letter for letter in name.casefold() if letter.isalpha()}) < 2:
        raise Refused(message, field="signer")


def more_paved_than_disturbed(answers: Answers) -> str:
    disturbed, paved = answers.disturbed_sq_ft, answers.new_impervious_sq_ft
    if disturbed is None or not paved or paved <= disturbed:
        return ""
    return (
        f"The {area(paved)} of new hard surface is more than the {area(disturbed)} of ground disturbed. "
        "Ground that is built on or paved counts as disturbed."
    )


def over_the_lot(answers: Answers) -> str:
    if not answers.lot_sq_ft:
        return ""
    whole = answers.lot_sq_ft + (answers.outlot_sq_ft or 0)
    standing = sum((each.sq_ft for each in answers.surfaces if each.plan != "goes"), Decimal(0))
    if standing > whole:
        return f"The surfaces add up to more than the lot: {area(standing)} on {area(whole)}. Check the areas."
    if (answers.lawful_existing_sq_ft or 0) > whole:
        return f"The lawful existing surface is more than the lot, which is {area(whole)}."
    return ""


def beyond_an_exemption(provisions: str) -> str:
    """A technical exemption reaches the stormwater standards only (195-10E(1))."""
    erosion = law().renumbered("195-9")
    if not re.search(rf"(?<![\d.]){re.escape(erosion)}(?!\d)", re.sub("[\u2010-\u2015]", "-", provisions)):
        return ""
    return (
        f"A technical exemption cannot cover the erosion control rules of {erosion}. "
        f"It is for the stormwater standards only ({law().cite('technical_exemption')})."
    )


def started_long_ago(start_on: date | None, today: date) -> str:
    if not start_on or start_on >= today - LONG_STARTED:
        return ""
    return f"This says that work started on {long_date(start_on)}, before there was a permit. Check the date."


def signed_long_ago(signed_on: date | None, received_on: date) -> str:
    if not signed_on or signed_on >= received_on - LONG_SIGNED:
        return ""
    return f"This says that the form was signed on {long_date(signed_on)}, long before it came in. Check the date."
