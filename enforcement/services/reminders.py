"""Tells staff, once, of each remedial action that has become overdue. The sweep never opens a violation."""

from collections.abc import Iterable
from datetime import date, datetime

from accounts.models import Role
from cases import outbox
from cases.access import locked, staff_on
from cases.clock import day_of
from cases.models import Case
from enforcement.letters.violations import say
from enforcement.models import Action


def cases_due(today: date) -> Iterable[Case]:
    return Case.objects.filter(pk__in=Action.objects.overdue(today).filter(staff_told=False).values("violation__case"))


def attend(case: Case, now: datetime) -> None:
    with locked(case) as case:
        for action in Action.objects.overdue(day_of(now)).filter(violation__case=case, staff_told=False):
            text = say(
                "overdue_notice",
                case=case.number,
                project=case.name,
                number=action.violation.number,
                due_on=action.due_on,
                action=action.text,
            )
            key = f"violation:{action.violation_id}:action:{action.pk}:{action.due_on}"
            staff = staff_on(case, Role.INSPECTOR, Role.REVIEWER)
            outbox.tell(staff, text, case=case, now=now, for_staff=True, key=key)
            action.staff_told = True
            action.save()
