"""The permit itself, its expiry and its close-out."""

from datetime import datetime
from typing import Any

from cases.letters.rules import checked, restate
from cases.letters.wording import Text
from cases.models import Letter
from cases.services.fees.account import with_balance
from permits.letters.assurances import release_table, withheld_cents
from permits.letters.close_out import checklist_letter, finding_letter, still_owing
from permits.letters.permit import permit_letter
from permits.letters.shoreland import shoreland_permit_letter
from permits.models import Permit, ReleaseFinding, ShorelandPermit
from permits.models.close_out import CloseOutRequest
from permits.models.versions import PermitVersion

State = Permit.State


@checked("permit")
def permit_in_force(letter: Letter, now: datetime) -> Text | None:
    """So that nobody mails a permit that has been replaced, voided or closed."""
    version = PermitVersion.objects.select_related("permit__case").get(letter=letter)
    if not version.permit.can_close_out or version != version.permit.versions.last():
        return None
    return permit_letter(version.permit, version=version.number, reason=version.reason)


@checked("shoreland_permit")
def shoreland_permit(letter: Letter, now: datetime) -> Text | None:
    permit = ShorelandPermit.objects.filter(letter=letter, state=ShorelandPermit.State.ISSUED).first()
    return shoreland_permit_letter(permit) if permit else None


@checked("expiry")
def expiry(letter: Letter, now: datetime) -> Text | None:
    permit = letter.subject(Permit)
    return restate(letter, expires_on=permit.expires_on) if permit and permit.state == State.EXPIRED else None


@checked("close_out_request")
def what_close_out_needs(letter: Letter, now: datetime) -> Text | None:
    asked = CloseOutRequest.objects.filter(permit=letter.subject(Permit)).first()
    return checklist_letter(asked.permit, asked.asked_on) if asked and asked.permit.is_open else None


@checked("close_out_returned", "final_inspection_report")
def finding(letter: Letter, now: datetime) -> Text | None:
    if not (found := ReleaseFinding.objects.filter(letter=letter).first()):
        return None
    alike = ReleaseFinding.objects.filter(permit=found.permit_id, condition=found.condition)
    return finding_letter(found) if found == alike.exclude(status=ReleaseFinding.Status.SUBMITTED).last() else None


@checked("termination")
def termination(letter: Letter, now: datetime) -> Text | None:
    if not (permit := letter.subject(Permit)) or permit.state != State.TERMINATED:
        return None
    facts: dict[str, Any] = {"owing": still_owing(letter.case)}
    if letter.assurance_entries.exists():
        paid_out = list(letter.assurance_entries.filter(reversal=None))
        facts |= {"released": release_table(paid_out), "withheld": withheld_cents(paid_out) > 0}
    return with_balance(restate(letter, **facts), letter.case)
