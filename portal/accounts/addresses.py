"""Confirming and changing an account's email address."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse

from accounts import rate_limits
from accounts.models import User
from cases import outbox
from cases.access import ADMINISTRATOR
from cases.models import Office
from cases.services.accounts import addresses
from cases.services.accounts.invitations import after_a_restore
from portal.shared import throttle
from portal.shared.actions import Page, act
from portal.shared.errors import problem
from portal.shared.forms import fields
from portal.shared.forms.base import Confirm, Form
from portal.shared.passwords import PasswordForm
from portal.shared.rules import by, signed_in, staff_view, user_of


class NewAddressForm(PasswordForm):
    email = fields.email("New email address")
    field_order = ["email", "password"]


class CorrectionForm(Form):
    email = fields.email("The right email address")
    reason = fields.Text("Reason", "Say how you know that the request is theirs. People on their cases can read this.")


def _count_a_link(request: HttpRequest) -> None:
    if request.method == "POST":  # Here, since a refusal rolls back all that its service did.
        throttle.spend(request, (rate_limits.ADDRESS_LINKS, str(request.user.pk)))


@signed_in
def address(request: HttpRequest) -> HttpResponse:
    """Says where it stands, and sends the link again."""
    user = user_of(request)
    _count_a_link(request)
    context = {"link": addresses.open_links().filter(user=user).last(), "held_up": outbox.is_held_up()}
    button = "Send me a new link" if Office.load().mail_tested and not user.email_confirmed else ""
    done = outbox.how_it_goes("A link", user.email)
    page = Page(
        "Your email address", button, reverse("home"), "", done, template="accounts/address.html", context=context
    )

    def send(data: dict[str, Any]) -> str:
        addresses.ask(user.email, **by(request))
        return reverse("address")

    return act(request, page, Confirm(request), send)


@signed_in
def change(request: HttpRequest) -> HttpResponse:
    has_mail, form = Office.load().mail_tested, NewAddressForm(request)
    if form.is_sent():
        _count_a_link(request)

    def ask(data: dict[str, Any]) -> None:
        addresses.ask(data["email"], **by(request))
        if has_mail:
            messages.success(request, f"{outbox.how_it_goes('A link', data['email'])} Open it to make the change.")
        else:
            messages.success(request, f"Your address is now {data['email']}. Sign in with it.")

    intro = "You sign in with it, and our letters go to it, on all of your cases."
    intro += " It changes when you open the link that we send there." if has_mail else ""
    button = "Send the link" if has_mail else "Change it"
    return act(request, Page("Change your email address", button, reverse("address"), intro), form, ask)


@signed_in
def confirm(request: HttpRequest, token: str) -> HttpResponse:
    if not (link := addresses.open_link(token)):
        text = f"It has expired or has been used. {after_a_restore()}“Email address”, below, can send you a new one."
        return problem(request, 404, "This link no longer works", text)
    intro, done = f"Our letters will go to {link.email}.", "Your email address is confirmed."
    page = Page("Confirm your email address", "Confirm it", reverse("home"), intro, done)
    return act(request, page, Confirm(request), lambda data: addresses.confirm(token, **by(request)))


@staff_view(ADMINISTRATOR)
def correct(request: HttpRequest, pk: int) -> HttpResponse:
    person = get_object_or_404(User, pk=pk)
    intro = (
        f"It is now {person.email}. Whoever reads the new address can take over the account, so be sure who is asking. "
        "The old address is told, and legal letters go on paper too until the new one is confirmed."
    )
    page = Page(f"Correct the email address of {person.name}", "Correct it", reverse("home"), intro, "Corrected.")
    return act(request, page, CorrectionForm(request), lambda data: addresses.correct(person, **data, **by(request)))
