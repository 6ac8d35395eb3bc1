"""A person's own two-factor pages, and the second step of signing in."""

from base64 import b64encode
from textwrap import wrap
from typing import Any

from allauth.account.stages import LoginStageController
from allauth.mfa.adapter import get_adapter
from allauth.mfa.stages import AuthenticateStage
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from accounts import encryption, rate_limits
from accounts.refusals import Refused
from cases.formatting import count
from office.accounts import two_factor
from portal.shared import throttle
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.base import Confirm, Form
from portal.shared.parameters import own_path
from portal.shared.passwords import PasswordForm
from portal.shared.rules import by, public, signed_in, user_of

_NEW_KEY = "new_two_factor_key"
_AFTER_CODES = "after_recovery_codes"  # Where to go next. The codes can be seen only while this is in the session.
_DIGITS = {"inputmode": "numeric", "autocomplete": "one-time-code", "class": "narrow"}


class SetUpForm(PasswordForm):
    code = fields.Text("Code from the app", "Six digits.", attrs=_DIGITS)
    field_order = ["code", "password"]


class CodeForm(Form):
    code = fields.Text("Code", attrs={**_DIGITS, "autofocus": "autofocus"})


@public
@never_cache
def enter_code(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        return redirect("home")
    if not (stage := LoginStageController.enter(request, AuthenticateStage.key)):
        if request.method == "POST":
            messages.info(request, "That took too long. Please sign in again.")
        return redirect("account_login")
    if "cancel" in request.POST:
        return stage.abort()
    user, form = stage.login.user, CodeForm(request)
    if form.is_sent():
        try:
            throttle.spend(request, *(guess := two_factor.code_guess(user)))
            recovered = two_factor.use_code(user, form.cleaned_data["code"])
        except Refused as refusal:
            form.refuse(refusal)
        else:
            rate_limits.give_back(*guess)
            if recovered:
                left = count(len(two_factor.unused_recovery_codes(user)), "recovery code")
                advice = "If your phone is lost, open “Two-factor sign-in” at the foot of this page."
                messages.warning(request, f"You have {left} left. {advice}")
            return stage.exit()
    return render(request, "accounts/enter_code.html", {"form": form, "email": user.email})


@signed_in
def overview(request: HttpRequest) -> HttpResponse:
    return render(
        request, "accounts/two_factor.html", {"left": len(two_factor.unused_recovery_codes(user_of(request)))}
    )


@signed_in
@never_cache
def set_up(request: HttpRequest) -> HttpResponse:
    user, adapter = user_of(request), get_adapter()
    key = encryption.decrypt(request.session.setdefault(_NEW_KEY, encryption.encrypt(two_factor.new_key())))

    def turn_on(data: dict[str, Any]) -> str:
        two_factor.turn_on(key, code=data["code"], **by(request))
        update_session_auth_hash(request, user)
        del request.session[_NEW_KEY]
        return _to_codes(request)

    link = adapter.build_totp_url(user, key)
    picture = b64encode(adapter.build_totp_svg(link).encode()).decode()
    page = Page(
        "Move to a new phone" if user.has_two_factor else "Set up two-factor sign-in",
        "Use this phone" if user.has_two_factor else "Turn it on",
        "" if user.owes_two_factor else reverse("two_factor"),
        done="Two-factor sign-in is on.",
        template="accounts/two_factor_set_up.html",
        context={"key": " ".join(wrap(key, 4)), "link": link, "picture": picture},
    )
    return act(request, page, SetUpForm(request), turn_on)


@signed_in
@never_cache
def recovery_codes(request: HttpRequest) -> HttpResponse:
    if _AFTER_CODES not in request.session:
        return redirect("two_factor")
    codes = [f"{code[:4]} {code[4:]}" for code in two_factor.unused_recovery_codes(user_of(request))]
    template = "accounts/recovery_codes.html"
    page = Page("Keep these recovery codes", "I have kept them", "", template=template, context={"codes": codes})
    return act(request, page, Confirm(request), lambda data: request.session.pop(_AFTER_CODES))


@signed_in
def new_recovery_codes(request: HttpRequest) -> HttpResponse:
    def renew(data: dict[str, Any]) -> str:
        two_factor.renew_recovery_codes(actor=user_of(request))
        return _to_codes(request)

    page = Page("Get new recovery codes", "Get new codes", reverse("two_factor"), "Your old codes stop working.")
    return act(request, page, PasswordForm(request), renew)


@signed_in
def turn_off(request: HttpRequest) -> HttpResponse:
    def switch(data: dict[str, Any]) -> None:
        two_factor.turn_off(**by(request))
        update_session_auth_hash(request, user_of(request))

    intro = "Your password alone will then open your account."
    page = Page("Turn off two-factor sign-in?", "Turn it off", reverse("two_factor"), intro, "Turned off.", grave=True)
    return act(request, page, PasswordForm(request), switch)


def _to_codes(request: HttpRequest) -> str:
    wanted = request.GET.get("next", "")
    request.session[_AFTER_CODES] = own_path(wanted if len(wanted) <= 300 else "", reverse("two_factor"))
    return reverse("recovery_codes")
