"""Every open date that one member of staff may see."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import TypeVar

from django.db.models import Model, QuerySet

from accounts.models import User
from cases.access import DESK, not_own_case
from cases.models import Case
from cases.words import long_date
from enforcement.models import Action, Appeal, Citation, Order
from enforcement.models.appeal import State as AppealState
from enforcement.models.violation import OPEN
from permits.models import Assurance, Permit
from permits.models.construction.work import Duty
from permits.models.practices import Practice, UpkeepNotice
from permits.site.record import UNDER_PERMIT
from portal.area import Link, QueueItem
from portal.assurances.pages import tab_of
from portal.construction.site import site_url
from reviews.models import Application

Row = TypeVar("Row", bound=Model)
_WEEK = timedelta(weeks=1)


@dataclass(frozen=True)
class Deadline:
    record: Model
    when: date | datetime
    what: str
    case: Case
    path: str


def deadlines(user: User, today: date) -> list[Deadline]:
    return [*_reviews(user, today), *_expiries(user), *_appearances(user), *_work_owed(user), *_inspections(user)]


def due_this_week(user: User, today: date) -> Iterator[QueueItem]:
    """Work that others owe. Once it is overdue, its own area lists it."""
    for each in sorted(_work_owed(user), key=lambda each: each.when):
        if today <= each.when <= today + _WEEK:
            label, tone = ("Due today", "wait") if each.when == today else (f"Due {long_date(each.when)}", "plain")
            yield QueueItem("Work due this week", Link(each.case.name, each.path), each.what, label, tone)


def _seen_by(user: User, rows: QuerySet[Row], case: str = "case") -> QuerySet[Row]:
    return rows.filter(not_own_case(user, case), **{f"{case}__opened_on__isnull": False}).select_related(case)


def _reviews(user: User, today: date) -> Iterator[Deadline]:
    lapsed = Application.objects.past_due(today).values("pk")
    running = Application.objects.filter(state=Application.State.IN_REVIEW).exclude(pk__in=lapsed)
    for each in _seen_by(user, running).select_related("period"):
        what = f"{'Review due' if each.has_legal_clock else 'Our target'}: {each.name}"
        yield Deadline(each, each.clock.due_on, what, each.case, each.get_absolute_url())


def _expiries(user: User) -> Iterator[Deadline]:
    for permit in _seen_by(user, Permit.objects.filter(state=Permit.State.ACTIVE)):
        if permit.expires_on:
            what = f"Permit {permit.number} expires"
            yield Deadline(permit, permit.expires_on, what, permit.case, permit.get_absolute_url())
    if user.holds(*DESK.staff):
        for held in _seen_by(user, Assurance.objects.filter(state__in=Assurance.OPEN)):
            if held.expires_on:
                yield Deadline(held, held.expires_on, "Financial assurance expires", held.case, tab_of(held.case))


def _appearances(user: User) -> Iterator[Deadline]:
    for appeal in _seen_by(user, Appeal.objects.filter(state=AppealState.HEARING_SET)):
        if appeal.hearing_at and appeal.case:
            what = f"Hearing on appeal {appeal.number}"
            yield Deadline(appeal, appeal.hearing_at, what, appeal.case, appeal.get_absolute_url())
    for each in _seen_by(user, Citation.objects.filter(outcome=""), "violation__case"):
        what = f"Court date for citation {each.number}"
        yield Deadline(each, each.court_at, what, each.violation.case, each.violation.get_absolute_url())


def _work_owed(user: User) -> Iterator[Deadline]:
    for action in _seen_by(user, Action.objects.outstanding(), "violation__case"):
        violation = action.violation
        what = f"Remedial action due: {action.text}"
        yield Deadline(action, action.due_on, what, violation.case, violation.get_absolute_url())
    for order in _seen_by(user, Order.objects.in_force().filter(violation__state__in=OPEN), "violation__case"):
        if order.due_on:
            what = f"Work due under the {order.get_kind_display().lower()}"
            yield Deadline(order, order.due_on, what, order.violation.case, order.violation.get_absolute_url())
    for duty in _seen_by(user, Duty.objects.filter(done_on=None, permit__state__in=UNDER_PERMIT), "permit__case"):
        if duty.due_on:
            yield Deadline(duty, duty.due_on, f"Due on site: {duty}", duty.case, site_url(duty.case))
    for notice in _seen_by(user, UpkeepNotice.objects.filter(state=UpkeepNotice.State.WAITING), "practice__case"):
        practice = notice.practice
        yield Deadline(notice, notice.due_on, f"{notice.title} due", practice.case, practice.get_absolute_url())


def _inspections(user: User) -> Iterator[Deadline]:
    for each in _seen_by(user, Practice.objects.exclude(next_inspection_on=None)):
        if each.next_inspection_on:
            yield Deadline(each, each.next_inspection_on, f"Inspect {each}", each.case, each.get_absolute_url())
