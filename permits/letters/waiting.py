"""What the rules for waiting letters share."""

from datetime import date, datetime, timedelta

from cases.clock import day_of
from cases.letters.rules import restate
from cases.letters.wording import Text
from cases.models import Delivery, Letter


def time_waited(letter: Letter, written_on: date, now: datetime) -> timedelta:
    """Which its reader gets back. It stops at printing, so that a printout stays good: the letter adds later days."""
    copy = letter.addressed
    printed_on = copy.printed_on if copy.state == Delivery.State.PRINTED else None
    return (printed_on or day_of(now)) - written_on


def if_from_before(letter: Letter) -> Text | None:
    """For a letter with no subject. An earlier release kept none. Otherwise its subject has been struck."""
    return restate(letter) if letter.facts is None else None
