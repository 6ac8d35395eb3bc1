"""The questions that describe a practice and whoever maintains it."""

from typing import Any

from crispy_forms.layout import Fieldset
from django import forms
from django.http import HttpRequest

from cases import clock, parsing
from cases.law import law
from permits.models import Permit
from permits.models.bmps import Practice
from permits.services.bmps.inventory import DETAILS, Maintainer
from portal.shared.forms import fields
from portal.shared.forms.base import Form, folded, only_when, side_by_side

SOMEONE_ELSE = "other"


class PracticeForm(Form):
    name = fields.Text("Name", "As on the plans, such as “Pond 1”.", limit=100)
    location = fields.Text("Location", "Such as “Outlot 1, east of Heron Lane”.", limit=300)
    drainage_sq_ft = fields.Area("Drainage area", "All the land that drains to it.", required=False)
    access_ft = fields.Number("Width of its access easement", suffix="ft", unit=parsing.FEET, required=False)
    shared = fields.check("It takes runoff from more than one lot")
    on_outlot = fields.check("It is on an outlot")
    plantings = fields.check("It has prairie or wetland plantings")
    well_fed = fields.check("A well will top up its water level")
    design = fields.LongText("Design", "Its size, elevations, inlets and outlets.", required=False, rows=3)
    extra_upkeep = fields.LongText(
        "Other upkeep", "Anything beyond the usual schedule for its type, and how often.", required=False, rows=2
    )
    tax_keys = fields.TaxKeys(
        "Tax keys of the land that must maintain it",
        "One on each line. Leave empty for the whole site.",
        required=False,
    )

    def __init__(self, request: HttpRequest, *, existing: bool = False, **options: Any) -> None:
        super().__init__(request, **options)
        kinds = [("", "Choose one"), *((key, kind.title) for key, kind in law().lists["practice_kinds"].items())]
        self.fields["kind"] = fields.one_of("Type", kinds, widget=forms.Select)
        least = law().figures["access_easement"]
        self.fields["access_ft"].help_text = f"At least {least}, from a public road ({least.section})."
        self.layout: list[Any] = ["name", "kind", "location", "drainage_sq_ft", "access_ft"]
        self.layout += ["shared", "on_outlot", "plantings", "well_fed"]
        permits = list(self.case.permits.exclude(state=Permit.State.VOID)) if self.case and not existing else []
        if permits:
            self._permits = {each.number: each for each in permits}
            choices = [(each.number, f"{each.number} {each.phase}") for each in permits]
            self.fields["permit"] = fields.one_of(
                "Built under", [("", "The last permit to be closed"), *choices], widget=forms.Select, required=False
            )
            self.layout.append("permit")
        if existing:
            self.fields["older_agreement"] = fields.Text(
                "Its recorded agreement, if not on this portal", "Such as the document number.", required=False
            )
            self.layout += ["older_agreement", "tax_keys", folded("Design and upkeep", "design", "extra_upkeep")]
        else:
            self.layout += ["design", folded("Other upkeep, and who shares it", "extra_upkeep", "tax_keys")]

    @classmethod
    def of(cls, request: HttpRequest, practice: Practice) -> "PracticeForm":
        initial = {name: getattr(practice, name) for name in DETAILS}
        initial["permit"] = practice.permit.number if practice.permit else ""
        return cls(request, case=practice.case, existing=practice.in_service, initial=initial)

    def details(self) -> dict[str, Any]:
        details = {name: value for name, value in self.cleaned_data.items() if name in DETAILS}
        if "permit" in details:
            details["permit"] = self._permits.get(details["permit"])
        return details


class MaintainerForm(Form):
    responsible_name = fields.Text("Name", "A person, a company or an owners' association.", required=False)
    responsible_address = fields.Address(required=False)
    responsible_phone = fields.phone(required=False)

    def ask_who(self) -> list[Any]:
        """Returns the parts to lay out."""
        self.expected |= {"responsible_name", "responsible_address"}
        typed_in = ["responsible_name", "responsible_address", "responsible_phone"]
        current = self.case.parties.filter(ended_on=None, role__in=["owner", "representative"]) if self.case else []
        self._parties = {str(party.pk): party for party in current}
        if not self._parties:
            return typed_in
        choices = [(key, f"{party} ({party.get_role_display().lower()})") for key, party in self._parties.items()]
        hint = "Someone on the case who has an account gets notices by email, and can answer them online."
        self.fields["who"] = fields.one_of("Who is responsible?", [*choices, (SOMEONE_ELSE, "Someone else")], hint)
        return ["who", only_when("who", [SOMEONE_ELSE], *typed_in)]

    def maintainer(self) -> Maintainer:
        data = self.cleaned_data
        if party := self._parties.get(data.get("who", "")):
            return Maintainer.of(party)
        return Maintainer(data["responsible_name"], data["responsible_address"], data["responsible_phone"])


class ExistingForm(PracticeForm, MaintainerForm):
    since = fields.Day("Responsible since", "Today, if you do not know.", required=False)
    next_inspection_on = fields.Day("First inspection due", "Today, unless you give a date.", required=False)

    def __init__(self, request: HttpRequest, **options: Any) -> None:
        super().__init__(request, existing=True, **options)
        if not self.case:
            self.fields["tax_keys"].help_text = "One on each line."
        self.layout.append(Fieldset("Who maintains it", *self.ask_who(), side_by_side("since", "next_inspection_on")))

    def arguments(self) -> dict[str, Any]:
        dates = {name: self.cleaned_data[name] for name in ("since", "next_inspection_on")}
        return {"confirmed": self.confirmed, "details": self.details(), "maintainer": self.maintainer(), **dates}


class NewOwnerForm(MaintainerForm):
    on = fields.Day("From", "Such as the day of the sale. Month/day/year.", initial=clock.today)
    note = fields.LongText("Note", "Such as the deed's document number.", required=False, rows=2)
    whole_site = fields.check("Do the same for every practice on this case")

    def __init__(self, request: HttpRequest, **options: Any) -> None:
        super().__init__(request, **options)
        several = self.case and self.case.practices.in_service().count() > 1
        self.layout = [*self.ask_who(), "on", "note", *(["whole_site"] if several else [])]


def ask_true_date(form: Form, label: str, *, staff: bool) -> None:
    """Staff recording for someone else give the day that it really happened."""
    if staff:
        form.fields["on"] = fields.Day(label, initial=clock.today)
