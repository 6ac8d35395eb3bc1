"""Correcting what all cases have."""

from collections.abc import Iterable
from typing import Any

from django.http import HttpRequest

from cases.models import Case
from office.services import site_corrections
from portal.corrections.kinds import Correction
from portal.forms import fields
from portal.forms.base import Form
from portal.rules import By


class SiteForm(Form):
    title = fields.Text("Project name", limit=120)
    address = fields.Text("Site address", limit=200, required=False)
    right_of_way = fields.Text("Road or right-of-way", limit=300, required=False)
    tax_keys = fields.TaxKeys("Tax keys", required=False)


class Site(Correction[Case]):
    model, slug = Case, "site"

    def title(self, row: Case) -> str:
        return "The project's name, address and tax keys"

    def on_case(self, case: Case) -> Iterable[Case]:
        return [case]

    def case_of(self, row: Case) -> Case:
        return row

    def form(self, request: HttpRequest, row: Case) -> Form:
        return SiteForm(request, case=row, initial={name: getattr(row, name) for name in SiteForm.declared_fields})

    def apply(self, row: Case, data: dict[str, Any], *, reason: str, confirmed: bool, by: By) -> None:
        site_corrections.correct_site(row, **data, reason=reason, **by)
