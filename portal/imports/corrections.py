"""Correcting what was imported."""

from typing import Any

from django.http import HttpRequest

from office.imports import correcting
from permits.models.old_permit import OldPermit
from portal.shared.corrections.kinds import Correction
from portal.shared.forms import fields
from portal.shared.forms.base import Form
from portal.shared.rules import By


class OldPermitForm(Form):
    disturbed_sq_ft = fields.Area("Ground disturbed", "Leave it empty if it is not known.", required=False)
    closed = fields.check("It was closed before it was imported")
    ended_on = fields.Day("Date closed", required=False)


class ImportedPermit(Correction[OldPermit]):
    model, slug = OldPermit, "imported-permit"
    via, related = "permit__case", ("permit__case",)

    def title(self, row: OldPermit) -> str:
        return f"The area and closing date of imported permit {row.permit.number}"

    def form(self, request: HttpRequest, row: OldPermit) -> Form:
        permit = row.permit
        initial = {"disturbed_sq_ft": row.disturbed_sq_ft, "closed": not permit.is_open, "ended_on": permit.ended_on}
        form = OldPermitForm(request, case=permit.case, initial=initial)
        if correcting.ended_here(row):
            del form.fields["closed"], form.fields["ended_on"]
        return form

    def apply(self, row: OldPermit, data: dict[str, Any], *, reason: str, confirmed: bool, by: By) -> None:
        correcting.correct_old_permit(row, **{"closed": True, "ended_on": None, **data}, reason=reason, **by)

    def back(self, row: OldPermit) -> str:
        return row.permit.get_absolute_url()
