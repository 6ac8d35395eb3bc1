"""A permit follows the land (195-8B(4)). A case has one landowner, so all its open permits move together."""

from collections.abc import Mapping
from datetime import date, datetime

from django.db.models import F

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases import outbox, own_time
from cases.access import DESK, working_on
from cases.clock import day_of
from cases.corrections import Change, change_fields, record_correction
from cases.formatting import dollars, long_date
from cases.letters.issuing import issue
from cases.models import Case, Invitation, Letter, Party
from cases.services import parties
from cases.services.accounts import invitations
from cases.timeline import record, true_date
from permits.letters.permit import say
from permits.models import Permit
from permits.services.assurances import ledger
from permits.services.assurances.replacing import complete_replacement, replacement_cents
from permits.services.guards import settle_expiries
from permits.services.permit.versions import publish

People = Mapping[Party.Role, Mapping[str, str]]


def open_permits(case: Case) -> list[Permit]:
    return [permit for permit in case.permits.all() if permit.is_open]


def transfer(case: Case, people: People, *, on: date, actor: User, now: datetime) -> None:
    """Carries out a verified voluntary transfer. Call inside the case's lock."""
    for permit in open_permits(case):
        if replacement_cents(permit):
            complete_replacement(permit, on=on, actor=actor, now=now)
    reason = "It was transferred to a new landowner."
    _change_owner(case, people, reason, on=on, actor=actor, now=now)
    _publish(case, reason, on=on, actor=actor, now=now)


def record_involuntary(
    case: Case, *, owner: Mapping[str, str], cause: str, on: date, actor: User, now: datetime
) -> Letter:
    """Automatic and free: the office only records it. The former owner's assurance stays."""
    settle_expiries(case, now)
    with working_on(case, actor=actor, needs=DESK) as case:
        former, permits = case.owner, open_permits(case)
        if not (former and permits):
            raise Refused("This case has no open permit to transfer.")
        require_text(owner.get("name", ""), "Name the new landowner.", field="name")
        require_text(cause, "Say how the land changed hands.", field="cause")
        on, held = true_date(on, now, not_before=former.started_on), sum(permit.held_cents for permit in permits)
        reason = "It passed to a new landowner by law."
        _change_owner(case, {Party.Role.OWNER: owner}, f"{reason} {cause}", on=on, actor=actor, now=now)
        text = say("involuntary_transfer", on=on, former=former, cause=cause, held=dollars(held) if held else None)
        securing = [each for permit in permits for each, _ in ledger.securing(permit)]
        letter = issue(case, text, about=securing, actor=actor, now=now)
        _publish(case, reason, on=on, actor=actor, now=now)
        return letter


def correct_involuntary(owner: Party, *, on: date, reason: str, actor: User, now: datetime) -> None:
    with working_on(owner.case, actor=actor, needs=DESK) as case:
        owner, former = _last_handover(case, owner)
        was, on = owner.started_on, true_date(on, now, not_before=max(each.started_on for each in former))
        case.parties.filter(pk__in=[each.pk for each in former]).update(ended_on=on)
        changes = change_fields(owner, {"started_on": on}, {"started_on": "Date the land changed hands"})
        told = case.letters.filter(kind="involuntary_transfer", deliveries__party=owner)
        what = f"the transfer to {owner}, recorded as of {long_date(was)}"
        record_correction(case, what, changes, reason=reason, told=told, actor=actor, now=now)


def strike_involuntary(owner: Party, *, reason: str, actor: User, now: datetime) -> None:
    """The former landowner and their responsible parties come back. They must let any others in again."""
    with working_on(owner.case, actor=actor, needs=DESK) as case:
        owner, former = _last_handover(case, owner)
        told = list(case.letters.filter(kind="involuntary_transfer", deliveries__party=owner))
        if owner.user_id and case.applications.filter(submissions__filed_by=owner.user_id).exists():
            raise Refused(f"{owner} has since filed on this case. Record a transfer back instead.")
        outbox.cancel(case.mail.filter(for_staff=False, letter=None))
        invitations.end_invitations(Invitation.objects.filter(party__case=case))
        case.parties.filter(ended_on=None).update(ended_on=F("started_on"))
        roles = (Party.Role.OWNER, Party.Role.CONTRACTOR, Party.Role.ENGINEER)
        back = {each.role: each.pk for each in former if each.role in roles}
        case.parties.filter(pk__in=back.values()).update(ended_on=None)
        case = Case.objects.get(pk=case.pk)
        changes = [Change("Permit holder", str(owner), str(case.owner))]
        record_correction(
            case, "a transfer that never happened", changes, reason=reason, told=told, actor=actor, now=now
        )
        _publish(case, "A transfer was recorded by mistake.", on=day_of(now), actor=actor, now=now)


def _last_handover(case: Case, owner: Party) -> tuple[Party, list[Party]]:
    """The landowner as they now are, and those whose time on the case ended when theirs began."""
    owner = case.parties.get(pk=owner.pk)
    former = list(case.parties.filter(pk__lt=owner.pk, ended_on=owner.started_on).order_by("pk"))
    if owner.ended_on or not any(each.role == Party.Role.OWNER for each in former):
        raise Refused("Only the latest transfer can be corrected.")
    return owner, former


def _change_owner(case: Case, people: People, why: str, *, on: date, actor: User, now: datetime) -> None:
    former = case.owner
    owner = parties.start_afresh(case, people, on=on)
    own_time.hand_over(owner, now)
    summary = f"Permit transferred from {former} to {owner}"
    record(case, "permit_transferred", summary, detail=why, actor=actor, now=now, on=on, shared=True)
    invitations.offer_access(owner, actor=actor, now=now)


def _publish(case: Case, reason: str, *, on: date, actor: User, now: datetime) -> None:
    for permit in open_permits(case):
        if permit.issued_on and permit.expires_on and permit.state != Permit.State.REVOKED:
            publish(permit, reason, on=on, actor=actor, now=now)
