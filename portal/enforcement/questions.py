"""Questions that several enforcement forms ask."""

from collections.abc import Iterable
from typing import TypeVar

from django import forms
from django.db.models import Model
from django.http import HttpRequest

from cases.models import Party
from portal.shared.forms import fields
from portal.shared.forms.base import Form, folded
from portal.shared.lists.visible import office_cases
from portal.shared.rules import user_of

Row = TypeVar("Row", bound=Model)
MOST_LISTED = 200


def chosen(rows: Iterable[Row], key: str) -> Row | None:
    return next((row for row in rows if str(row.pk) == key), None)


def party_choices(parties: Iterable[Party]) -> list[tuple[int, str]]:
    return [
        (each.pk, f"{each} ({'former ' if each.ended_on else ''}{each.get_role_display().lower()})") for each in parties
    ]


class WhichCaseForm(Form):
    """Cleans to `case`. The list has the newest cases, and any other is named by its number."""

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request)
        self._cases = office_cases(user_of(request))
        newest = self._cases.order_by("-pk")[:MOST_LISTED]
        choices = [(each.number, ", ".join(filter(None, [each.address, each.name, each.number]))) for each in newest]
        self.fields["case"] = fields.one_of(
            "Case", [("", "Choose a case"), *choices], "Newest first.", widget=forms.Select, required=False
        )
        self.expected.add("case")
        if len(choices) == MOST_LISTED:
            self.fields["older"] = fields.Text("Case number", "Search finds it by address or name.", required=False)
            self.layout = ["case", folded("It is an older case", "older")]

    def clean(self) -> None:
        older = self.cleaned_data.pop("older", "")
        if not (number := older or self.cleaned_data.get("case")):
            self.add_error("case", "Choose a case.")
        elif case := self._cases.filter(number=number.upper()).first():
            self.cleaned_data["case"] = case
        else:
            self.add_error("older", f"No case has the number {older}.")
