"""What has been recorded at the Register of Deeds (195-12C(3), (4))."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any

from accounts.models import User
from accounts.refusals import NeedsConfirmation, Refused, require_text
from cases.access import APPLICANT_OR_DESK, DESK
from cases.law import law
from cases.models import Document
from cases.timeline import record, true_date
from cases.words import long_date
from permits.models.practices import Agreement, Recording
from permits.readiness import AGREEMENT, agreement_obstacle, release_conditions
from permits.services import close_out
from permits.services.agreements import acting_on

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
    """Staff may call it again to correct what was entered. The copy also goes on each close-out checklist."""
    section = law().cite("agreement_recording")
    with acting_on(agreement, actor=actor, needs=APPLICANT_OR_DESK) as agreement:
        if agreement.state == State.RECORDED:
            DESK.require(actor, agreement.case)
        if not agreement.approved_on:
            raise Refused(f"It cannot be recorded before the office has approved it ({section}).")
        if recorded_on < agreement.approved_on:
            raise Refused(
                f"It was approved on {long_date(agreement.approved_on)}, and an earlier recording does not count "
                f"({section}). Record the approved version.",
                field="recorded_on",
            )
        if agreement.land_division:
            require_text(plat_number, "Enter the document number of the plat or survey map.", field="plat_number")
            plat_recorded_on = true_date(plat_recorded_on or recorded_on, now, field="plat_recorded_on")
            if plat_recorded_on != recorded_on and not confirmed:
                raise NeedsConfirmation(
                    f"It should have been recorded together with the land division ({section}). "
                    "Lots sold between the two dates may not be bound by it."
                )
        plat = {"plat_number": plat_number, "plat_recorded_on": plat_recorded_on if plat_number else None}
        title = agreement.name.capitalize()
        recording = _keep(agreement, What.AGREEMENT, title, document_number, recorded_on, documents, actor, now, **plat)
        if agreement.state == State.APPROVED:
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
    actor: User,
    now: datetime,
) -> Recording:
    """An easement, or a modification by the Village."""
    with acting_on(agreement, actor=actor, needs=APPLICANT_OR_DESK if what == What.EASEMENT else DESK) as agreement:
        if what not in (What.EASEMENT, What.MODIFICATION):
            raise Refused("Choose what was recorded.", field="what")
        if what == What.MODIFICATION and not agreement.modifications.filter(effective_on__lte=recorded_on).exists():
            raise Refused("No modification had taken effect by that date.", field="recorded_on")
        require_text(description, "Say what it covers.", field="description")
        title = str(What(what).label)
        return _keep(
            agreement, what, title, document_number, recorded_on, documents, actor, now, description=description
        )


def _keep(
    agreement: Agreement,
    what: str,
    title: str,
    number: str,
    on: date,
    copies: Sequence[Document],
    actor: User,
    now: datetime,
    **details: Any,
) -> Recording:
    require_text(number, "Enter the document number from the Register's stamp.", field="document_number")
    if not copies:
        raise Refused("Attach the recorded copy.", field="documents")
    on, summary = true_date(on, now, field="recorded_on"), f"{title} recorded as document {number}"
    record(agreement.case, "recorded", summary, documents=copies, actor=actor, now=now, on=on, shared=True)
    recording = agreement.recordings.create(what=what, document_number=number, recorded_on=on, actor=actor, **details)
    recording.copies.set(copies)
    return recording


def _offer_for_close_out(agreement: Agreement, actor: User, now: datetime) -> None:
    for permit in agreement.case.permits.all():
        wanted = any(each.entry.key == AGREEMENT and not each.settled for each in release_conditions(permit))
        if permit.can_close_out and wanted and not agreement_obstacle(permit):
            close_out.submit_evidence(permit, AGREEMENT, actor=actor, now=now)
