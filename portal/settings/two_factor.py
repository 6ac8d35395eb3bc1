"""Requiring two-factor sign-in of staff, and helping someone who has lost their phone."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from accounts.models import Role, User
from cases.access import ADMINISTRATOR
from office.accounts import two_factor
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.base import Form
from portal.shared.forms.merging import edits
from portal.shared.rules import by, staff_view, user_of


class PolicyForm(Form):
    required = fields.check(
        "Require it of all staff",
        "Anyone without it is led through setting it up, and can do nothing else first. "
        "Their API tokens and calendar feed pause until then.",
    )


class ResetForm(Form):
    email = fields.email("Their email address")
    sure = fields.check("I have spoken with them in person, or called a number that I already had", required=True)


@edits
@staff_view(ADMINISTRATOR)
def policy(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    page = Page(
        "Two-factor sign-in",
        "Save" if user.has_two_factor else "",
        reverse("settings"),
        "Signing in takes a code from the person's phone as well, so a stolen password is not enough.",
        "Saved.",
        template="settings/two_factor.html",
        context={"members": User.objects.with_two_factor() & User.objects.holding(*Role)},
    )
    form = PolicyForm(request, initial={"required": user.office_requires_two_factor})
    form.fields["required"].widget.attrs["disabled"] = not user.has_two_factor
    return act(request, page, form, lambda data: two_factor.require_of_staff(data["required"], **by(request)))


@staff_view(ADMINISTRATOR)
def reset(request: HttpRequest) -> HttpResponse:
    def cut_off(data: dict[str, Any]) -> None:
        person = two_factor.reset(data["email"], **by(request))
        messages.success(request, f"{person} can now sign in with their password, and set up a new phone.")

    intro = (
        "For someone who has lost their phone and their recovery codes. It signs them out everywhere and ends any "
        "calendar link. Their password alone then opens their account, so be sure who is asking."
    )
    page = Page("Reset someone's two-factor sign-in", "Reset it", reverse("settings_two_factor"), intro, grave=True)
    return act(request, page, ResetForm(request, initial={"email": request.GET.get("email", "")}), cut_off)
