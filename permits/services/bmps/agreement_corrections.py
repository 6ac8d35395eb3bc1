"""Correcting what is on record from the Register of Deeds."""

from collections.abc import Mapping
from typing import Any

from accounts.refusals import Refused
from cases.access import DESK, REVIEWER
from cases.corrections import change_fields
from cases.formatting import long_date
from cases.letters import issuing
from cases.models import Letter
from permits.models import ReleaseFinding
from permits.models.bmps import Modification, Recording
from permits.readiness import AGREEMENT
from permits.services.bmps import recordings
from permits.services.correcting import Fixing

_LABELS = {
    "description": "What it covers",
    "document_number": "Document number",
    "recorded_on": "Recorded",
    "plat_number": "Plat or survey map",
    "plat_recorded_on": "Plat recorded",
}


def recording(row: Recording, values: Mapping[str, Any], by: Fixing) -> None:
    with by.locking(row, row.agreement.case, DESK) as row:
        agreement, stamp = row.agreement, (row.document_number, row.recorded_on)
        told, values = _told(row), dict(values)
        if values.get("plat_number"):
            values["plat_recorded_on"] = values["plat_recorded_on"] or values["recorded_on"]
        recordings.check(agreement, row.what, values, by.confirmed, by.now, corrects=row)
        changes = change_fields(row, values, _LABELS) + by.replace_files(
            agreement.case, row.copies, values["documents"]
        )
        told = told if stamp != (row.document_number, row.recorded_on) else []
        by.record(agreement.case, _called(row), changes, told=told)


def strike_recording(row: Recording, by: Fixing) -> None:
    with by.locking(row, row.agreement.case, DESK) as row:
        agreement, case = row.agreement, row.agreement.case
        by.strike(case, _called(row), f"Document {row.document_number}, {long_date(row.recorded_on)}")
        if row.what != Recording.What.AGREEMENT:
            row.delete()
            return
        if agreement.practices.in_service().exists():
            raise Refused("A permit was terminated on the strength of it. Correct the termination first.")
        if agreement.addenda.recorded().exists() or agreement.modifications.filter(dropped_on=None).exists():
            raise Refused("An addendum or a modification rests on this recording, so it cannot be struck.")
        if other := case.agreements.unrecorded().first():
            raise Refused(f"Withdraw the {other.name} that is in progress first.")
        offered = ReleaseFinding.objects.filter(permit__case=case, permit__ended_on=None, condition=AGREEMENT)
        offered.filter(status=ReleaseFinding.Status.SUBMITTED).delete()
        agreement.recordings.filter(what=Recording.What.AGREEMENT).delete()
        agreement.strike_recording()
        agreement.save()


def _called(row: Recording) -> str:
    name = row.agreement.name if row.what == Recording.What.AGREEMENT else row.get_what_display().lower()
    return f"the recording of the {name}"


def _told(row: Recording) -> list[Letter]:
    """A notice of a change names the agreement by its stamp."""
    changes = row.agreement.modifications.filter(dropped_on=None) if row.what == Recording.What.AGREEMENT else []
    return [letter for change in changes for letter in change.notices.all()]


def strike_outcome(row: Modification, by: Fixing) -> None:
    """The notice that was given runs on, as if the change had been neither adopted nor dropped."""
    with by.locking(row, row.case, REVIEWER) as row:
        if not (on := row.effective_on or row.dropped_on):
            raise Refused("This change has not been adopted or dropped.")
        if row.agreement.recordings.filter(what=Recording.What.MODIFICATION, recorded_on__gte=on).exists():
            raise Refused("A modification has been recorded since. Correct that recording first.")
        if row.notices.filter(canceled=True).exists():
            raise Refused("Its notice never went out. Propose the change again instead.")
        what, letters = (
            "adopting" if row.effective_on else "dropping",
            list(Letter.objects.about(row).filter(canceled=False)),
        )
        effect = "The change is still only proposed."
        by.strike(row.case, f"the {what} of a change to the agreement", long_date(on), told=letters, effect=effect)
        row.effective_on = row.dropped_on = None
        row.save()
        for letter in letters:
            issuing.take_out(letter, by.now)
