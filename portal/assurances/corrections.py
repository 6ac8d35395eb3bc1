"""Correcting the ledger, an instrument, and what was recorded about them."""

from typing import Any

from django.http import HttpRequest

from accounts.models import User
from cases.access import CLERK
from cases.formatting import dollars, long_date
from cases.models import Demand
from permits.models import Assurance, AssuranceEntry, Permit
from permits.models.assurances import AttorneyFlag
from permits.services.assurances import attorney, corrections, demands, instruments
from portal.assurances.pages import tab_of
from portal.assurances.paying import FlagForm
from portal.assurances.receiving import InstrumentForm
from portal.shared.corrections.kinds import Correction, Row
from portal.shared.forms import fields
from portal.shared.forms.base import Form
from portal.shared.rules import By


class _OnTheTab(Correction[Row]):
    def back(self, row: Row) -> str:
        case = self.case_of(row)
        assert case
        return tab_of(case)


class EntryForm(Form):
    cents = fields.Money("Amount")
    on = fields.Day("Date")
    payee = fields.Text("Released to")


class LedgerEntry(_OnTheTab[AssuranceEntry]):
    model, slug = AssuranceEntry, "assurance-entry"
    via, related = "assurance__case", ("assurance", "reversal", "demand")
    strikes = staticmethod(corrections.reverse)
    mistake = "The entry stays, and a new one cancels it."

    def title(self, row: AssuranceEntry) -> str:
        return f"{dollars(abs(row.cents))} {row.label.lower()} on {long_date(row.happened_on)}: {row.assurance}"

    def is_offered(self, row: AssuranceEntry, user: User) -> bool:
        return row.kind != row.Kind.REVERSAL and not hasattr(row, "reversal")

    def form(self, request: HttpRequest, row: AssuranceEntry) -> Form | None:
        if row.kind not in corrections.RECEIPTS + corrections.RELEASES:
            return None
        form = EntryForm(request, initial={"cents": abs(row.cents), "on": row.happened_on, "payee": row.payee})
        if row.kind in corrections.RECEIPTS:
            del form.fields["payee"]
        return form

    def apply(self, row: AssuranceEntry, data: dict[str, Any], *, reason: str, confirmed: bool, by: By) -> None:
        corrections.correct(row, **data, reason=reason, confirmed=confirmed, **by)


class Instrument(_OnTheTab[Assurance]):
    model, slug = Assurance, "assurance"
    corrects = staticmethod(instruments.correct_details)

    def title(self, row: Assurance) -> str:
        return f"{row}, provided by {row.provided_by}"

    def is_offered(self, row: Assurance, user: User) -> bool:
        return row.state != Assurance.State.VOID

    def form(self, request: HttpRequest, row: Assurance) -> Form:
        form = InstrumentForm(request, initial={name: getattr(row, name, None) for name in InstrumentForm.base_fields})
        form.ask()
        form.fields["on"] = fields.Day(
            "If this changed, since when?", "Leave it blank if it was entered wrong.", required=False
        )
        del form.fields["documents"]
        form.layout = [each for each in form.layout if each != "documents"]
        return form


class RequiredForm(Form):
    assurance_cents = fields.Money("Amount required")
    estimate_cents = fields.Money("Estimated cost of completing the plans")


class Required(_OnTheTab[Permit]):
    model, slug = Permit, "assurance-required"
    asks, corrects = RequiredForm, staticmethod(corrections.correct_required)

    def title(self, row: Permit) -> str:
        return f"The assurance that permit {row.number} requires"

    def is_offered(self, row: Permit, user: User) -> bool:
        return row.is_open and bool(row.assurance_cents)


class Answer(_OnTheTab[Demand]):
    model, slug, needs = Demand, "demand-answer", CLERK
    strikes = staticmethod(demands.strike_answer)
    mistake = "Any payment is reversed, and the demand is open again."

    def title(self, row: Demand) -> str:
        return f"The answer of {row.payer} to a demand for {dollars(row.cents)}"

    def is_offered(self, row: Demand, user: User) -> bool:
        return demands.is_answered(row)


class Flag(_OnTheTab[AttorneyFlag]):
    model, slug = AttorneyFlag, "attorney-flag"
    corrects = staticmethod(attorney.correct)
    strikes = staticmethod(attorney.strike)
    mistake = "The flag goes, and no advice is needed."

    def title(self, row: AttorneyFlag) -> str:
        return f"{row.get_kind_display()}, flagged for the attorney on {long_date(row.flagged_on)}"

    def is_offered(self, row: AttorneyFlag, user: User) -> bool:
        return bool(user.roles)

    def form(self, request: HttpRequest, row: AttorneyFlag) -> Form:
        form = FlagForm(request, initial={name: getattr(row, name) for name in ("kind", "note", "cleared_on")})
        del form.fields["documents"]
        form.fields["cleared_on"] = fields.Day("Date of the advice", "Blank keeps the flag up.", required=False)
        return form
