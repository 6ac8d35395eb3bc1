"""Correcting complaints, violations and what was done under them."""

from typing import Any

from django.db.models import Model
from django.http import HttpRequest

from accounts.models import User
from accounts.refusals import Refused
from cases.access import DESK, FIELD, STAFF
from cases.formatting import dollars, long_date
from cases.models import Case
from enforcement.models import (
    Action,
    Citation,
    Complaint,
    Cost,
    EmergencyWork,
    Fix,
    Order,
    ReceiptCheck,
    Referral,
    Violation,
)
from enforcement.services import complaints, orders, violation_corrections, violations
from portal.enforcement import appeal_corrections  # noqa: F401  Declares the rest of this subject's.
from portal.enforcement.complaints import TakenForm
from portal.enforcement.remedies import EmergencyForm
from portal.enforcement.serving import ReceiptForm
from portal.enforcement.violations import FactsForm, facts_from
from portal.shared.corrections.kinds import Correction, Row
from portal.shared.forms import fields
from portal.shared.forms.base import Form
from portal.shared.rules import By


def _saved(row: Model, *names: str) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names}


class ComplaintDetails(Correction[Complaint]):
    model, slug, needs = Complaint, "complaint", FIELD

    def title(self, row: Complaint) -> str:
        return f"Complaint {row.number}, and which case it is on"

    def is_offered(self, row: Complaint, user: User) -> bool:
        return complaints.visible_to(user).filter(pk=row.pk).exists()

    def back(self, row: Complaint) -> str:
        return row.get_absolute_url()

    def form(self, request: HttpRequest, row: Complaint) -> Form | None:
        saved = _saved(row, "subject", "place", "description", "reporter", "contact")
        form = TakenForm(request, initial={**saved, "on": row.received_on, "number": row.case and row.case.number})
        del form.fields["photos"]
        hint = "Leave it empty if the complaint belongs on no case that you know of."
        form.fields["number"] = fields.Text("Case number", hint, required=False)
        form.layout = ["number", *form.layout[:-1]]
        return form

    def apply(self, row: Complaint, data: dict[str, Any], *, reason: str, confirmed: bool, by: By) -> None:
        number = data.pop("number")
        case = Case.objects.filter(number=number.upper()).exclude(opened_on=None).first()
        if number and not case:
            raise Refused(f"No case has the number {number}.", field="number")
        complaints.correct(row, case=case, received_on=data.pop("on"), **data, reason=reason, **by)


class ComplaintHandling(ComplaintDetails):
    slug, mistake = "complaint-handling", "The complaint is no longer dismissed, or no longer part of that violation."
    strikes = staticmethod(complaints.undo_handling)

    def title(self, row: Complaint) -> str:
        return f"Complaint {row.number}: {'dismissed' if row.dismissal else 'added to a violation'}"

    def is_offered(self, row: Complaint, user: User) -> bool:
        return bool(row.dismissal or row.added_to_id) and super().is_offered(row, user)

    def form(self, request: HttpRequest, row: Complaint) -> None:
        return None


class ViolationFacts(Correction[Violation]):
    model, slug, needs = Violation, "violation", FIELD

    def title(self, row: Violation) -> str:
        return f"Violation {row.number}"

    def back(self, row: Violation) -> str:
        return row.get_absolute_url()

    def form(self, request: HttpRequest, row: Violation) -> Form:
        initial = _saved(row, "practice", "description", "began_on")
        initial["requirement"] = row.section.partition(" and ")[2]
        initial["responsible"] = [each.pk for each in row.responsible.all()]
        form = FactsForm(request, row.case, {**initial, "permit": row.permit_id or "none"})
        del form.fields["evidence"]
        return form

    def apply(self, row: Violation, data: dict[str, Any], *, reason: str, confirmed: bool, by: By) -> None:
        violations.correct(row, facts_from(row.case, data), reason=reason, **by)


class ViolationEnd(ViolationFacts):
    slug, mistake = "violation-end", "The violation is open again, and the orders that ended with it bind again."
    strikes = staticmethod(violation_corrections.reopen)

    def title(self, row: Violation) -> str:
        return f"Violation {row.number}: {row.get_state_display().lower()}"

    def is_offered(self, row: Violation, user: User) -> bool:
        return violation_corrections.ended_by_staff(row)

    def form(self, request: HttpRequest, row: Violation) -> Form:
        form = Form(request, initial=_saved(row, "ended_on", "finding"))
        if row.state == Violation.State.CORRECTED:
            form.fields["ended_on"] = fields.Day("Day it was corrected")
        form.fields["finding"] = fields.LongText("What you found", rows=3)
        return form

    def apply(self, row: Violation, data: dict[str, Any], *, reason: str, confirmed: bool, by: By) -> None:
        violation_corrections.correct_ending(row, **data, reason=reason, **by)


class UnderViolation(Correction[Row]):
    needs = FIELD
    via = "violation__case"

    def violation_of(self, row: Any) -> Violation:
        violation: Violation = row.violation
        return violation

    def is_offered(self, row: Row, user: User) -> bool:
        return not getattr(row, "struck", False)

    def back(self, row: Row) -> str:
        return self.violation_of(row).get_absolute_url()


class ActionDone(UnderViolation[Action]):
    model, slug = Action, "remedial-action"
    corrects = staticmethod(violation_corrections.correct_action)

    def title(self, row: Action) -> str:
        return f"Whether this was done: {row.text}"

    def is_offered(self, row: Action, user: User) -> bool:
        return bool(row.done_on) or not (row.replaced or row.violation.is_open)

    def form(self, request: HttpRequest, row: Action) -> Form:
        form = Form(request, initial=_saved(row, "done_on"))
        form.fields["done_on"] = fields.Day("Day it was done", "Leave it empty if it was not.", required=False)
        return form


class OrderWords(UnderViolation[Order]):
    model, slug = Order, "order"
    corrects = staticmethod(violation_corrections.correct_order)

    def title(self, row: Order) -> str:
        return f"{row.get_kind_display()} of {long_date(row.issued_on)}"

    def is_offered(self, row: Order, user: User) -> bool:
        return user.holds(*orders.who_may_change(row).staff) and not row.letter.canceled

    def form(self, request: HttpRequest, row: Order) -> Form | None:
        form = Form(request, initial=_saved(row, "reasons", "work", "due_on"))
        work = "Corrective work that may go on" if row.kind == Order.Kind.STOP_WORK else "What must be done"
        form.fields["reasons"] = fields.LongText("Reasons for the order", rows=3)
        form.fields["work"] = fields.LongText(work, rows=2, required=False)
        if row.due_on:
            form.fields["due_on"] = fields.Day("By when")
        return form


class OrderLifting(OrderWords):
    slug, mistake = "order-lifting", "The order binds again."
    strikes = staticmethod(violation_corrections.undo_lifting)

    def title(self, row: Order) -> str:
        return f"{super().title(row)}: lifted"

    def is_offered(self, row: Order, user: User) -> bool:
        return super().is_offered(row, user) and violation_corrections.lifted_by_staff(row)

    def form(self, request: HttpRequest, row: Order) -> None:
        return None


class Emergency(UnderViolation[EmergencyWork]):
    model, slug, mistake = EmergencyWork, "emergency-work", "Whatever was charged for it is canceled."
    corrects = staticmethod(violation_corrections.correct_work)
    strikes = staticmethod(violation_corrections.strike_work)

    def title(self, row: EmergencyWork) -> str:
        return f"Emergency work of {long_date(row.done_on)}"

    def form(self, request: HttpRequest, row: EmergencyWork) -> Form:
        form = EmergencyForm(request, initial={**_saved(row, "ground", "finding", "work"), "on": row.done_on})
        del form.fields["photos"]
        return form


class EmergencyCost(UnderViolation[Cost]):
    model, slug, needs, via = Cost, "emergency-cost", DESK, "work__violation__case"
    strikes = staticmethod(violation_corrections.strike_cost)
    mistake = "The charge is canceled, and anything drawn or paid becomes a credit. Then enter the right cost."

    def title(self, row: Cost) -> str:
        return f"Cost of emergency work: {dollars(row.cents)}"

    def violation_of(self, row: Cost) -> Violation:
        return row.work.violation


class ReportedFix(UnderViolation[Fix]):
    model, slug, needs, mistake = Fix, "reported-fix", DESK, "The violation no longer waits to be checked."
    corrects = staticmethod(violation_corrections.correct_fix)
    strikes = staticmethod(violation_corrections.strike_fix)

    def title(self, row: Fix) -> str:
        return f"Fix reported on {long_date(row.happened_on)}"

    def form(self, request: HttpRequest, row: Fix) -> Form:
        form = Form(request, initial=_saved(row, "note", "happened_on"))
        form.fields["note"] = fields.LongText("What was done?", rows=3)
        form.fields["happened_on"] = fields.Day("Date they told you")
        return form


class CheckOfReceipt(UnderViolation[ReceiptCheck]):
    model, slug, via, mistake = ReceiptCheck, "receipt-check", "letter__case", "It leaves the proof of service."

    def title(self, row: ReceiptCheck) -> str:
        return f"{row}, {long_date(row.happened_on)}"

    def violation_of(self, row: ReceiptCheck) -> Violation:
        return row.letter.violations.get()

    def form(self, request: HttpRequest, row: ReceiptCheck) -> Form:
        saved = {**_saved(row, "how", "note"), "received": "yes" if row.received else "no", "on": row.happened_on}
        form = ReceiptForm(request, initial=saved)
        del form.fields["documents"], form.fields["tracking_number"]
        return form

    def apply(self, row: ReceiptCheck, data: dict[str, Any], *, reason: str, confirmed: bool, by: By) -> None:
        violation_corrections.correct_receipt_check(row, happened_on=data.pop("on"), **data, reason=reason, **by)

    def strike(self, row: ReceiptCheck, *, reason: str, confirmed: bool, by: By) -> None:
        violation_corrections.correct_receipt_check(row, struck=True, reason=reason, **by)


class CourtOutcome(UnderViolation[Citation]):
    model, slug, mistake = Citation, "citation-outcome", "The citation is before the court again."
    strikes = staticmethod(violation_corrections.strike_outcome)

    def title(self, row: Citation) -> str:
        return f"Citation {row.number}: {row.get_outcome_display().lower()}"

    def is_offered(self, row: Citation, user: User) -> bool:
        return bool(row.outcome) and not row.letter.canceled


class ReferralMade(UnderViolation[Referral]):
    model, slug, needs, mistake = Referral, "referral", DESK, "If the attorney has it, a letter takes it back."
    strikes = staticmethod(violation_corrections.strike_referral)

    def title(self, row: Referral) -> str:
        return f"Referral of {long_date(row.letter.dated)}"

    def is_offered(self, row: Referral, user: User) -> bool:
        return not row.struck and STAFF.allows(user, row.case)
