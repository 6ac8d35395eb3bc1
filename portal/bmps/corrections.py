"""Correcting close-out, recordings, practices and special charges."""

from collections.abc import Iterable
from typing import Any

from django.http import HttpRequest

from accounts.models import User
from cases import parsing
from cases.access import CLERK, FIELD, REVIEWER
from cases.formatting import dollars, long_date
from cases.law import law
from cases.models import Case
from office.endings import termination
from permits.models import Permit, ReleaseFinding
from permits.models.bmps import (
    Modification,
    Practice,
    Recording,
    Responsibility,
    SpecialCharge,
    SpecialChargeStep,
    UpkeepEntry,
    UpkeepNotice,
)
from permits.models.close_out import CloseOutRequest
from permits.readiness import FINAL_INSPECTION, condition_entries
from permits.services.bmps import agreement_corrections, corrections
from permits.services.correcting import Fixing
from permits.services.permit import corrections as permit
from portal.bmps.close_out import checklist_of
from portal.bmps.forms import PracticeForm
from portal.shared.corrections.by_service import ByService
from portal.shared.forms import fields
from portal.shared.forms.attachments import Attachments
from portal.shared.forms.base import Form
from portal.shared.rules import By

_SUBMITTED = ReleaseFinding.Status.SUBMITTED
Kind = UpkeepEntry.Kind


class RequestForm(Form):
    asked_on = fields.Day("Date they asked")


class Request(ByService[CloseOutRequest]):
    model, slug = CloseOutRequest, "close-out-request"
    via = "permit__case"
    related = ("permit",)
    asks, corrects = RequestForm, staticmethod(permit.request)
    strikes = staticmethod(permit.strike_request)
    mistake = "The request for the final inspection goes with it."

    def title(self, row: CloseOutRequest) -> str:
        return f"Request to close out permit {row.permit.number}"

    def back(self, row: CloseOutRequest) -> str:
        return checklist_of(row.permit)


class FindingForm(Form):
    happened_on = fields.Day("Date")
    cover_percent = fields.Number("Plant cover", suffix="percent", unit=parsing.PERCENT, required=False)
    all_surfaced = fields.check("There is none to measure: all the soil is paved or otherwise surfaced")
    certified_by = fields.Text("Signed by", limit=300, required=False)
    note = fields.LongText("Reason or note", required=False, rows=3)


class Finding(ByService[ReleaseFinding]):
    model, slug = ReleaseFinding, "finding"
    needs = FIELD
    via = "permit__case"
    asks, corrects = FindingForm, staticmethod(permit.finding)
    strikes = staticmethod(permit.strike_finding)
    mistake = "The condition goes back to where it stood before."

    def title(self, row: ReleaseFinding) -> str:
        return (
            f"{condition_entries()[row.condition].title}: "
            + f"{row.get_status_display().lower()}, {long_date(row.happened_on)}"
        )

    def unasked(self, row: ReleaseFinding) -> Iterable[str]:
        measured = row.condition == FINAL_INSPECTION and row.status != _SUBMITTED
        signed = row.condition in law().lists["certifiers"] and row.status == _SUBMITTED
        return [*([] if measured else ["cover_percent", "all_surfaced"]), *([] if signed else ["certified_by"])]

    def back(self, row: ReleaseFinding) -> str:
        return checklist_of(row.permit)


class Termination(ByService[Permit]):
    model, slug = Permit, "termination"
    needs = CLERK
    strikes = staticmethod(termination.undo)
    mistake = (
        "The permit is open again. An assurance that was released is owed again, unless you strike its release too."
    )

    def title(self, row: Permit) -> str:
        return f"The termination of permit {row.number}"

    def is_offered(self, row: Permit, user: User) -> bool:
        return row.state == Permit.State.TERMINATED and row.letters_of("termination").exists()

    def back(self, row: Permit) -> str:
        return checklist_of(row)


class RecordingForm(Form):
    description = fields.Text("What it covers")
    document_number = fields.Text("Document number", limit=40)
    recorded_on = fields.Day("Date recorded")
    plat_number = fields.Text("Document number of the plat or survey map", limit=40)
    plat_recorded_on = fields.Day("Date that it was recorded", required=False)
    documents = Attachments("The recorded copy", "It must show the stamp.")


class Recorded(ByService[Recording]):
    model, slug = Recording, "recording"
    via = "agreement__case"
    asks, corrects = RecordingForm, staticmethod(agreement_corrections.recording)
    strikes = staticmethod(agreement_corrections.strike_recording)
    mistake = "It counts as not recorded. Its copy stays on the timeline."

    def title(self, row: Recording) -> str:
        return f"{row.get_what_display()} recorded as document {row.document_number}"

    def is_offered(self, row: Recording, user: User) -> bool:
        return row.what != Recording.What.AGREEMENT or row == row.agreement.recording

    def unasked(self, row: Recording) -> Iterable[str]:
        whole = row.what == Recording.What.AGREEMENT
        with_plat = whole and row.agreement.land_division
        return [*(["description"] if whole else []), *([] if with_plat else ["plat_number", "plat_recorded_on"])]

    def initial(self, row: Recording) -> dict[str, Any]:
        return {"documents": [each.pk for each in row.copies.all()]}

    def back(self, row: Recording) -> str:
        return row.agreement.get_absolute_url()


class Details(ByService[Practice]):
    model, slug = Practice, "practice"
    strikes = staticmethod(corrections.strike_practice)
    mistake = "It is removed from the inventory. Its history stays on file."

    def title(self, row: Practice) -> str:
        return f"The details of {row}"

    def is_offered(self, row: Practice, user: User) -> bool:
        return row.state != Practice.State.REMOVED

    def form(self, request: HttpRequest, row: Practice) -> Form:
        return PracticeForm.of(request, row)

    def apply(self, row: Practice, data: dict[str, Any], *, reason: str, confirmed: bool, by: By) -> None:
        if "permit" in data:
            data["permit"] = row.case.permits.filter(number=data["permit"]).first()
        corrections.practice(row, data, Fixing(reason, confirmed=confirmed, **by))

    def back(self, row: Practice) -> str:
        return row.get_absolute_url()


class Removal(ByService[Practice]):
    model, slug = Practice, "practice-removal"
    strikes = staticmethod(corrections.strike_removal)
    mistake = "It goes back into the inventory."

    def title(self, row: Practice) -> str:
        return f"The removal of {row}"

    def is_offered(self, row: Practice, user: User) -> bool:
        return row.state == Practice.State.REMOVED

    def back(self, row: Practice) -> str:
        return row.get_absolute_url()


class ResponsibleForm(Form):
    name = fields.Text("Name")
    address = fields.Address()
    phone = fields.phone(required=False)
    started_on = fields.Day("Responsible from")


class Responsible(ByService[Responsibility]):
    model, slug = Responsibility, "responsible"
    via = "practice__case"
    related = ("practice",)
    asks, corrects = ResponsibleForm, staticmethod(corrections.responsible)
    strikes = staticmethod(corrections.strike_responsible)
    mistake = "Whoever was responsible before stays so."

    def title(self, row: Responsibility) -> str:
        return f"{row.name} as responsible for {row.practice}"

    def unasked(self, row: Responsibility) -> Iterable[str]:
        """Someone on the case is corrected on its People page."""
        return ["name", "address", "phone"] if row.party_id else []

    def back(self, row: Responsibility) -> str:
        return row.practice.get_absolute_url()


class EntryForm(Form):
    happened_on = fields.Day("Date")
    person = fields.Text("By", required=False)
    note = fields.LongText("What was found or done", required=False, rows=3)
    cents = fields.Money("What it cost")


class Entry(ByService[UpkeepEntry]):
    model, slug = UpkeepEntry, "upkeep"
    needs = FIELD
    via = "practice__case"
    related = ("practice",)
    asks, corrects = EntryForm, staticmethod(corrections.entry)
    strikes = staticmethod(corrections.strike_entry)
    mistake = "A notice that it led to is withdrawn. One that it answered or closed is open again."

    def title(self, row: UpkeepEntry) -> str:
        return f"{row.practice}, {long_date(row.happened_on)}. {row.get_kind_display()}"

    def is_offered(self, row: UpkeepEntry, user: User) -> bool:
        return row.kind not in (Kind.NOTICE, Kind.REFUSED)

    def unasked(self, row: UpkeepEntry) -> Iterable[str]:
        return [] if row.kind == Kind.VILLAGE_WORK else ["cents"]

    def initial(self, row: UpkeepEntry) -> dict[str, Any]:
        return {"cents": row.work.cents} if row.kind == Kind.VILLAGE_WORK else {}

    def back(self, row: UpkeepEntry) -> str:
        return row.practice.get_absolute_url()


class NoticeForm(Form):
    repairs = fields.LongText("Work that the owner must do", required=False, rows=3)
    needs_report = fields.check("A qualified professional's inspection report is required")
    due_on = fields.Day("Due by")


class Notice(ByService[UpkeepNotice]):
    model, slug = UpkeepNotice, "upkeep-notice"
    needs = FIELD
    via = "practice__case"
    related = ("practice",)
    asks, corrects = NoticeForm, staticmethod(corrections.notice)

    def title(self, row: UpkeepNotice) -> str:
        return f"Notice of {long_date(row.issued_on)} to maintain {row.practice}"

    def is_offered(self, row: UpkeepNotice, user: User) -> bool:
        return row.is_open

    def back(self, row: UpkeepNotice) -> str:
        return row.practice.get_absolute_url()


class ChargeForm(Form):
    cents = fields.Money("Amount")
    what_for = fields.LongText("What it is for", rows=2)
    tax_keys = fields.TaxKeys("Parcels to charge", "One tax key on each line. They share the cost equally.")
    pay_by = fields.Day("Last day to pay before it goes on the tax roll", required=False)


class Charge(ByService[SpecialCharge]):
    model, slug = SpecialCharge, "special-charge"
    asks, corrects = ChargeForm, staticmethod(corrections.charge)
    strikes = staticmethod(corrections.strike_charge)
    mistake = "It is canceled, and the treasurer and the owner are told."

    def title(self, row: SpecialCharge) -> str:
        return f"Special charge {row.number} of {dollars(row.cents)}"

    def is_offered(self, row: SpecialCharge, user: User) -> bool:
        return not row.is_canceled

    def on_case(self, case: Case) -> Iterable[SpecialCharge]:
        return case.special_charges.prefetch_related("steps")

    def initial(self, row: SpecialCharge) -> dict[str, Any]:
        return {"tax_keys": [key for key, _ in row.shares]}


class OutcomeForm(Form):
    happened_on = fields.Day("Date")
    note = fields.LongText("Note", required=False, rows=2)


class Outcome(ByService[SpecialChargeStep]):
    model, slug = SpecialChargeStep, "special-charge-outcome"
    needs = CLERK
    via = "charge__case"
    related = ("charge",)
    asks, corrects = OutcomeForm, staticmethod(corrections.outcome)
    strikes = staticmethod(corrections.strike_outcome)
    mistake = "The charge goes back to where it stood before."

    def title(self, row: SpecialChargeStep) -> str:
        return f"Special charge {row.charge.number}: {row.get_outcome_display().lower()}"


class ModificationOutcome(ByService[Modification]):
    model, slug = Modification, "modification"
    via = "agreement__case"
    needs = REVIEWER
    strikes = staticmethod(agreement_corrections.strike_outcome)
    mistake = "The change goes back to being proposed. To reword it, drop it and give notice again."

    def title(self, row: Modification) -> str:
        fate = "Adopting" if row.effective_on else "Dropping"
        return f"{fate} the change to the agreement that was proposed on {long_date(row.proposed_on)}"

    def is_offered(self, row: Modification, user: User) -> bool:
        return not row.is_pending
