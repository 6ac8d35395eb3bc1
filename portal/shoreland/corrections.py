"""Correcting a shoreland permit."""

from typing import Any

from accounts.models import User
from cases.access import APPLICANT_OR_DESK, DESK, REVIEWER
from permits.models import ShorelandPermit
from permits.services.permit import corrections
from portal.shared.corrections.by_service import ByService
from portal.shared.forms import fields
from portal.shared.forms.attachments import Attachments
from portal.shared.forms.base import Form


class ConditionsForm(Form):
    conditions = fields.Lines("Conditions", required=False)


class Conditions(ByService[ShorelandPermit]):
    model, slug = ShorelandPermit, "shoreland-permit"
    needs = REVIEWER
    asks, corrects = ConditionsForm, staticmethod(corrections.shoreland_conditions)

    def title(self, row: ShorelandPermit) -> str:
        return f"The conditions of shoreland permit {row.number}"

    def is_offered(self, row: ShorelandPermit, user: User) -> bool:
        return row.state != ShorelandPermit.State.VOID

    def back(self, row: ShorelandPermit) -> str:
        return row.get_absolute_url()


class InstrumentForm(Form):
    instrument_number = fields.Text("Document number", limit=60)
    recorded_on = fields.Day("Date recorded")
    documents = Attachments("The recorded copy")


class Instrument(ByService[ShorelandPermit]):
    model, slug = ShorelandPermit, "shoreland-instrument"
    needs = APPLICANT_OR_DESK
    asks, corrects = InstrumentForm, staticmethod(corrections.shoreland_instrument)

    def title(self, row: ShorelandPermit) -> str:
        return f"The recorded upkeep agreement for shoreland permit {row.number}"

    def is_offered(self, row: ShorelandPermit, user: User) -> bool:
        return row.recorded_on is not None and (not row.issued_on or DESK.allows(user, row.case))

    def initial(self, row: ShorelandPermit) -> dict[str, Any]:
        return {"documents": [each.pk for each in row.instrument_copies.all()]}

    def back(self, row: ShorelandPermit) -> str:
        return row.get_absolute_url()
