"""Counting working days (195-5). The day of receipt is never counted (Wis. Stat. 990.001(4))."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta

MONDAY_TO_FRIDAY = frozenset(range(5))
ONE_DAY = timedelta(days=1)


def days_after(start: date, through: date) -> Iterator[date]:
    return (start + timedelta(days=n) for n in range(1, (through - start).days + 1))


@dataclass(frozen=True)
class WorkingCalendar:
    holidays: Mapping[date, str] = field(default_factory=dict)
    open_weekdays: frozenset[int] = MONDAY_TO_FRIDAY

    def __post_init__(self) -> None:
        if not self.open_weekdays or not self.open_weekdays <= MONDAY_TO_FRIDAY:
            raise ValueError("The office must be open on at least one day from Monday to Friday, and on no other.")

    def is_working_day(self, day: date) -> bool:
        return day.weekday() in self.open_weekdays and day not in self.holidays

    def add_working_days(self, received: date, days: int) -> date:
        day = received
        while days > 0:
            day += ONE_DAY
            days -= self.is_working_day(day)
        return day

    def working_days_left(self, today: date, due: date) -> int:
        """Working days after today, the due date included: 0 on the due date itself."""
        return sum(self.is_working_day(day) for day in days_after(today, due))

    def holidays_between(self, received: date, due: date) -> dict[date, str]:
        """The holidays that lengthened a period: those on a day the office would have been open."""
        return {
            day: self.holidays[day]
            for day in days_after(received, due)
            if day.weekday() in self.open_weekdays and day in self.holidays
        }
