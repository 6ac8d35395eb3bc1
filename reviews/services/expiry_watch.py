"""Reminds a holder before the permit expires, in time to ask for more (195-8B(3))."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta

from django.db.models import QuerySet

from cases.access import locked
from cases.clock import day_of
from cases.law import law
from cases.letters.issuing import issue
from cases.models import Case
from ordinance.review import Kind, last_day_to_amend
from permits.letters.permit import say
from permits.models import Permit
from reviews.services.permit_changes import pending

REMIND_AT = (45, 21)  # Days before expiry.


def expiring(today: date) -> QuerySet[Permit]:
    soon = today + timedelta(days=max(REMIND_AT))
    return Permit.objects.filter(state=Permit.State.ACTIVE, expires_on__range=(today, soon))


def reminder_stage(expires_on: date | None, today: date) -> str:
    """Empty if none is due. After an outage only the latest stage is sent. A new expiry date starts them again."""
    passed = [days for days in REMIND_AT if expires_on and 0 <= (expires_on - today).days <= days]
    return f"{expires_on}:{min(passed)}" if passed else ""


def cases_due(today: date) -> Iterable[Case]:
    return {
        permit.case
        for permit in expiring(today).select_related("case")
        if permit.reminded != reminder_stage(permit.expires_on, today)
    }


def attend(case: Case, now: datetime) -> None:
    today = day_of(now)
    with locked(case) as case:
        for permit in expiring(today).filter(case=case):
            if permit.reminded == reminder_stage(permit.expires_on, today) or pending(permit, Kind.AMENDMENT):
                continue
            assert permit.expires_on
            permit.reminded = reminder_stage(permit.expires_on, today)
            last_day = last_day_to_amend(permit.expires_on, law())
            permit.save()
            text = say(
                "expiry_reminder",
                number=permit.number,
                expires_on=permit.expires_on,
                last_day=last_day,
                too_late=last_day < today,
            )
            issue(case, text, about=[permit], actor=None, now=now)
