"""From approval to an issued permit (195-8B(1), (2))."""

from collections.abc import Sequence
from datetime import date, datetime

from accounts.models import User
from accounts.refusals import Refused, ask_once, require_text
from cases.access import DESK, REVIEWER, working_on
from cases.clock import day_of
from cases.formatting import dollars, long_date
from cases.models import Case, Document, Letter
from cases.timeline import record
from permits import unlikely_entries
from permits.models import Permit
from permits.readiness import issue_requirements
from permits.services.assurances.releases import pay_out
from permits.services.guards import acting_on
from permits.services.permit.versions import publish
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
    return publish(permit, "First issued.", actor=actor, now=now)


def issue(permit: Permit, *, actor: User, now: datetime) -> Letter:
    with acting_on(permit, actor=actor, now=now, needs=DESK) as permit:
        if permit.state != Permit.State.APPROVED:
            raise Refused(f"Permit {permit.number} has already been issued.")
        if letter := issue_if_ready(permit, actor=actor, now=now):
            return letter
        unmet = [f"{each.title}: {each.detail}" for each in issue_requirements(permit, day_of(now)) if not each.met]
        raise Refused(f"The permit cannot be issued yet. {' '.join(unmet)}")


def set_terms(permit: Permit, *, terms: Terms, confirmed: bool = False, actor: User, now: datetime) -> Letter | None:
    """For a permit not issued yet, or a deemed one. A deemed permit gets its terms in a letter."""
    with acting_on(permit, actor=actor, now=now, needs=REVIEWER) as permit:
        if not can_set_terms(permit):
            raise Refused("This permit has been issued with its terms.")
        terms.check(permit.case, day_of(now))
        if terms.assurance_cents < permit.held_cents:
            raise Refused(f"The office already holds {dollars(permit.held_cents)}.", field="assurance_cents")
        ask_once(unlikely_entries.distant_expiry(terms.expires_on, day_of(now)), confirmed=confirmed)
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
            return publish(permit, "The office set its terms.", actor=actor, now=now)
        return None


def can_set_terms(permit: Permit) -> bool:
    return permit.state == Permit.State.APPROVED or (permit.deemed and permit.state == Permit.State.ACTIVE)


def add_phase(
    first: Permit,
    *,
    terms: Terms,
    work: str,
    has_stormwater_plan: bool,
    confirmed: bool = False,
    actor: User,
    now: datetime,
) -> Permit:
    """Another permit on the same approved plans, to be issued when its own requirements are met (195-8B(1))."""
    with working_on(first.case, actor=actor, needs=REVIEWER) as case:
        first = case.permits.get(pk=first.first_phase_id or first.pk)
        if first.state == Permit.State.VOID:
            raise Refused(f"Permit {first.number} is void, so its plans are not approved.")
        require_text(terms.phase, "Name the phase.", field="phase")
        require_text(work, "Say what work this phase covers.", field="work")
        terms.check(case, day_of(now))
        twin = case.permits.exclude(state=Permit.State.VOID).filter(phase__iexact=terms.phase).first()
        ask_once(
            f"{twin.name} has that name already." if twin else "",
            unlikely_entries.distant_expiry(terms.expires_on, day_of(now)),
            confirmed=confirmed,
        )
        plans = list(first.plans.all())
        terms = terms.model_copy(update={"impervious_allowance_sq_ft": None})  # The first phase's covers the plan.
        permit = grant(
            case,
            terms=terms,
            work=work,
            plans=plans,
            has_stormwater_plan=has_stormwater_plan,
            deemed=False,
            on=day_of(now),
        )
        permit.first_phase = first
        permit.save()
        record(case, "phase_added", f"{permit.name} approved", detail=work, actor=actor, now=now, shared=True)
        return permit


def void(permit: Permit, reason: str, *, on: date | None = None, actor: User, now: datetime) -> None:
    """Call inside the case's lock. Its later phases fall with it, and any assurance goes back to its provider."""
    if not permit.is_open:
        raise Refused(f"Permit {permit.number} is already {permit.get_state_display().lower()}.")
    if permit.state == Permit.State.REVOKED:
        raise Refused(f"Permit {permit.number} has been revoked, so it cannot be made void unless that is lifted.")
    for phase in permit.later_phases.all():
        if phase.is_open:
            void(phase, reason, on=on, actor=actor, now=now)
    pay_out(permit, actor=actor, now=now)
    permit.void(on or day_of(now))
    permit.save()
    record(
        permit.case,
        "permit_void",
        f"Permit {permit.number} voided",
        detail=reason,
        on=on,
        actor=actor,
        now=now,
        shared=True,
    )
