"""Every text of a permit is kept. Call inside the case's lock."""

from datetime import date, datetime

from accounts.models import User
from cases.clock import day_of
from cases.letters import issuing
from cases.models import Letter
from permits.letters.permit import permit_letter
from permits.models import Permit


def publish(permit: Permit, reason: str, *, on: date | None = None, actor: User | None, now: datetime) -> Letter:
    assert permit.expires_on
    number = permit.versions.count() + 1
    letter = issuing.issue(
        permit.case, permit_letter(permit, version=number, reason=reason), about=[permit], actor=actor, now=now
    )
    version = permit.versions.create(
        number=number,
        reason=reason,
        effective_on=on or day_of(now),
        holder=str(permit.case.owner),
        expires_on=permit.expires_on,
        letter=letter,
    )
    version.plans.set(permit.plans.all())
    return letter
