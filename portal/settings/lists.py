"""Lists that the office keeps: outside contacts, and standard comments and conditions."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from cases.models import Contact
from office.settings import configuration, lists
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.base import Confirm, Form
from portal.shared.forms.merging import edits
from portal.shared.parameters import own_path
from portal.shared.rules import staff_view, user_of
from reviews.models import StandardText


class ContactForm(Form):
    kind = fields.one_of("Kind", Contact.Kind.choices)
    name = fields.Text("Name")
    address = fields.Address(required=False)
    email = fields.email(
        "Email", "With one, its copies go by email. Without, they go to the print tray.", required=False
    )

    def clean(self) -> None:
        if self.cleaned_data.get("email") == "" and self.cleaned_data.get("address") == "":
            self.add_error("address", "Enter a mailing address or an email address.")


class StandardTextForm(Form):
    use = fields.one_of("Use", StandardText.Use.choices)
    title = fields.Text("Short name", limit=100)
    text = fields.LongText("Text")
    section = fields.Text("Section", limit=40, required=False)


@dataclass(frozen=True)
class KeptList:
    name: str  # Of its URL and its template.
    noun: str
    model: type[Contact] | type[StandardText]
    form: type[Form]


CONTACTS = KeptList("contacts", "contact", Contact, ContactForm)
LIBRARY = KeptList("library", "standard text", StandardText, StandardTextForm)


@staff_view(configuration.LIST_KEEPERS)
def show_list(request: HttpRequest, kept: KeptList) -> HttpResponse:
    return render(request, f"settings/{kept.name}.html", {"entries": kept.model.objects.all()})


@edits
@staff_view(configuration.LIST_KEEPERS)
def edit(request: HttpRequest, kept: KeptList, pk: int | None = None) -> HttpResponse:
    entry: Any = get_object_or_404(kept.model, pk=pk) if pk is not None else kept.model()
    form = kept.form(
        request, initial={name: getattr(entry, name) or request.GET.get(name) for name in kept.form.base_fields}
    )
    back = own_path(request.GET.get("next", ""), reverse(f"settings_{kept.name}"))

    def save(data: dict[str, Any]) -> None:
        for name, value in data.items():
            setattr(entry, name, value)
        lists.keep(entry, actor=user_of(request))

    return act(request, Page(f"{'Edit' if pk else 'Add'} a {kept.noun}", "Save", back, done="Saved."), form, save)


@staff_view(configuration.LIST_KEEPERS)
def remove(request: HttpRequest, kept: KeptList, pk: int) -> HttpResponse:
    entry: Any = get_object_or_404(kept.model, pk=pk)
    back, intro = reverse(f"settings_{kept.name}"), "Letters already written do not change."
    page = Page(f"Remove this {kept.noun}?", "Remove it", back, intro, "Removed.", grave=True)
    return act(request, page, Confirm(request), lambda data: lists.discard(entry, actor=user_of(request)))
