"""Fits django-allauth to the office: its outbox, web address, rate limits and encryption."""

from typing import Any

from allauth.account import forms as allauth_forms
from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.auth_backends import AuthenticationBackend
from allauth.core import context as current
from allauth.mfa.adapter import DefaultMFAAdapter
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from accounts import encryption, rate_limits
from accounts.models import User
from accounts.refusals import Refused
from cases import clock, outbox
from cases.letters.wording import say
from cases.models import Office
from cases.services.accounts import addresses
from office.accounts import api_tokens
from office.backup import recovery_sheet
from portal.shared import throttle
from portal.shared.forms import fields
from portal.shared.passwords import PASSWORD_HINT, as_form_error, confirm_password, lead_to_the_sheet, password_guess


class Backend(AuthenticationBackend):
    def get_user(self, user_id: int) -> User | None:
        return User.objects.with_two_factor().filter(pk=user_id, is_active=True).first()


class TwoFactorAdapter(DefaultMFAAdapter):
    def encrypt(self, text: str) -> str:
        return encryption.encrypt(text)

    def decrypt(self, encrypted_text: str) -> str:
        return encryption.decrypt(encrypted_text)

    def get_totp_issuer(self) -> str:
        return Office.load().display_name.replace(":", " ")  # An app reads a colon as the end of the name.


class Adapter(DefaultAccountAdapter):
    def authenticate(self, request: HttpRequest, **credentials: Any) -> User | None:
        with as_form_error():
            throttle.spend(request, *(guess := password_guess(request, credentials.get("email", ""))))
        if user := super().authenticate(request, **credentials):
            rate_limits.give_back(*guess)
        return user

    def set_password(self, user: User, password: str) -> None:
        """A reset link stands on the old password. Of two uses at one moment, only one finds that still there."""
        unchanged = User.objects.filter(pk=user.pk, password=user.password)
        user.set_password(password)
        if not unchanged.update(password=user.password):
            raise Refused("The password has just been changed. Sign in with it, or ask for a new link.")
        addresses.end_links(user)  # Whoever knew the old password may have asked to move the account.
        here, _, anywhere = password_guess(current.request, user.email)
        rate_limits.clear(here, anywhere)

    def post_login(self, request: HttpRequest, user: User, **details: Any) -> HttpResponse:
        addresses.ask_on_arrival(user, clock.now())
        response: HttpResponse = super().post_login(request, user, **details)
        # Someone who followed a link to a case has work to do, and is reminded on Today.
        if response.get("Location") == reverse("home") and recovery_sheet.is_wanted_of(user):
            response["Location"] = lead_to_the_sheet(request, instead_of=reverse("home"))
        return response

    def send_password_reset_mail(self, user: User, email: str, context: dict[str, Any]) -> None:
        """The only mail that allauth sends here."""
        text = say("password_reset", office=Office.load().display_name, link=context["password_reset_url"])
        outbox.queue_link(email, text, now=clock.now())

    def get_reset_password_from_key_url(self, key: str) -> str:
        uid, _, token = key.partition("-")
        return Office.load().link(reverse("account_reset_password_from_key", kwargs={"uidb36": uid, "key": token}))

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *args: Any, **kwargs: Any
    ) -> None:
        if "password" in message_template:  # The header already shows who is signed in.
            super().add_message(request, level, message_template, *args, **kwargs)


class SignUpForm(allauth_forms.SignupForm):
    name = fields.Text("Your name", attrs={"autocomplete": "name"})
    field_order = ["name", "email", "password1"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["email"].help_text = "Our letters will come here, so check the spelling."
        self.fields["password1"].help_text = PASSWORD_HINT

    def clean(self) -> dict[str, Any]:
        try:
            throttle.spend_for_address(current.request, rate_limits.SIGN_UPS)
        except rate_limits.TooMany as refusal:
            self.errors.clear()  # Or it would still say whether an address has an account.
            raise ValidationError(refusal.message) from None
        return super().clean()

    def save(self, request: HttpRequest) -> User:
        try:
            with transaction.atomic():
                return super().save(request)
        except IntegrityError:  # A double click.
            raise Refused("An account with that address has just been made. Sign in to it.") from None

    def custom_signup(self, request: HttpRequest, user: User) -> None:
        user.name = self.cleaned_data["name"]
        user.save()


class SignInForm(allauth_forms.LoginForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password"].help_text = ""


class ResetForm(allauth_forms.ResetPasswordForm):
    def clean(self) -> dict[str, Any]:
        if email := self.cleaned_data.get("email"):
            asked = (rate_limits.RESETS_FROM_ADDRESS, throttle.address_of(current.request))
            with as_form_error():
                throttle.spend(current.request, asked, (rate_limits.RESETS_FOR_ACCOUNT, email.lower()))
        return super().clean()


class NewPasswordForm(allauth_forms.ResetPasswordKeyForm):
    def save(self) -> None:
        super().save()
        addresses.vouch_for(self.user, self.user.email)  # The link went there, and ends if the address changes.
        if not self.user.roles:  # Staff were known when invited, and the office's programs run on their tokens.
            api_tokens.revoke_all(self.user, now=clock.now())


class ChangePasswordForm(allauth_forms.ChangePasswordForm):
    def clean_oldpassword(self) -> str:
        return confirm_password(current.request, self.user, self.cleaned_data["oldpassword"])
