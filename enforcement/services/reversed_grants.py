"""Which grant an appeal opposes, and what its reversal does. Call inside the case's lock."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime

from django.db import transaction
from django.db.models import Q

from accounts.models import User
from accounts.refusals import Refused
from cases.clock import day_of
from cases.formatting import long_date
from cases.models import Case, Hold, Letter
from cases.timeline import record
from enforcement.models import Appeal, Consequence, Violation
from enforcement.models.appeal import OUTCOMES
from enforcement.services import orders
from permits.models import Permit, ShorelandPermit
from permits.models.construction import Work
from permits.services.permit import issuance
from reviews.models import Application
from reviews.models.application import GRANTED, OPEN
from reviews.services.appeal_effects import close_as_moot
from reviews.services.contributions import undo_contributions

Grant = Application | Permit
Kind = Consequence.Kind


def granted_by(letter: Letter) -> tuple[Application | None, Permit | None]:
    """A change to a permit, and so any later version of it, leaves the grant itself out of question."""
    told = Q(decisions__letter=letter, decisions__approves=True) | Q(lapse_letter=letter)
    applications = letter.case.applications.filter(about_permit=None, state__in=[*GRANTED, Application.State.REVERSED])
    found = applications.filter(told | Q(shoreland_permit__letter=letter)).first()
    found_permit = letter.case.permits.filter(versions__letter=letter, versions__number=1)
    grant = found or found_permit.first()
    return whole_of(grant) if grant else (None, None)


def whole_of(grant: Grant) -> tuple[Application | None, Permit | None]:
    if isinstance(grant, Application):
        return grant, grant.permit
    return Application.objects.filter(permit=grant).first(), grant


def unwritten_grants(case: Case, letters: Sequence[Letter]) -> list[Grant]:
    """Those that none of these letters announces, such as an imported permit or an approval made on paper."""
    written = [row for letter in letters for row in granted_by(letter) if row]
    approved = case.applications.filter(state__in=GRANTED, about_permit=None, permit=None)
    grants: list[Grant] = [*approved, *(each for each in case.permits.all() if each.is_open)]
    return [each for each in grants if each not in written]


def granted_on(grant: Grant) -> date:
    day = grant.decided_on if isinstance(grant, Application) else grant.approved_on
    assert day
    return day


def in_words(grant: Grant) -> str:
    what = f"Approval of the {grant.name}" if isinstance(grant, Application) else grant.name
    return f"{what}, dated {long_date(granted_on(grant))}"


def phases_of(permit_id: int | None) -> list[Permit]:
    """Later phases rest on the first one's approval."""
    return list(Permit.objects.filter(Q(pk=permit_id) | Q(first_phase=permit_id))) if permit_id else []


def work_is_on_record(permit_id: int | None, today: date) -> bool:
    phases = phases_of(permit_id)
    violations = Violation.objects.filter(permit__in=phases).exclude(state=Violation.State.DISMISSED)
    return Work.objects.filter(permit__in=phases, start_on__lte=today).exists() or violations.exists()


def reverse(appeal: Appeal, reason: str, *, on: date, actor: User, now: datetime) -> str | None:
    """Returns the effect in words, or None while something bars it. It can be tried again."""
    effects: list[str | None] = []
    application = Application.objects.get(pk=appeal.application_id) if appeal.application_id else None
    if application and application.state in GRANTED:
        before = {"state": application.state}
        appeal.consequences.create(kind=Kind.GRANT_REVERSED, application=application, before=before, happened_on=on)
        application.reverse_grant()
        application.save()
        summary = f"Approval of the {application.name} reversed"
        record(application.case, "reversed", summary, detail=reason, on=on, actor=actor, now=now, shared=True)
        if application.contributions.filter(entry__reversal=None).exists():
            appeal.consequences.create(kind=Kind.CHARGES_CANCELED, happened_on=on)
            undo_contributions(application, "the exemption was reversed on appeal", actor=actor, now=now)
    if application and application.shoreland_permit:
        effects.append(void_shoreland_permit(application.shoreland_permit))
    effects += take_permits(appeal, appeal.permit_id, Kind.PERMIT_TAKEN, reason, on=on, actor=actor, now=now)
    if application and not effects:
        return f"The approval of the {application.name} no longer stands."
    return " ".join(filter(None, effects)) if all(effects) else None


def void_shoreland_permit(permit: ShorelandPermit) -> str:
    if permit.state != ShorelandPermit.State.VOID:
        permit.void()
        permit.save()
    return f"Shoreland permit {permit.number} is void. No work may be done under it."


def take_permits(
    appeal: Appeal, permit_id: int | None, kind: Consequence.Kind, reason: str, *, on: date, actor: User, now: datetime
) -> list[str | None]:
    """Later phases go first, so that each is judged by itself."""
    disturbed = appeal.ground_disturbed or work_is_on_record(permit_id, day_of(now))
    phases = phases_of(permit_id)
    effects = [_take(appeal, each, kind, disturbed, reason, on, actor, now) for each in reversed(phases)]
    return effects[::-1]


def take_again(permit: Permit, *, actor: User, now: datetime) -> None:
    """For one whose termination is struck. Its grant may have been reversed before that, or since."""
    first = permit.first_phase_id or permit.pk
    fallen = Q(consequences__in=Consequence.objects.taking_permits().filter(permit=permit))
    reversals = permit.case.appeals.filter(fallen | Q(permit=first, sets_aside=True, state__in=OUTCOMES))
    if appeal := reversals.first():
        reason, on = f"Its approval was set aside in appeal {appeal.number}.", appeal.ended_on or day_of(now)
        _take(appeal, Permit.objects.get(pk=permit.pk), Kind.PERMIT_TAKEN, True, reason, on, actor, now)


def _take(
    appeal: Appeal,
    permit: Permit,
    kind: Consequence.Kind,
    disturbed: bool,
    reason: str,
    on: date,
    actor: User,
    now: datetime,
) -> str | None:
    """Once ground is disturbed, the duties and the assurance go on until close-out (195-8C(6))."""
    taken = Consequence.objects.taking_permits().filter(permit=permit)
    if not permit.is_open and not taken.exists():
        return f"Permit {permit.number} was already {permit.get_state_display().lower()}."
    held = permit.held_cents
    if permit.is_open and not (disturbed and permit.issued_on):
        permit = _void_if_possible(permit, reason, max(on, permit.approved_on), actor, now)
    if permit.state == Permit.State.APPROVED:
        return None
    if permit.state in orders.REVOCABLE:
        permit.revoke()
        permit.save()
        summary = f"Permit {permit.number} revoked"
        record(permit.case, "permit_revoked", summary, detail=reason, on=on, actor=actor, now=now, shared=True)
    if not taken.filter(appeal=appeal).exists():
        appeal.consequences.create(kind=kind, permit=permit, happened_on=on)
    if permit.state == Permit.State.VOID:
        return f"Permit {permit.number} is void{', and its financial assurance is released' if held else ''}."
    if not permit.is_open:
        return f"Permit {permit.number} is terminated."
    return (
        f"Permit {permit.number} is revoked: no more land may be disturbed from {long_date(on)}. "
        "Erosion control, inspections and any financial assurance go on until the site is closed out."
    )


def _void_if_possible(permit: Permit, reason: str, on: date, actor: User, now: datetime) -> Permit:
    """A hold, or a question for the attorney, may keep the money from being returned."""
    holding = permit.case.holds.filter(blocks=Hold.Blocks.TERMINATION, lifted_on=None)
    if not (permit.held_cents and holding.exists()):
        with suppress(Refused), transaction.atomic():
            issuance.void(permit, reason, on=on, actor=actor, now=now)
            for change in permit.case.applications.filter(
                about_permit=permit, state__in=[Application.State.DRAFT, *OPEN]
            ):
                close_as_moot(change, f"Permit {permit.number} is void.", on=on, actor=actor, now=now)
    return Permit.objects.get(pk=permit.pk)
