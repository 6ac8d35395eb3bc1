"""Printing the recovery sheet, and typing part of it back."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from cases.access import ADMINISTRATOR
from cases.models import Office
from office.backup import age, choices, recovery_sheet
from office.backup.recovery_sheet import Key
from portal.shared.actions import Page, act, show
from portal.shared.forms import fields
from portal.shared.forms.base import Form
from portal.shared.passwords import PasswordForm, was_led_to_the_sheet_from
from portal.shared.rules import by, staff_view

_FIRST = (
    "A backup holds every private record, so Stormdesk encrypts it. The recovery sheet has the key, which you need "
    "if this computer is ever lost. Print it and type a few letters back, and encryption starts."
)
_AGAIN = (
    "If the sheet is lost, print it again. If someone who should not has seen it, make a new key. The new sheet opens "
    "the earlier backups too."
)


class SheetForm(PasswordForm):
    new_key = fields.check("Make a new key")

    def __init__(self, request: HttpRequest, *, has_key: bool) -> None:
        super().__init__(request)
        if not has_key:
            del self.fields["new_key"]
            if was_led_to_the_sheet_from(request):  # They typed it a moment ago.
                self.fields.pop("password", None)


@staff_view(ADMINISTRATOR)
@never_cache
def sheet(request: HttpRequest) -> HttpResponse:
    has_key = bool(choices.load().key)
    form = SheetForm(request, has_key=has_key)
    if form.is_sent():
        drawn = recovery_sheet.draw(new_key=form.cleaned_data.get("new_key", False), **by(request))
        return render(request, "backup/sheet.html", {"sheet": drawn, "key_start": age.KEY_START})
    title = "Print the recovery sheet" if has_key else "Protect your backups"
    page = Page(title, "Show the recovery sheet", "", _AGAIN if has_key else _FIRST, template="backup/to_sheet.html")
    page.context.update(later=_onward(request), has_key=has_key)
    return show(request, page, form)


class BoxesForm(Form):
    def __init__(self, request: HttpRequest, key: Key, *, offer_kept: bool) -> None:
        super().__init__(request)
        attrs = {"autocomplete": "off", "autocapitalize": "characters", "spellcheck": "false", "class": "narrow"}
        for number in key.asked:
            self.fields[f"box_{number}"] = fields.Text(f"Box {number}", attrs=attrs)
        if offer_kept:
            hint = "They will then need this sheet too."
            self.fields["encrypt_kept"] = fields.check("Also encrypt the backups already kept", hint, initial=True)


@staff_view(ADMINISTRATOR)
def type_back(request: HttpRequest) -> HttpResponse:
    """The key is not on this page, so the answer has to come from the paper."""
    chosen = choices.load()
    if not (key := recovery_sheet.key_labeled(request.GET.get("sheet", ""), chosen)):
        return redirect("recovery_sheet")
    is_new = key.text != chosen.key

    def check(data: dict[str, Any]) -> str:
        typed = {number: data[f"box_{number}"] for number in key.asked}
        recovery_sheet.type_back(key.label, typed, encrypt_kept=data.get("encrypt_kept", False), **by(request))
        return _onward(request)

    done = "Backups are encrypted from now on." if is_new else "That is the right sheet."
    page = Page(
        "Check the recovery sheet",
        "Start encrypting" if is_new else "Check it",
        "",
        f"Type these two boxes from your printed sheet {key.label}.",
        f"{done} Lock the sheet away, apart from this computer and the backups.",
        template="backup/type_back.html",
    )
    form = BoxesForm(request, key, offer_kept=is_new and Office.load().backed_up_at is not None)
    return act(request, page, form, check)


def _onward(request: HttpRequest) -> str:
    return was_led_to_the_sheet_from(request) or reverse("backups")
