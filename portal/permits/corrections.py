"""Correcting a permit's terms."""

from collections.abc import Iterable

from django.http import HttpRequest

from accounts.models import User
from cases.access import REVIEWER
from cases.models import Case, Party
from permits.models import Permit
from permits.services.permit import corrections, transfers
from portal.shared.corrections.by_service import ByService
from portal.shared.corrections.kinds import Correction
from portal.shared.forms import fields
from portal.shared.forms.base import Form


class TermsForm(Form):
    work = fields.LongText("Work", rows=2)
    phase = fields.Text("Name of the phase", limit=60, required=False)
    expires_on = fields.Day("Permit expires")
    special_conditions = fields.Lines("Special conditions", required=False)
    engineer_waived = fields.check("The project engineer is waived")
    has_stormwater_plan = fields.check("It builds permanent stormwater practices")
    impervious_allowance_sq_ft = fields.Area("Hard surface that the plan allows on house lots", required=False)


class Terms(ByService[Permit]):
    model, slug = Permit, "permit-terms"
    needs = REVIEWER
    asks, corrects = TermsForm, staticmethod(corrections.terms)

    def title(self, row: Permit) -> str:
        return f"The terms of permit {row.number}"

    def is_offered(self, row: Permit, user: User) -> bool:
        return row.is_open and row.expires_on is not None

    def unasked(self, row: Permit) -> Iterable[str]:
        return ["impervious_allowance_sq_ft"] if row.first_phase_id else []

    def back(self, row: Permit) -> str:
        return row.get_absolute_url()


class Phase(ByService[Permit]):
    model, slug = Permit, "phase"
    needs = REVIEWER
    strikes = staticmethod(corrections.strike_phase)
    mistake = "The phase is voided, and any assurance for it is returned."

    def title(self, row: Permit) -> str:
        return f"The adding of permit {row.number} as a phase"

    def is_offered(self, row: Permit, user: User) -> bool:
        return bool(row.first_phase_id) and row.state == Permit.State.APPROVED


class Issue(ByService[Permit]):
    model, slug = Permit, "permit-issue"
    strikes = staticmethod(corrections.strike_issue)
    mistake = "The permit is approved but not issued, and work may not start."

    def title(self, row: Permit) -> str:
        return f"The issue of permit {row.number}"

    def is_offered(self, row: Permit, user: User) -> bool:
        return row.state == Permit.State.ACTIVE and not row.deemed


class PassingForm(Form):
    on = fields.Day("Date the land changed hands")


class InvoluntaryTransfer(Correction[Party]):
    model, slug = Party, "involuntary-transfer"
    corrects = staticmethod(transfers.correct_involuntary)
    strikes = staticmethod(transfers.strike_involuntary)
    mistake = "The former landowner holds the permit again, with their contractor and engineer."

    def title(self, row: Party) -> str:
        return f"The involuntary transfer to {row}"

    def on_case(self, case: Case) -> Iterable[Party]:
        return [case.owner] if case.owner else []

    def is_offered(self, row: Party, user: User) -> bool:
        told = row.deliveries.filter(letter__kind="involuntary_transfer", is_addressee=True)
        return not row.ended_on and told.exists()

    def form(self, request: HttpRequest, row: Party) -> Form:
        return PassingForm(request, initial={"on": row.started_on})
