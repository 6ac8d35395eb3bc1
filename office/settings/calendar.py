"""A calendar change never moves a running deadline by itself. Staff see what would move, and apply it."""

from dataclasses import dataclass
from datetime import date

from django.db.models import Count, QuerySet

from accounts.models import User
from cases.access import STAFF, not_own_case
from cases.calendar import office_calendar
from reviews.models import Application
from reviews.services.periods import due_date


@dataclass(frozen=True)
class Move:
    application: Application
    due_on: date
    lapses_at_once: bool


def pending_moves(today: date, user: User) -> list[Move]:
    calendar, moves = office_calendar(today), []
    for application in _running(today, user).select_related("case", "period"):
        period = application.clock
        if (due := due_date(application, period.received_on, period.length, calendar)) != period.due_on:
            moves.append(Move(application, due, due < today))
    return moves


def count_moves(today: date, user: User) -> int:
    """Every view of Today asks this, so those that came in on the same day are counted once."""
    terms = ("extended_to", "period__received_on", "period__length", "period__due_on")
    alike, calendar = _running(today, user).order_by().values_list(*terms).annotate(Count("pk")), office_calendar(today)
    return sum(
        number
        for extended_to, received_on, length, due_on, number in alike
        if due_date(Application(extended_to=extended_to), received_on, length, calendar) != due_on
    )


def _running(today: date, user: User) -> QuerySet[Application]:
    running = Application.objects.filter(
        not_own_case(user), state=Application.State.IN_REVIEW, period__due_on__gte=today
    )
    return running if user.holds(*STAFF.staff) else running.none()
