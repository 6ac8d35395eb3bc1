"""What "Correct this" offers on a draft."""

from typing import Any

from django.http import HttpRequest

from accounts.models import User
from cases.access import APPLICANT
from cases.models import Party
from portal.applications.starting import StartForm
from portal.shared.corrections.kinds import Correction
from portal.shared.forms.base import Form
from portal.shared.rules import By
from reviews.services.corrections import roles


class OwnRole(Correction[Party]):
    model, slug, needs = Party, "role", APPLICANT

    def title(self, row: Party) -> str:
        return f"Your role on this draft: {row.get_role_display().lower()}"

    def is_offered(self, row: Party, user: User) -> bool:
        return roles.chose_it(row, user)

    def form(self, request: HttpRequest, row: Party) -> Form:
        form = StartForm(request, initial={"role": row.role})
        del form.fields["kind"]
        return form

    def apply(self, row: Party, data: dict[str, Any], *, reason: str, confirmed: bool, by: By) -> None:
        roles.correct_role(row, role=Party.Role(data["role"]), reason=reason, **by)

    def back(self, row: Party) -> str:
        draft = row.case.applications.last()
        return (draft or row.case).get_absolute_url()
