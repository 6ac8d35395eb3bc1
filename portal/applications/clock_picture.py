"""The review clock, day by day."""

from dataclasses import dataclass
from datetime import date

from ordinance.working_days import days_after
from reviews.models import Application, ReviewPeriod


@dataclass(frozen=True)
class Day:
    date: date
    kind: str  # received, used, left, unused or closed
    mark: str
    note: str
    is_today: bool = False


@dataclass(frozen=True)
class Run:
    period: ReviewPeriod
    days: list[Day]
    blanks: range  # Empty cells before the first day, so that weekdays line up.
    holidays: dict[date, str]


def time_left(application: Application, today: date) -> tuple[str, str]:
    """The words, and the tone that repeats them."""
    period = application.clock
    left, words = period.days_left(today), period.time_left(today)
    if not application.has_legal_clock:
        return ("Past our target", "wait") if period.due_on < today else (words, "plain")
    if period.due_on < today:  # Only while a restored office is on hold.
        return "Past due", "bad"
    return words, "bad" if left <= 2 else "wait" if left <= 5 else "busy"


def draw_clock(application: Application, today: date) -> list[Run]:
    return [_run(period, today) for period in application.periods.all()]


def _run(period: ReviewPeriod, today: date) -> Run:
    calendar, number = period.calendar, 0
    now = today if period.ended_on is None else None
    days = [Day(period.received_on, "received", "Start", "received; not counted", period.received_on == now)]
    for day in days_after(period.received_on, period.due_on):
        due = day == period.due_on
        if not calendar.is_working_day(day):
            holiday = calendar.holidays.get(day)
            mark = "Due" if due else "Holiday" if holiday else ""
            days.append(Day(day, "closed", mark, holiday or "office closed", day == now))
            continue
        number += 1
        if period.ended_on:
            kind = "used" if day <= period.ended_on else "unused"
        else:
            kind = "used" if day < today else "left"
        days.append(Day(day, kind, "Due" if due else f"Day {number}", f"working day {number}, {kind}", day == now))
    return Run(period, days, range((period.received_on.weekday() + 1) % 7), dict(calendar.holidays))
