"""What has been recorded at the Register of Deeds (195-12C(3), (4))."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import Any

from accounts.models import User
from accounts.refusals import Refused, ask_once, require_text
from cases.access import APPLICANT_OR_DESK, DESK
from cases.formatting import long_date
from cases.law import law
from cases.models import Document
from cases.timeline import record, true_date
from permits.models.bmps import Agreement, Recording
from permits.readiness import AGREEMENT, agreement_obstacle, release_conditions
from permits.services.bmps.agreements import acting_on
from permits.services.permit import close_out

State, What = Agreement.State, Recording.What


def record_agreement(
    agreement: Agreement,
    *,
    document_number: str,
    recorded_on: date,
    documents: Sequence[Document],
    plat_number: str = "",
    plat_recorded_on: date | None = None,
    confirmed: bool = False,
    actor: User,
    now: datetime,
) -> Recording:
    """The copy also goes on each close-out checklist."""
    with acting_on(agreement, actor=actor, needs=APPLICANT_OR_DESK) as agreement:
        if agreement.state == State.RECORDED:
            raise Refused("Its recording is already on file. The office can correct it.")
        stamp = {
            "document_number": document_number,
            "recorded_on": recorded_on,
            "plat_number": plat_number,
            "plat_recorded_on": (plat_recorded_on or recorded_on) if plat_number else None,
        }
        recording = _keep(
            agreement, What.AGREEMENT, agreement.name.capitalize(), stamp, documents, confirmed, actor, now
        )
        agreement.record()
        agreement.save()
        _offer_for_close_out(agreement, actor, now)
        return recording


def record_related(
    agreement: Agreement,
    *,
    what: str = What.EASEMENT,
    description: str,
    document_number: str,
    recorded_on: date,
    documents: Sequence[Document],
    confirmed: bool = False,
    actor: User,
    now: datetime,
) -> Recording:
    """An easement, or a modification by the Village."""
    with acting_on(agreement, actor=actor, needs=APPLICANT_OR_DESK if what == What.EASEMENT else DESK) as agreement:
        if what not in (What.EASEMENT, What.MODIFICATION):
            raise Refused("Choose what was recorded.", field="what")
        stamp = {"description": description, "document_number": document_number, "recorded_on": recorded_on}
        return _keep(agreement, what, str(What(what).label), stamp, documents, confirmed, actor, now)


def check(
    agreement: Agreement,
    what: str,
    stamp: Mapping[str, Any],
    confirmed: bool,
    now: datetime,
    *,
    corrects: Recording | None = None,
) -> None:
    number, on, asked = stamp["document_number"], stamp["recorded_on"], []
    if what == What.AGREEMENT:
        asked.append(_check_agreement(agreement, stamp, now))
    else:
        require_text(stamp["description"], "Say what it covers.", field="description")
    if what == What.MODIFICATION and not agreement.modifications.filter(effective_on__lte=on).exists():
        raise Refused("No modification had taken effect by that date.", field="recorded_on")
    require_text(number, "Enter the document number from the Register's stamp.", field="document_number")
    if not stamp["documents"]:
        raise Refused("Attach the recorded copy.", field="documents")
    true_date(on, now, field="recorded_on")
    same = Recording.objects.filter(agreement__case=agreement.case_id, document_number__iexact=number)
    if (not corrects or corrects.document_number != number) and same.exists():
        asked.append(f"Document {number} is already on file on this case. Each recording has its own number.")
    ask_once(*asked, confirmed=confirmed)


def _check_agreement(agreement: Agreement, stamp: Mapping[str, Any], now: datetime) -> str:
    section = law().cite("agreement_recording")
    if not agreement.approved_on:
        raise Refused(f"It cannot be recorded before the office has approved it ({section}).")
    if stamp["recorded_on"] < agreement.approved_on:
        raise Refused(
            f"It was approved on {long_date(agreement.approved_on)}, and an earlier recording does not count "
            f"({section}). Record the approved version.",
            field="recorded_on",
        )
    if not agreement.land_division:
        return ""
    require_text(stamp["plat_number"], "Enter the document number of the plat or survey map.", field="plat_number")
    if true_date(stamp["plat_recorded_on"], now, field="plat_recorded_on") == stamp["recorded_on"]:
        return ""
    return (
        f"It should have been recorded together with the land division ({section}). "
        "Lots sold between the two dates may not be bound by it."
    )


def _keep(
    agreement: Agreement,
    what: str,
    title: str,
    stamp: Mapping[str, Any],
    copies: Sequence[Document],
    confirmed: bool,
    actor: User,
    now: datetime,
) -> Recording:
    check(agreement, what, {**stamp, "documents": copies}, confirmed, now)
    on, summary = stamp["recorded_on"], f"{title} recorded as document {stamp['document_number']}"
    record(agreement.case, "recorded", summary, documents=copies, actor=actor, now=now, on=on, shared=True)
    recording = agreement.recordings.create(what=what, actor=actor, **stamp)
    recording.copies.set(copies)
    return recording


def _offer_for_close_out(agreement: Agreement, actor: User, now: datetime) -> None:
    for permit in agreement.case.permits.all():
        wanted = any(each.entry.key == AGREEMENT and not each.settled for each in release_conditions(permit))
        if permit.can_close_out and wanted and not agreement_obstacle(permit):
            close_out.submit_evidence(permit, AGREEMENT, actor=actor, now=now)
