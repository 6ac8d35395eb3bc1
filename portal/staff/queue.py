"""The staff home page: what is due, most urgent first, and what else needs a person."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.models import Role, User
from cases import clock
from cases.access import DESK, not_own_case
from cases.models import Delivery, Event, Letter, Party
from cases.words import listed, sentence
from office import postman, tasks
from office.services import deliveries
from office.services.calendar import pending_moves
from office.services.configuration import setup_tasks
from permits.models import Permit, ReleaseFinding
from portal.area import QueueItem
from portal.areas import gather
from portal.case.clock_picture import time_left
from portal.case.standing import of_permit
from portal.rules import user_of
from portal.today.deadlines import due_this_week
from reviews.models import Application
from reviews.models.application import OPEN

State = Application.State
_LETTERS_LISTED = 8


@dataclass(frozen=True)
class Row:
    application: Application
    urgency: str
    tone: str
    waiting_on: str
    letter_unsent: bool


@dataclass(frozen=True)
class Agenda:
    """All that waits for one person. The page and the morning digest both show it."""

    running: list[Row]
    waiting: list[Row]
    letters: list[Delivery]  # The first few.
    messages: list[Event]
    sections: dict[str, list[QueueItem]]
    permits: list[tuple[Permit, str, bool]]
    failed_mail: int
    moves: int


def queue(request: HttpRequest) -> HttpResponse:
    user, now, only_mine = user_of(request), clock.now(), "mine" in request.GET
    context = {
        "agenda": agenda_of(user, now, only_mine=only_mine),
        "only_mine": only_mine,
        "field_first": user.roles == [Role.INSPECTOR],
        "stalled": tasks.sweep_is_older_than(tasks.STALLED_AFTER),
        "setup_left": [task for task in setup_tasks(now) if not task.done] if user.holds(Role.ADMINISTRATOR) else [],
    }
    return render(request, "staff/queue.html", context)


def agenda_of(user: User, now: datetime, *, only_mine: bool = False) -> Agenda:
    today = clock.day_of(now)
    unsent = Letter.objects.filter(case=OuterRef("case"), stops_clock=True, released=False, canceled=False)
    applications = (
        Application.objects.as_of(today)
        .filter(not_own_case(user), state__in=OPEN, **({"assignee": user} if only_mine else {}))
        .annotate(letter_unsent=Exists(unsent))
        .select_related("case", "period", "assignee")
        .prefetch_related("requests")
        .order_by("period__due_on", "pk")
    )
    rows = [_row(application, today) for application in applications]
    rows.sort(key=lambda row: not row.application.has_legal_clock)  # The law's deadlines before our own targets.
    tray = deliveries.tray(user).defer("letter__html", "letter__content")
    return Agenda(
        running=[row for row in rows if row.application.state == State.IN_REVIEW],
        waiting=[row for row in rows if row.application.state == State.WAITING],
        letters=list(tray[:_LETTERS_LISTED]) if user.holds(*DESK.staff) else [],
        messages=list(_unanswered_messages(user)),
        sections=_sections([*gather("queue", user, today), *due_this_week(user, today)]),
        permits=_permits_in_hand(user, today),
        failed_mail=postman.failed().filter(Q(case=None) | not_own_case(user)).count(),
        moves=len(pending_moves(today, user)),
    )


def _sections(items: list[QueueItem]) -> dict[str, list[QueueItem]]:
    """Those with something overdue come first."""
    sections: dict[str, list[QueueItem]] = {}
    for item in sorted(items, key=lambda item: item.tone != "bad"):
        sections.setdefault(item.section, []).append(item)
    return sections


def _row(application: Any, today: date) -> Row:
    if application.standing == State.IN_REVIEW:
        return Row(application, *time_left(application, today), "", application.letter_unsent)
    asked = [request for request in application.requests.all() if request.told_on and not request.answered_on]
    waiting_on = listed(dict.fromkeys(request.agency or "The applicant" for request in asked))
    return Row(application, State(application.standing).label, "bad", waiting_on, application.letter_unsent)


def _permits_in_hand(user: User, today: date) -> list[tuple[Permit, str, bool]]:
    """Permits to issue, complete or close: each with what it waits for, and whether that is the office."""
    closing = Exists(ReleaseFinding.objects.filter(permit=OuterRef("pk")))
    in_hand = (
        Q(state__in=[Permit.State.APPROVED, Permit.State.EXPIRED])
        | Q(pk__in=Permit.objects.lacking_terms())
        | Q(closing, state=Permit.State.ACTIVE)
    )
    found = []
    for permit in Permit.objects.filter(in_hand, not_own_case(user)).select_related("case"):
        standing = of_permit(permit, today)
        to_do = " ".join(map(sentence, standing.to_do))
        found.append((permit, standing.office_task or to_do or standing.text, bool(standing.office_task)))
    return sorted(found, key=lambda row: not row[2])


def _unanswered_messages(user: User) -> QuerySet[Event]:
    """A message from the applicant's side, until the office has done something on that case."""
    day = OuterRef("happened_on")
    places = Party.objects.filter(case=OuterRef("case"), user=OuterRef("actor"))
    by_party = Exists(places.filter(Q(ended_on=None) | Q(ended_on__gte=day), started_on__lte=day))
    since = Event.objects.filter(~by_party, case=OuterRef("case"), pk__gt=OuterRef("pk"), actor__isnull=False)
    written = Event.objects.filter(not_own_case(user), by_party, kind="message")
    return written.exclude(Exists(since)).select_related("case", "actor")
