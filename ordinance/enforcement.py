"""The sums and dates of enforcement and appeals (195-13)."""

from calendar import SATURDAY
from dataclasses import dataclass
from datetime import date, timedelta

from ordinance.law import Law
from ordinance.named_holidays import legal_holidays


@dataclass(frozen=True)
class Forfeiture:
    """What a court could impose, before the cost of prosecution."""

    offenses: int = 0
    least_cents: int = 0
    most_cents: int = 0

    def __add__(self, other: "Forfeiture") -> "Forfeiture":
        return Forfeiture(
            self.offenses + other.offenses, self.least_cents + other.least_cents, self.most_cents + other.most_cents
        )


def forfeiture(first: date, last: date, law: Law) -> Forfeiture:
    """Each calendar day of one violation is an offense, the first and last included."""
    days = max((last - first).days + 1, 0)
    least, most = (int(law.figures[name].value * 100) for name in ("least_forfeiture", "most_forfeiture"))
    return Forfeiture(days, days * least, days * most)


def last_day_to_appeal(decided_on: date, days: int) -> date:
    """Never a Sunday, a legal holiday or a Saturday, when the office is closed (Wis. Stat. 990.001(4))."""
    day = decided_on + timedelta(days=days)
    while day.weekday() >= SATURDAY or day in legal_holidays(day.year):
        day += timedelta(days=1)
    return day


def last_day_to_publish(hearing: date, law: Law) -> date:
    """For the second of a class 2 notice's two printings."""
    return hearing - timedelta(days=int(law.figures["hearing_notice"]))


def is_class_2_notice(first: date, second: date, hearing: date, law: Law) -> bool:
    weeks_apart = (_sunday_of(second) - _sunday_of(first)).days // 7
    return weeks_apart == 1 and second <= last_day_to_publish(hearing, law)


def _sunday_of(day: date) -> date:
    return day - timedelta(days=day.isoweekday() % 7)
