"""A time that a letter gives its reader is not used up while the letter waits."""

from datetime import date, datetime, timedelta

from cases.clock import day_of
from cases.models import Delivery, Letter


def time_waited(letter: Letter, written_on: date, now: datetime) -> timedelta:
    """Up to its printing, so that a printout stays good. The letter says that later days are added too."""
    copy = letter.addressed
    printed_on = copy.printed_on if copy.state == Delivery.State.PRINTED else None
    return (printed_on or day_of(now)) - written_on
