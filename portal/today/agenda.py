"""All that waits for one member of staff. Today and the morning digest both show it."""

from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from typing import Any

from django.db.models import Exists, OuterRef, Q

from accounts.models import User
from cases import clock
from cases.access import DESK, not_own_case
from cases.models import Delivery, Event, Letter, OpenMessage
from cases.together import Found, Reads, counted, grouped, prepared
from cases.words import listed, sentence
from office import postman
from office.services import deliveries
from office.services.calendar import moves_among
from permits.dues import dues_in, dues_reads
from permits.models import Permit, ReleaseFinding
from permits.readiness import progress_in, progress_reads
from portal.area import QueueItem
from portal.areas import queue_items
from portal.case.clock_picture import time_left
from portal.case.standing import of_permit, unanswered_requests
from reviews.models import Application, InformationRequest
from reviews.models.application import OPEN

State = Application.State
_LETTERS_LISTED = 8
_URGENCY = {"bad": 0, "plain": 2}  # Any other tone asks for action, and comes between.


@dataclass(frozen=True)
class Row:
    """One open application. Its words are worked out only if it is shown."""

    application: Any  # With `standing` and `letter_unsent`.
    requests: list[InformationRequest]
    today: date

    @cached_property
    def _time_left(self) -> tuple[str, str]:
        if self.application.standing == State.IN_REVIEW:
            return time_left(self.application, self.today)
        return State(self.application.standing).label, "bad"

    @property
    def urgency(self) -> str:
        return self._time_left[0]

    @property
    def tone(self) -> str:
        return self._time_left[1]

    @property
    def is_overdue(self) -> bool:
        return self.application.clock.due_on < self.today

    @property
    def waiting_on(self) -> str:
        return listed(dict.fromkeys(request.agency or "The applicant" for request in self.requests))

    @property
    def letter_unsent(self) -> bool:
        return self.application.letter_unsent


@dataclass(frozen=True)
class Agenda:
    running: list[Row]
    waiting: list[Row]
    letters: list[Delivery]  # The first few.
    messages: list[Event]
    sections: dict[str, list[QueueItem]]
    permits: list[tuple[Permit, str, bool]]
    failed_mail: int
    moves: int


def agenda_of(user: User, now: datetime, *, only_mine: bool = False) -> Agenda:
    today = clock.day_of(now)
    found = _desk(user, today)
    requests = grouped(found["requests"], "application_id")
    rows = [
        Row(each, requests[each.pk], today)
        for each in found["applications"]
        if not only_mine or each.assignee_id == user.pk
    ]
    rows.sort(key=lambda row: not row.application.has_legal_clock)  # The law's deadlines before our own targets.
    return Agenda(
        running=[row for row in rows if row.application.state == State.IN_REVIEW],
        waiting=[row for row in rows if row.application.state == State.WAITING],
        letters=found.get("letters", []),
        messages=found["messages"],
        sections=_sections(queue_items(user, now)),
        permits=_permits_in_hand(found, today),
        failed_mail=found["failed_mail"][0],
        moves=len(moves_among(found["applications"], today)),
    )


@prepared
def _desk(user: User, today: date) -> Reads:
    mine = not_own_case(user)
    unsent = Letter.objects.waiting().filter(case=OuterRef("case"), stops_clock=True)
    applications = (
        Application.objects.as_of(today)
        .filter(mine, state__in=OPEN)
        .annotate(letter_unsent=Exists(unsent))
        .select_related("case", "period", "assignee")
        .only(
            *("state", "kind", "received_on", "extended_to", "case__number", "case__title", "assignee__name"),
            *("period__received_on", "period__length", "period__due_on", "period__ended_on"),
            *("period__open_weekdays", "period__holidays"),
        )
        .order_by("period__due_on", "pk")
    )
    messages = Event.objects.filter(pk__in=OpenMessage.objects.filter(mine).values("event"))
    closing = Permit.objects.filter(Exists(ReleaseFinding.objects.filter(permit=OuterRef("pk"))))
    not_in_force = Permit.objects.exclude(state=Permit.State.ACTIVE)
    in_hand = (not_in_force | Permit.objects.past_expiry(today) | Permit.objects.lacking_terms() | closing).filter(
        mine, state__in=[Permit.State.APPROVED, Permit.State.ACTIVE, Permit.State.EXPIRED]
    )
    tray = deliveries.tray(user).defer("letter__html", "letter__content")
    return {
        "applications": applications,
        "requests": unanswered_requests().only("application", "agency"),
        "messages": messages.select_related("case", "actor").only(
            "detail", "happened_on", "case__number", "case__title", "actor__name"
        ),
        "failed_mail": counted(postman.failed().filter(Q(case=None) | mine)),
        **progress_reads(in_hand.select_related("case").defer("work", "special_conditions")),
        **dues_reads(Permit.objects.filter(state=Permit.State.APPROVED).values("case")),
        **({"letters": tray[:_LETTERS_LISTED]} if user.holds(*DESK.staff) else {}),
    }


def _sections(items: list[QueueItem]) -> dict[str, list[QueueItem]]:
    """Those with something overdue come first. In each, what is only coming up comes last."""
    sections: dict[str, list[QueueItem]] = {}
    for item in sorted(items, key=lambda item: item.tone != "bad"):
        sections.setdefault(item.section, []).append(item)
    return {title: sorted(rows, key=lambda item: _URGENCY.get(item.tone, 1)) for title, rows in sections.items()}


def _permits_in_hand(found: Found, today: date) -> list[tuple[Permit, str, bool]]:
    """Permits to issue, complete or close: each with what it waits for, and whether that is the office."""
    rows = []
    for progress in progress_in(found, dues_in(found)):
        standing = of_permit(progress, today)
        to_do = " ".join(map(sentence, standing.to_do))
        rows.append((progress.permit, standing.office_task or to_do or standing.text, bool(standing.office_task)))
    return sorted(rows, key=lambda row: not row[2])
