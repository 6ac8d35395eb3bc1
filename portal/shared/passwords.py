"""Asking for a password: its rate limits, typing it again, and remembering that it has just been given."""

from collections.abc import Iterator
from contextlib import contextmanager

from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from accounts import rate_limits
from accounts.models import User
from portal.shared import throttle
from portal.shared.forms.base import Form
from portal.shared.rules import user_of

PASSWORD_HINT = "At least 10 characters. A few unrelated words work well."


_LED_TO_SHEET, _FRESH_SECONDS = "led_to_sheet", 15 * 60


@contextmanager
def as_form_error() -> Iterator[None]:
    try:
        yield
    except rate_limits.TooMany as refusal:
        raise ValidationError(refusal.message) from None


def password_guess(request: HttpRequest, email: str) -> list[rate_limits.Charge]:
    """The tightest count is of one account from one address, so that a stranger cannot easily lock its owner out."""
    address, email = throttle.address_of(request), email.lower()
    return [
        (rate_limits.PASSWORDS, f"{email} {address}"),
        (rate_limits.PASSWORDS_FROM_ADDRESS, address),
        (rate_limits.PASSWORDS_FOR_ACCOUNT, email),
    ]


def confirm_password(request: HttpRequest, user: User, password: str) -> str:
    """Cleans a field in which someone who is signed in types their password again."""
    with as_form_error():
        throttle.spend(request, *(guess := password_guess(request, user.email)))
    if not user.check_password(password):
        raise ValidationError("That is not your password. Try again.")
    rate_limits.give_back(*guess)
    return password


class PasswordForm(Form):
    """So that someone at an unattended computer cannot do it."""

    password = forms.CharField(
        label="Your password",
        help_text="The one that you use for this portal.",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request)
        if settings.DEMO and not user_of(request).has_usable_password():  # The demo's people have none.
            del self.fields["password"]

    def clean_password(self) -> str:
        return confirm_password(self.request, user_of(self.request), self.cleaned_data["password"])


def lead_to_the_sheet(request: HttpRequest, *, instead_of: str) -> str:
    """Call it when a password has just been given."""
    request.session[_LED_TO_SHEET] = [instead_of, timezone.now().timestamp() + _FRESH_SECONDS]
    return reverse("recovery_sheet")


def was_led_to_the_sheet_from(request: HttpRequest) -> str:
    path, until = request.session.get(_LED_TO_SHEET, ("", 0))
    return str(path) if timezone.now().timestamp() < until else ""
