"""A calendar change never moves a running deadline by itself. Staff see what would move, and apply it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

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
    if not user.holds(*STAFF.staff):
        return []
    running = (
        Application.objects.filter(state=Application.State.IN_REVIEW, period__due_on__gte=today)
        .filter(not_own_case(user))
        .select_related("case", "period")
    )
    return moves_among(running, today)


def moves_among(applications: Iterable[Application], today: date) -> list[Move]:
    calendar, moves = office_calendar(today), []
    counted: dict[tuple[date, int, date | None], date] = {}  # Many came in on the same day.
    for application in applications:
        period = application.clock
        if application.state != Application.State.IN_REVIEW or period.due_on < today:
            continue
        if (terms := (period.received_on, period.length, application.extended_to)) not in counted:
            counted[terms] = due_date(application, period.received_on, period.length, calendar)
        if (due := counted[terms]) != period.due_on:
            moves.append(Move(application, due, due < today))
    return moves
