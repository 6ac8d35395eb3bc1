"""From approval to an issued permit (195-8B(1), (2))."""

from collections.abc import Sequence
from datetime import date, datetime

from accounts.models import User
from accounts.refusals import Refused
from cases.access import DESK, REVIEWER
from cases.clock import day_of
from cases.letters import issuing
from cases.models import Case, Document, Letter
from cases.timeline import record
from cases.words import dollars, long_date
from permits.letters.permit import permit_letter
from permits.models import Permit
from permits.readiness import issue_requirements
from permits.services.acting import acting_on
from permits.services.assurances import pay_out
from permits.terms import Terms


def grant(
    case: Case,
    *,
    terms: Terms | None,
    work: str,
    plans: Sequence[Document],
    has_stormwater_plan: bool,
    deemed: bool,
    on: date,
) -> Permit:
    """Call inside the case's lock. A deemed permit is in force at once, and has no terms until staff set them."""
    permit = case.permits.create(
        number=f"{case.number}-P{case.permits.count() + 1}",
        deemed=deemed,
        work=work,
        has_stormwater_plan=has_stormwater_plan,
        approved_on=on,
        **(terms.model_dump() if terms else {}),
    )
    permit.plans.set(plans)
    if permit.deemed:
        permit.issue(on)
        permit.save()
    return permit


def issue_if_ready(permit: Permit, *, actor: User | None, now: datetime) -> Letter | None:
    """Call inside the case's lock."""
    if not all(requirement.met for requirement in issue_requirements(permit, day_of(now))):
        return None
    permit.issue(day_of(now))
    permit.save()
    record(permit.case, "permit_issued", f"Permit {permit.number} issued", actor=actor, now=now, shared=True)
    return issuing.issue(permit.case, permit_letter(permit), actor=actor, now=now)


def issue(permit: Permit, *, actor: User, now: datetime) -> Letter:
    with acting_on(permit, actor=actor, now=now, needs=DESK) as permit:
        if permit.state != Permit.State.APPROVED:
            raise Refused(f"Permit {permit.number} has already been issued.")
        if letter := issue_if_ready(permit, actor=actor, now=now):
            return letter
        unmet = [f"{each.title}: {each.detail}" for each in issue_requirements(permit, day_of(now)) if not each.met]
        raise Refused(f"The permit cannot be issued yet. {' '.join(unmet)}")


def set_terms(permit: Permit, *, terms: Terms, actor: User, now: datetime) -> Letter | None:
    """For a permit not issued yet, or a deemed one. A deemed permit gets its terms in a letter."""
    with acting_on(permit, actor=actor, now=now, needs=REVIEWER) as permit:
        if not can_set_terms(permit):
            raise Refused("This permit has been issued with its terms.")
        terms.check(permit.case, day_of(now))
        if terms.assurance_cents < permit.held_cents:
            raise Refused(f"The office already holds {dollars(permit.held_cents)}.", field="assurance_cents")
        revised = permit.expires_on is not None
        for name, value in terms:
            setattr(permit, name, value)
        permit.save()
        detail = [
            f"Expires {long_date(terms.expires_on)}.",
            f"Financial assurance: {dollars(terms.assurance_cents) if terms.assurance_cents else 'none'}.",
            f"Project engineer: {'waived' if terms.engineer_waived else 'required'}.",
            *terms.special_conditions,
        ]
        summary = f"Terms set for permit {permit.number}"
        record(permit.case, "terms_set", summary, detail="\n".join(detail), actor=actor, now=now, shared=True)
        if permit.deemed:
            _cancel_unsent_letters(permit)
            return issuing.issue(permit.case, permit_letter(permit, revised=revised), actor=actor, now=now)
        return None


def can_set_terms(permit: Permit) -> bool:
    return permit.state == Permit.State.APPROVED or (permit.deemed and permit.state == Permit.State.ACTIVE)


def _cancel_unsent_letters(permit: Permit) -> None:
    """So that the clerk does not mail a permit that has been replaced or voided."""
    issuing.cancel_unsent(permit.case.letters.filter(kind="permit", title__endswith=permit.number))


def void(permit: Permit, reason: str, *, actor: User, now: datetime) -> None:
    """Call inside the case's lock. Any assurance goes back to whoever provided it."""
    if not permit.is_open:
        raise Refused(f"Permit {permit.number} is already {permit.get_state_display().lower()}.")
    pay_out(permit, actor=actor, now=now)
    _cancel_unsent_letters(permit)
    permit.void(day_of(now))
    permit.save()
    record(
        permit.case, "permit_void", f"Permit {permit.number} voided", detail=reason, actor=actor, now=now, shared=True
    )
