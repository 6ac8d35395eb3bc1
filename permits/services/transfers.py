"""A permit follows the land (195-8B(4)). A case has one landowner, so all its open permits move together."""

from collections.abc import Mapping
from datetime import date, datetime

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases import own_time
from cases.access import DESK, working_on
from cases.letters.issuing import issue
from cases.models import Case, Letter, Party
from cases.services import invitations, parties
from cases.timeline import record, true_date
from cases.words import dollars
from permits.letters.permit import say
from permits.models import Permit
from permits.services.acting import settle_expiries
from permits.services.assurances import ledger
from permits.services.assurances.replacing import complete_replacement, replacement_cents
from permits.services.versions import publish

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
