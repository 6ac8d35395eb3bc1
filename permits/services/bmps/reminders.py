"""Tells staff, once each, of a practice due for inspection and of a notice that has run out."""

from collections.abc import Iterable
from datetime import date, datetime

from django.db.models import F, Q, QuerySet

from accounts.models import Role
from cases import outbox
from cases.access import locked, staff_on
from cases.clock import day_of
from cases.models import Case
from permits.letters.upkeep import about
from permits.models.bmps import Practice, UpkeepNotice


def cases_due(today: date) -> Iterable[Case]:
    inspections, notices = _inspections(today).values("case"), _notices(today).values("practice__case")
    return Case.objects.filter(Q(pk__in=inspections) | Q(pk__in=notices))


def attend(case: Case, now: datetime) -> None:
    today = day_of(now)
    with locked(case) as case:
        for practice in _inspections(today).filter(case=case):
            text = about("upkeep_inspection_due", practice, due=practice.next_inspection_on)
            outbox.tell(staff_on(case, Role.INSPECTOR), text, case=case, now=now, for_staff=True)
            practice.reminded_for = practice.next_inspection_on
            practice.save()
        for notice in _notices(today).filter(practice__case=case):
            text = about("upkeep_overdue", notice.practice, due=notice.due_on)
            outbox.tell(staff_on(case, Role.INSPECTOR, Role.CLERK), text, case=case, now=now, for_staff=True)
            notice.reminded_for = notice.due_on
            notice.save()


def _inspections(today: date) -> QuerySet[Practice]:
    return Practice.objects.inspection_due(today).exclude(reminded_for=F("next_inspection_on"))


def _notices(today: date) -> QuerySet[UpkeepNotice]:
    return UpkeepNotice.objects.overdue(today).exclude(reminded_for=F("due_on"))
