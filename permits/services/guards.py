"""The steps that every permit service starts with."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from accounts.models import User
from accounts.refusals import Refused
from cases.access import Who, locked, working_on
from cases.clock import day_of
from cases.letters.issuing import issue
from cases.models import Case
from cases.restore_pause import is_held
from cases.timeline import record
from ordinance.working_days import ONE_DAY
from permits.letters.permit import say
from permits.models import Permit


def settle_expiries(case: Case, now: datetime) -> None:
    overdue = Permit.objects.filter(case=case).past_expiry(day_of(now))
    if not overdue.exists() or is_held():
        return
    with locked(case) as case:
        for permit in overdue:
            assert permit.expires_on
            permit.expire()
            permit.save()
            summary = f"Permit {permit.number} expired"
            record(case, "permit_expired", summary, actor=None, now=now, on=permit.expires_on + ONE_DAY, shared=True)
            text = say("expiry", number=permit.number, expires_on=permit.expires_on)
            issue(case, text, about=[permit], actor=None, now=now)


@contextmanager
def acting_on(permit: Permit, *, actor: User, now: datetime, needs: Who) -> Iterator[Permit]:
    settle_expiries(permit.case, now)
    with working_on(permit.case, actor=actor, needs=needs) as case:
        current = case.permits.get(pk=permit.pk)
        if not current.is_open:
            raise Refused(f"Permit {current.number} is {current.get_state_display().lower()}.")
        yield current
