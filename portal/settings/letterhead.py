"""The logo, and who signs which letters."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from accounts.refusals import Refused
from cases import clock
from cases.access import ADMINISTRATOR
from cases.letters.layout import lay_out
from cases.letters.wording import Text
from cases.models.office import Signatory
from office.settings import stationery
from portal.settings.wording import by_room
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.base import Confirm, Form, folded, side_by_side
from portal.shared.forms.merging import edits
from portal.shared.rules import staff_view, user_of

LOGO_LIMIT_MB = 10


class LogoForm(Form):
    logo = forms.FileField(
        label="Picture",
        help_text="PNG, JPEG, GIF or WebP. It prints about an inch wide.",
        required=False,
        widget=forms.FileInput({"accept": "image/png,image/jpeg,image/gif,image/webp"}),
    )


@staff_view(ADMINISTRATOR)
def logo(request: HttpRequest) -> HttpResponse:
    def save(data: dict[str, Any]) -> str:
        if not (file := request.FILES.get("logo")):
            raise Refused("Choose a picture.", field="logo")
        if (file.size or 0) > LOGO_LIMIT_MB * 1024 * 1024:
            raise Refused(f"{file.name} is larger than the limit of {LOGO_LIMIT_MB} MB for a logo.", field="logo")
        stationery.set_logo(file, actor=user_of(request))
        return request.path

    form = LogoForm(request)
    form.expected.add("logo")
    context = {"letter": lay_out(Text("", "Your letterhead", []), case=None, dated=clock.today())}
    intro, template = "It goes on letters and forms from now on.", "settings/logo.html"
    page = Page("Logo", "Use this logo", reverse("settings"), intro, "Saved.", template=template, context=context)
    return act(request, page, form, save)


@staff_view(ADMINISTRATOR)
def remove_logo(request: HttpRequest) -> HttpResponse:
    page = Page("Take the logo off the letterhead?", "Remove the logo", reverse("settings_logo"), done="Removed.")
    return act(request, page, Confirm(request), lambda data: stationery.remove_logo(actor=user_of(request)))


@staff_view(ADMINISTRATOR)
def signers(request: HttpRequest) -> HttpResponse:
    rows = [(signer, stationery.letters_of(signer)) for signer in Signatory.objects.all()]
    return render(request, "settings/signers.html", {"rows": rows})


class SignerForm(Form):
    name = fields.Text("Name", limit=100)
    title = fields.Text("Title", limit=100, required=False)

    def __init__(self, request: HttpRequest, signer: Signatory) -> None:
        super().__init__(request, initial={"name": signer.name, "title": signer.title})
        taken = {
            kind: f" (now {other.name})" for other in Signatory.objects.exclude(pk=signer.pk) for kind in other.kinds
        }
        self.layout, self.rooms = [side_by_side("name", "title")], []
        for room, entries in by_room().items():
            letters = [entry for entry in entries if not (entry.is_email or entry.is_piece)]
            if letters and letters[0].room != "office":  # Nobody signs its case files or reports.
                name, choices = letters[0].room, [(each.kind, each.name + taken.get(each.kind, "")) for each in letters]
                self.fields[name] = fields.any_of("Letters that they sign", choices, required=False)
                self.initial[name] = signer.kinds
                self.layout = [*self.layout, folded(room, name)]
                self.rooms.append(name)


@edits
@staff_view(ADMINISTRATOR)
def edit_signer(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    signer = Signatory() if pk is None else get_object_or_404(Signatory, pk=pk)
    form = SignerForm(request, signer)

    def save(data: dict[str, Any]) -> None:
        kinds = [kind for room in form.rooms for kind in data[room]]
        stationery.keep_signer(signer, name=data["name"], title=data["title"], kinds=kinds, actor=user_of(request))

    intro = "Check the letters that this person signs. The default signer signs the rest."
    return act(
        request, Page(signer.name or "Add a signer", "Save", reverse("settings_signers"), intro, "Saved."), form, save
    )


@staff_view(ADMINISTRATOR)
def remove_signer(request: HttpRequest, pk: int) -> HttpResponse:
    signer, intro = get_object_or_404(Signatory, pk=pk), "The default signer will sign their letters from now on."
    page = Page(f"Remove {signer.name}?", "Remove", reverse("settings_signers"), intro, "Removed.", grave=True)
    return act(request, page, Confirm(request), lambda data: stationery.remove_signer(signer, actor=user_of(request)))


@staff_view(ADMINISTRATOR)
def default_signer(request: HttpRequest, pk: int) -> HttpResponse:
    signer, intro = (
        get_object_or_404(Signatory, pk=pk),
        "They will sign every letter that is not given to someone else.",
    )
    page = Page(f"Make {signer.name} the default?", "Make the default", reverse("settings_signers"), intro, "Saved.")
    return act(request, page, Confirm(request), lambda data: stationery.make_default(signer, actor=user_of(request)))
