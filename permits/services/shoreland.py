"""From an approved shoreland application to its permit."""

from collections.abc import Sequence
from datetime import date, datetime

from accounts.models import User
from accounts.refusals import Refused, ask_once, require_text
from cases.access import APPLICANT_OR_DESK, DESK, working_on
from cases.clock import day_of
from cases.formatting import dollars, long_date
from cases.law import law
from cases.letters import issuing
from cases.models import Document, Letter
from cases.timeline import record, true_date
from permits import unlikely_entries
from permits.dues import Dues, dues_of
from permits.letters.shoreland import shoreland_permit_letter
from permits.models import ShorelandPermit
from permits.readiness import Requirement


def requirements(permit: ShorelandPermit, dues: Dues | None = None) -> list[Requirement]:
    dues = dues or dues_of(permit.case)
    owing = dues.cents
    found = [Requirement("fee", "Fees", owing <= 0, f"Pay {dollars(owing)}." if owing > 0 else "Nothing is due.")]
    if permit.needs_instrument:
        detail = f"Record it at the Register of Deeds and give us a copy ({law().cite('shoreland_instrument')})."
        if permit.recorded_on:
            detail = f"Document {permit.instrument_number}, recorded {long_date(permit.recorded_on)}."
        found.append(Requirement("instrument", "Upkeep agreement", bool(permit.recorded_on), detail))
    return [*found, *(Requirement("hold", "Hold", False, reason) for reason in dues.holds)]


def record_instrument(
    permit: ShorelandPermit,
    *,
    number: str,
    recorded_on: date,
    documents: Sequence[Document],
    confirmed: bool = False,
    actor: User,
    now: datetime,
) -> None:
    """Either side may enter it. Staff check the copy before they issue the permit."""
    with working_on(permit.case, actor=actor, needs=APPLICANT_OR_DESK) as case:
        permit = _unissued(permit)
        if not permit.needs_instrument:
            raise Refused("This permit has no treated surface, so nothing needs recording.")
        if permit.recorded_on:
            raise Refused("Its recording is already on file. Correct that instead.")
        check_instrument(permit, number, recorded_on, documents, confirmed, now)
        permit.instrument_number, permit.recorded_on = number, recorded_on
        permit.save()
        summary = f"Upkeep agreement recorded as document {number}"
        record(case, "instrument", summary, documents=documents, actor=actor, now=now, on=recorded_on, shared=True)
        permit.instrument_copies.set(documents)


def check_instrument(
    permit: ShorelandPermit, number: str, on: date, documents: Sequence[Document], confirmed: bool, now: datetime
) -> None:
    require_text(number, "Enter the document number that the Register of Deeds stamped on it.", field="number")
    if not documents:
        raise Refused("Attach the recorded copy.", field="documents")
    true_date(on, now, field="recorded_on")
    early = (permit.approved_on - on).days > unlikely_entries.HALF_YEAR
    ask_once(f"{long_date(on)} is long before the approval. Check the date." if early else "", confirmed=confirmed)


def issue(permit: ShorelandPermit, *, actor: User, now: datetime) -> Letter:
    with working_on(permit.case, actor=actor, needs=DESK) as case:
        permit = _unissued(permit)
        if unmet := [f"{each.title}: {each.detail}" for each in requirements(permit) if not each.met]:
            raise Refused(f"The permit cannot be issued yet. {' '.join(unmet)}")
        permit.issue(day_of(now))
        record(case, "permit_issued", f"Shoreland permit {permit.number} issued", actor=actor, now=now, shared=True)
        permit.letter = issuing.issue(case, shoreland_permit_letter(permit), about=[permit], actor=actor, now=now)
        permit.save()
        return permit.letter


def _unissued(permit: ShorelandPermit) -> ShorelandPermit:
    permit = ShorelandPermit.objects.get(pk=permit.pk)
    if permit.state == ShorelandPermit.State.VOID:
        raise Refused(f"Shoreland permit {permit.number} is void.")
    if permit.state != ShorelandPermit.State.APPROVED:
        raise Refused(f"Shoreland permit {permit.number} has already been issued.")
    return permit
