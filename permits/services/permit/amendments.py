"""Changing an issued permit's terms or plans (195-8B(3), 195-8A(3))."""

from collections.abc import Sequence
from datetime import date, datetime

from accounts.models import User
from accounts.refusals import Refused, ask_once, require_text
from cases.access import REVIEWER
from cases.clock import day_of
from cases.formatting import long_date
from cases.models import Document, Letter
from cases.timeline import record
from permits import unlikely_entries
from permits.models import Permit
from permits.services.guards import acting_on
from permits.services.permit.versions import publish
from permits.terms import Terms


def can_amend(permit: Permit) -> bool:
    return permit.state in (Permit.State.ACTIVE, Permit.State.EXPIRED) and permit.expires_on is not None


def require_amendable(permit: Permit) -> None:
    if permit.state == Permit.State.ACTIVE and permit.expires_on is None:
        raise Refused(f"The office has yet to set the terms of permit {permit.number}.")
    if not can_amend(permit):
        raise Refused(f"Permit {permit.number} cannot be changed: it is {permit.get_state_display().lower()}.")


def amend(permit: Permit, *, terms: Terms, reason: str, confirmed: bool = False, actor: User, now: datetime) -> Letter:
    """The office's own amendment, which needs no application and has no fee."""
    with acting_on(permit, actor=actor, now=now, needs=REVIEWER) as permit:
        require_text(reason, "Say why the amendment is needed.", field="reason")
        terms.check(permit.case, day_of(now))
        sooner = ""
        if permit.expires_on and terms.expires_on < permit.expires_on:
            sooner = f"The permit runs through {long_date(permit.expires_on)}, and this ends it sooner."
        ask_once(sooner, unlikely_entries.distant_expiry(terms.expires_on, day_of(now)), confirmed=confirmed)
        return apply_terms(permit, terms, f"The office amended it: {reason}", on=day_of(now), actor=actor, now=now)


def apply_terms(permit: Permit, terms: Terms, reason: str, *, on: date, actor: User, now: datetime) -> Letter:
    """Call inside the case's lock. The assurance has its own steps, so it is left as it is."""
    require_amendable(permit)
    permit.expires_on, permit.special_conditions = terms.expires_on, terms.special_conditions
    permit.engineer_waived = terms.engineer_waived
    if permit.state == Permit.State.EXPIRED and terms.expires_on >= day_of(now):
        permit.renew()
    permit.save()
    summary = f"Permit {permit.number} amended"
    record(permit.case, "permit_amended", summary, detail=reason, actor=actor, now=now, on=on, shared=True)
    return publish(permit, reason, on=on, actor=actor, now=now)


def apply_plans(
    permit: Permit,
    *,
    added: Sequence[Document],
    superseded: Sequence[int],
    conditions: Sequence[str],
    on: date,
    actor: User,
    now: datetime,
) -> Letter:
    """Call inside the case's lock."""
    require_amendable(permit)
    permit.plans.remove(*superseded)
    permit.plans.add(*added)
    permit.special_conditions = list(dict.fromkeys([*permit.special_conditions, *conditions]))
    permit.save()
    summary = f"Approved plans of permit {permit.number} changed"
    record(permit.case, "plans_changed", summary, actor=actor, now=now, on=on, shared=True)
    return publish(permit, "A plan change was approved.", on=on, actor=actor, now=now)
