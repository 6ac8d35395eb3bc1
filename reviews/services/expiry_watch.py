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


def _stage(permit: Permit, today: date) -> str:
    """After an outage only the latest stage is sent. A new expiry date starts them again."""
    assert permit.expires_on
    return f"{permit.expires_on}:{min(days for days in REMIND_AT if days >= (permit.expires_on - today).days)}"


def cases_due(today: date) -> Iterable[Case]:
    return {
        permit.case for permit in expiring(today).select_related("case") if permit.reminded != _stage(permit, today)
    }


def attend(case: Case, now: datetime) -> None:
    today = day_of(now)
    with locked(case) as case:
        for permit in expiring(today).filter(case=case):
            if permit.reminded == _stage(permit, today) or pending(permit, Kind.AMENDMENT):
                continue
            assert permit.expires_on
            permit.reminded, last_day = _stage(permit, today), last_day_to_amend(permit.expires_on, law())
            permit.save()
            text = say(
                "expiry_reminder",
                number=permit.number,
                expires_on=permit.expires_on,
                last_day=last_day,
                too_late=last_day < today,
            )
            issue(case, text, actor=None, now=now)
