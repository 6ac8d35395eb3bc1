"""The staff home page: what is due, most urgent first, and what else needs a person."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.models import Role, User
from cases import clock
from cases.access import STAFF, places_of
from cases.models import Case, Event, Letter, Parcel
from cases.words import listed
from office import postman, tasks
from office.services.calendar import pending_moves
from office.services.configuration import setup_tasks
from permits.models import Permit, ReleaseFinding
from portal.case.clock_picture import time_left
from portal.case.standing import of_permit, status_label
from portal.rules import staff_view, user_of
from reviews.models import Application
from reviews.models.application import OPEN

State = Application.State


@dataclass(frozen=True)
class Row:
    application: Application
    urgency: str
    tone: str
    waiting_on: str
    letter_unsent: bool


def not_my_own(user: User, field: str = "case") -> Q:
    """Staff who are a party to a case are only applicants on it."""
    return ~Q(**{f"{field}__in": places_of(user).values("case")})


def queue(request: HttpRequest) -> HttpResponse:
    user, now = user_of(request), clock.now()
    today, only_mine = clock.day_of(now), "mine" in request.GET
    unsent = Letter.objects.filter(case=OuterRef("case"), stops_clock=True, released=False, canceled=False)
    applications = (
        Application.objects.as_of(today)
        .filter(not_my_own(user), state__in=OPEN, **({"assignee": user} if only_mine else {}))
        .annotate(letter_unsent=Exists(unsent))
        .select_related("case", "period", "assignee")
        .prefetch_related("requests")
        .order_by("period__due_on", "pk")
    )
    rows = [_row(application, today) for application in applications]
    context = {
        "running": [row for row in rows if row.application.state == State.IN_REVIEW],
        "waiting": [row for row in rows if row.application.state == State.WAITING],
        "only_mine": only_mine,
        "permits": _permits_in_hand(user, today),
        "messages_waiting": _unanswered_messages(user),
        "failed_mail": postman.failed().filter(Q(case=None) | not_my_own(user)).count(),
        "moves": len(pending_moves(today, user)),
        "stalled": tasks.sweep_is_older_than(tasks.STALLED_AFTER),
        "setup_left": [task for task in setup_tasks(now) if not task.done] if user.holds(Role.ADMINISTRATOR) else [],
    }
    return render(request, "staff/queue.html", context)


def _row(application: Any, today: date) -> Row:
    if application.standing == State.IN_REVIEW:
        return Row(application, *time_left(application.clock, today), "", application.letter_unsent)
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
    for permit in Permit.objects.filter(in_hand, not_my_own(user)).select_related("case"):
        standing = of_permit(permit, today)
        found.append(
            (permit, standing.office_task or "; ".join(standing.to_do) or standing.text, bool(standing.office_task))
        )
    return sorted(found, key=lambda row: not row[2])


def _unanswered_messages(user: User) -> QuerySet[Event]:
    """A message to the office, until any member of staff has done something on that case."""
    staff = User.objects.holding(*Role)
    since = Event.objects.filter(case=OuterRef("case"), pk__gt=OuterRef("pk"), actor__in=staff)
    written = Event.objects.filter(not_my_own(user), kind="message", summary="Message to the office")
    return written.exclude(Exists(since)).exclude(actor__in=staff).select_related("case", "actor")


@staff_view(STAFF)
def all_cases(request: HttpRequest) -> HttpResponse:
    words = request.GET.get("q", "").replace("\0", "").strip()[:200]
    cases = Case.objects.filter(not_my_own(user_of(request), "pk")).exclude(opened_on=None)
    if words:
        match = Q()
        for word in words.split()[:10]:
            searched = (
                "number",
                "title",
                "address",
                "right_of_way",
                "permits__number",
                "parties__name",
                "parties__organization",
            )
            match &= Q(*((f"{name}__icontains", word) for name in searched), _connector=Q.OR)
        by_tax_key = Q(parcels__parcel__key__contains=Parcel.normalize(words) or words)
        cases = cases.filter(pk__in=Case.objects.filter(match | by_tax_key).values("pk"))
    page = Paginator(cases.order_by("-pk").prefetch_related("parties"), 50).get_page(request.GET.get("page"))
    filed = (
        Application.objects.as_of(clock.today()).filter(case__in=[case.pk for case in page]).exclude(submission=None)
    )
    latest = {application.case_id: application for application in filed.select_related("permit")}
    rows = [(case, _owner(case), *_status(latest.get(case.pk))) for case in page]
    return render(request, "staff/cases.html", {"rows": rows, "paged": page, "words": words})


def _owner(case: Case) -> str:
    return next((str(party) for party in case.parties.all() if party.role == "owner" and not party.ended_on), "")


def _status(application: Any) -> tuple[str, str, str]:
    if application is None:
        return "No application", "", ""
    if permit := application.permit:
        return (
            "Permit",
            "waiting" if permit.state == Permit.State.APPROVED else permit.state,
            permit.get_state_display(),
        )
    label = (
        status_label(application) if application.standing == application.state else State(application.standing).label
    )
    return application.legal_kind.label, application.standing, label
