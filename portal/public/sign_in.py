"""Fits django-allauth to the office: its mail goes through the outbox, and its links use the office's address."""

from typing import Any

from allauth.account import forms as allauth_forms
from allauth.account.adapter import DefaultAccountAdapter
from django.http import HttpRequest
from django.urls import reverse

from accounts.models import User
from cases import clock, outbox
from cases.models import Office
from portal.forms import fields

PASSWORD_HINT = "At least 10 characters. A few unrelated words work well."


class Adapter(DefaultAccountAdapter):
    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        office = Office.load()
        if office.mail_tested:
            message = self.render_mail(template_prefix, email, {**context, "office": office})
            outbox.queue(email, message.subject, message.body, now=clock.now(), carries_secret=True)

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

    def custom_signup(self, request: HttpRequest, user: User) -> None:
        user.name = self.cleaned_data["name"]
        user.save()


class SignInForm(allauth_forms.LoginForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password"].help_text = ""
