"""What the services of a site under construction share."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta

from accounts.models import Role, User
from accounts.refusals import Refused
from cases import outbox
from cases.access import FIELD, Who, is_party, staff_on, working_on
from cases.formatting import date_and_time
from cases.letters.wording import Text
from cases.models import Case, Party
from cases.timeline import true_date
from permits.construction.schedule import UNDER_PERMIT
from permits.models import Permit
from permits.services.guards import acting_on, settle_expiries

HOLDER_OR_FIELD = Who("the permit holder's side, or staff on their behalf", FIELD.staff, tuple(Party.Role))
# The installer is left out, because a site's own reading can lift the duty to inspect the installer's work.
RAIN_READER = Who(
    "the site's inspector, engineer, landowner or representative, or staff",
    FIELD.staff,
    tuple(role for role in Party.Role if role != Party.Role.CONTRACTOR),
)
_WATCHES_DIFFER = timedelta(minutes=5)


@contextmanager
def on_site(case: Case, *, actor: User, now: datetime, needs: Who) -> Iterator[Case]:
    settle_expiries(case, now)
    with working_on(case, actor=actor, needs=needs) as case:
        if not case.permits.filter(state__in=UNDER_PERMIT).exists():
            raise Refused("This site has no permit that has been issued and is still open.")
        yield case


@contextmanager
def under_permit(permit: Permit, *, actor: User, now: datetime, needs: Who) -> Iterator[Permit]:
    with acting_on(permit, actor=actor, now=now, needs=needs) as permit:
        if permit.state not in UNDER_PERMIT:
            raise Refused(f"Permit {permit.number} has not been issued yet, so no work may start under it.")
        yield permit


def day_told(permit: Permit, on: date | None, actor: User, now: datetime) -> date:
    """Only staff can say that a notice came earlier, by phone or on paper."""
    on = None if is_party(actor, permit.case) else on
    return true_date(on, now, field="notified_on", not_before=permit.approved_on)


def true_moment(at: datetime | None, now: datetime, *, field: str) -> datetime:
    if at and at > now + _WATCHES_DIFFER:
        raise Refused(f"{date_and_time(at)} is in the future. It is now {date_and_time(now)}", field=field)
    return (at or now).astimezone(UTC)


def people_of(case: Case, *roles: Party.Role) -> list[User]:
    """Those with an account, in these roles or in any."""
    parties = case.parties.filter(ended_on=None, user__is_active=True, role__in=roles or Party.Role.values)
    return [party.user for party in parties.select_related("user") if party.user]


def inspectors_of(case: Case) -> list[User]:
    """With no inspector online, everyone else on the case is told, so that someone can pass it on."""
    return people_of(case, Party.Role.INSPECTOR) or people_of(case)


def tell_staff(case: Case, text: Text, *, now: datetime, but: User | None = None, key: str | None = None) -> None:
    staff = list(staff_on(case, Role.INSPECTOR)) or list(staff_on(case, Role.REVIEWER, Role.CLERK))
    outbox.tell([user for user in staff if user != but], text, case=case, now=now, for_staff=True, key=key)
