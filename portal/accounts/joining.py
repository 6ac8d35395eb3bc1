"""One-time links and codes: the first administrator, staff invitations, and invitations to a case."""

from typing import Any

from django import forms
from django.contrib.auth import login, password_validation
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from accounts import rate_limits
from cases.formatting import listed
from cases.models import Party
from cases.services.accounts import invitations
from office.accounts import staff
from office.settings import first_run
from portal.shared import throttle
from portal.shared.actions import Page, Service, act, show
from portal.shared.errors import problem
from portal.shared.forms import fields
from portal.shared.forms.base import Confirm, Form
from portal.shared.passwords import PASSWORD_HINT, lead_to_the_sheet
from portal.shared.rules import by, public, signed_in, user_of
from reviews.models import Application


class SetUpForm(Form):
    office_name = fields.Text(
        "Name of the office", "As it should appear on letters, like “Village of Sampleton”.", limit=100
    )
    public_url = fields.PortalAddress(
        "Public web address", "Where applicants will reach this portal. You can change it later."
    )
    name = fields.Text("Your name", attrs={"autocomplete": "name"})
    email = fields.email("Your email address")
    password = forms.CharField(
        label="Choose a password",
        help_text=PASSWORD_HINT,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
        validators=[password_validation.validate_password],
    )


class CodeForm(Form):
    code = fields.Text(
        "Code", "It looks like ABCD-EFGH-JKMN.", attrs={"autocomplete": "off", "autocapitalize": "characters"}
    )


def _spent(request: HttpRequest, remedy: str) -> HttpResponse:
    return problem(
        request,
        404,
        "This link no longer works",
        f"It has expired or has been used. {invitations.after_a_restore()}{remedy}",
    )


@public
def set_up(request: HttpRequest, token: str) -> HttpResponse:
    if not first_run.is_setup_token(token):
        return _spent(request, "If nobody has set up the office yet, start Stormdesk again for a new one.")

    def create(data: dict[str, Any]) -> str:
        login(request, first_run.set_up(token, **data))
        return lead_to_the_sheet(request, instead_of=reverse("settings"))

    intro = "This makes you the first administrator. The address, holidays, mail and fees come next, and can wait."
    page = Page(
        "Set up your office", "Create the office", "", intro, "Your office is ready. Finish the rest when you can."
    )
    return act(
        request, page, SetUpForm(request, initial={"public_url": request.build_absolute_uri("/").rstrip("/")}), create
    )


def _invitation_page(title: str, intro: str) -> Page:
    return Page(title, "Accept", reverse("home"), intro, template="accounts/invitation.html")


@public
def join_staff(request: HttpRequest, token: str) -> HttpResponse:
    if not (invitation := staff.open_invitation(token)):
        return _spent(request, "Ask the administrator for a new one.")
    page = _invitation_page(
        "Join the office",
        f"{invitation.invited_by} invites {invitation.name} to work as {listed(invitation.roles)}. "
        f"The account must have the address {invitation.email}.",
    )
    return _accept(request, page, lambda data: staff.accept(token, actor=user_of(request)))


@public
def join_case(request: HttpRequest, token: str) -> HttpResponse:
    if not (invitation := invitations.open_invitation(token)):
        return _spent(request, "If you have already accepted it, sign in. If not, ask whoever sent it for a new one.")
    party = invitation.party
    intro = (
        f"{invitation.invited_by} invites {party.name} to “{party.case.name}” as {party.get_role_display().lower()}."
    )
    page = _invitation_page("Review and sign an application" if not party.case.opened_on else "Join a case", intro)
    return _accept(request, page, lambda data: _landing(invitations.accept(token, **by(request))))


@signed_in
def claim(request: HttpRequest) -> HttpResponse:
    intro = "If you applied on paper, enter the code from our letter. After that, our letters come by email."
    page = Page("Follow your case online", "Open my case", reverse("my_cases"), intro)
    if request.method == "POST":  # Here, since a wrong code rolls back all that its service did.
        throttle.spend_for_address(request, rate_limits.CLAIM_CODES)
    return act(request, page, CodeForm(request), lambda data: _landing(invitations.accept(data["code"], **by(request))))


def _accept(request: HttpRequest, page: Page, service: Service) -> HttpResponse:
    form = Confirm(request)
    return act(request, page, form, service) if request.user.is_authenticated else show(request, page, form)


def _landing(party: Party) -> str:
    draft = party.case.applications.filter(state=Application.State.DRAFT).first()
    if draft and not party.case.opened_on:
        return reverse("check_answers", args=[draft.pk])
    return party.case.get_absolute_url()
