"""The people on a case: naming, inviting, replacing and removing them."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone

from cases import clock
from cases.access import ANYONE_ON_CASE, APPLICANT_OR_DESK, DESK, OWNER_OR_DESK
from cases.models import Case, Invitation, Party
from cases.services import parties
from cases.services.accounts import invitations, wrong_person
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.answers import PersonForm
from portal.shared.forms.base import Confirm, Form
from portal.shared.forms.merging import edits
from portal.shared.invitations import hand_over_link
from portal.shared.rules import about, by, can_of, user_of
from reviews.answers import Person


class NewPersonForm(PersonForm):
    role = fields.one_of("Role", [choice for choice in Party.Role.choices if choice[0] != Party.Role.OWNER])

    def __init__(self, request: HttpRequest, **options: Any) -> None:
        super().__init__(request, **options)
        self.fields["invite"] = fields.check(
            "Authorize them to act for the landowner online",
            "They get a link by email. With it they can see the case, file documents and get copies of letters.",
        )
        if not can_of(request).party:
            self.fields["on"] = fields.Day("Date of the landowner's written authorization", initial=clock.today())

    def clean(self) -> None:
        if self.cleaned_data.get("invite") and self.cleaned_data.get("email") == "":
            self.add_error("email", "The invitation needs an email address.")


class RemovalOnPaperForm(Form):
    on = fields.Day("Date of the landowner's instruction", initial=clock.today)


def _people_page(case: Case) -> str:
    return reverse("people", args=[case.number])


def _invite(request: HttpRequest, party: Party) -> None:
    hand_over_link(request, party.email, reverse("invitation", args=[invitations.invite(party, **by(request))]))


@about(Case, ANYONE_ON_CASE)
def people(request: HttpRequest, case: Case) -> HttpResponse:
    everyone = sorted(case.parties.select_related("user"), key=lambda party: party.role != Party.Role.OWNER)
    invited = Invitation.objects.filter(party__case=case, used=False, expires_at__gt=timezone.now())
    context = {
        "case": case,
        "current": [party for party in everyone if not party.ended_on],
        "former": [party for party in everyone if party.ended_on],
        "may_take_back": wrong_person.places_to_take_back(case, user_of(request)),
        "invited": set(invited.values_list("party", flat=True)),
    }
    return render(request, "cases/people.html", context)


def _add(request: HttpRequest, case: Case, replaces: Party | None) -> HttpResponse:
    form = NewPersonForm(request, case=case, initial={"role": replaces.role if replaces else request.GET.get("role")})

    def add_them(data: dict[str, Any]) -> None:
        role = Party.Role(data["role"])
        party = parties.add(
            case, role=role, details=form.details(), replaces=replaces, on=data.get("on"), **by(request)
        )
        if data["invite"]:
            _invite(request, party)

    if replaces:
        intro = f"{replaces.name} loses access and stops getting mail at once."
        page = Page(f"Replace {replaces.name}", "Replace", _people_page(case), intro, "Replaced.")
    else:
        page = Page("Add a person", "Add this person", _people_page(case), done="Added.")
    return act(request, page, form, add_them)


@about(Case, OWNER_OR_DESK)
def add(request: HttpRequest, case: Case) -> HttpResponse:
    return _add(request, case, None)


@about(Party, OWNER_OR_DESK)
def replace(request: HttpRequest, party: Party) -> HttpResponse:
    return _add(request, party.case, party)


@edits
@about(Party, APPLICANT_OR_DESK)
def edit(request: HttpRequest, party: Party) -> HttpResponse:
    if party.user != request.user:
        OWNER_OR_DESK.require(by(request)["actor"], party.case)
    form = PersonForm(request, case=party.case, initial=Person.of(party).model_dump())
    intro = ""
    if party.user:
        del form.fields["email"]
        who = "You change it" if party.user == request.user else "An administrator can correct it, or they change it"
        intro = f"Letters go to the account's address, {party.user.email}. {who} under “Email address” in the footer."
    page = Page(f"Contact details of {party.name}", "Save", _people_page(party.case), intro, "Saved.")
    return act(request, page, form, lambda data: parties.update(party, details=form.details(), **by(request)))


@about(Party, OWNER_OR_DESK)
def invite(request: HttpRequest, party: Party) -> HttpResponse:
    intro = f"A link goes to {party.email or 'their email address'}. It lets them see the case and act on it online."
    page = Page(f"Invite {party.name}", "Send the invitation", _people_page(party.case), intro)
    return act(request, page, Confirm(request, case=party.case), lambda data: _invite(request, party))


@about(Party, OWNER_OR_DESK)
def remove(request: HttpRequest, party: Party) -> HttpResponse:
    intro = "They lose access and stop getting mail at once. What they filed stays on the case."
    page = Page(f"Remove {party.name}?", "Remove", _people_page(party.case), intro, "Removed.", grave=True)
    form = (Confirm if can_of(request).party else RemovalOnPaperForm)(request, case=party.case)
    return act(request, page, form, lambda data: parties.remove(party, **data, **by(request)))


@about(Case, DESK)
def claim_code(request: HttpRequest, case: Case) -> HttpResponse:
    intro = "A letter with a new one-time code goes to the print tray. Any earlier code stops working."
    page = Page("Print a code for online access", "Make the letter", _people_page(case), intro)
    return act(
        request, page, Confirm(request, case=case), lambda data: invitations.print_claim_code(case, **by(request))
    )
