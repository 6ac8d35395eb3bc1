"""Rewording letters and emails, beside a preview."""

from collections.abc import Mapping
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse

from cases import clock
from cases.access import ADMINISTRATOR
from cases.formatting import listed
from cases.law import law
from cases.letters.layout import Recipient, lay_out
from cases.letters.rewording import PLACEHOLDER, Entry, Part, catalog, in_force, stored
from cases.letters.wording import plain_text, sample
from cases.models.office import EditedWording
from office.settings import stationery
from portal.shared import unsent_forms
from portal.shared.actions import Page, act, show
from portal.shared.forms import fields
from portal.shared.forms.base import Confirm, Form
from portal.shared.forms.merging import edits
from portal.shared.rules import staff_view, user_of

_ROOMS = {
    "reviews": "Applications and decisions",
    "permits": "Permits, sites and assurances",
    "enforcement": "Enforcement and appeals",
    "cases": "Greetings, payments, invitations and messages",
    "office": "The office",
}
_READER = Recipient("Pat Example", ["Pat Example", "1 Example Street"])


def by_room() -> dict[str, list[Entry]]:
    rooms: dict[str, list[Entry]] = {}
    for entry in catalog().values():
        rooms.setdefault(_ROOMS[entry.room], []).append(entry)
    return {room: sorted(found, key=lambda entry: entry.name) for room, found in rooms.items()}


def _entry(kind: str) -> Entry:
    if kind not in catalog():
        raise Http404
    return catalog()[kind]


@staff_view(ADMINISTRATOR)
def index(request: HttpRequest) -> HttpResponse:
    edits = {row.kind: row.parts for row in EditedWording.objects.filter(kind__in=catalog())}
    outdated = [kind for kind, parts in edits.items() if catalog()[kind].usable(parts) != parts]
    return render(request, "settings/wording_list.html", {"rooms": by_room(), "edited": edits, "outdated": outdated})


def _hint(part: Part) -> str:
    kept = f"Must keep {listed(part.must_keep)}." if part.must_keep else ""
    return f"{'Prints only when it applies. ' if part.conditional else ''}{kept}".strip()


class WordingForm(Form):
    def __init__(self, request: HttpRequest, entry: Entry, edits: Mapping[str, str]) -> None:
        super().__init__(request, initial={part.key: edits.get(part.key, part.default) for part in entry.parts})
        self.entry = entry
        for part in entry.parts:
            rows = min(8, 2 + len(self.initial[part.key]) // 60)
            field: fields.Text = fields.LongText(part.label, _hint(part), rows=rows, required=False)
            if part.is_line:
                field = fields.Text(part.label, _hint(part), limit=fields.LONGEST_TEXT, required=False)
            field.widget.attrs["data-default"] = part.default
            self.fields[part.key] = field
        self.expected.update(self.fields)

    def clean(self) -> None:
        for part in self.entry.parts:
            text = self.cleaned_data.get(part.key, part.default)
            if text != part.default and (problem := self.entry.problem(part, text)):
                self.add_error(part.key, problem)


def _preview(entry: Entry, words: Mapping[str, str]) -> dict[str, Any]:
    """A part that cannot be used shows its default, as a real letter would."""
    today = clock.today()
    text = sample(entry, in_force(entry.kind, {**stored(), entry.kind: words}), today=today)
    if entry.is_email or entry.is_piece:
        return {"subject": text.title, "body": plain_text(text.blocks)}
    return {"letter": lay_out(text, case=None, dated=today, to=_READER)}


@edits
@staff_view(ADMINISTRATOR)
def edit(request: HttpRequest, kind: str) -> HttpResponse:
    entry = _entry(kind)
    edits = stationery.edits_of(entry)
    form = WordingForm(request, entry, edits)
    if request.method == "POST":
        form.is_valid()
    preview = _preview(entry, form.cleaned_data if request.method == "POST" else edits)
    if unsent_forms.is_background(request):
        problems = [f"{form.fields[key].label}. {errors[0]}" for key, errors in form.errors.items()]
        html = render_to_string("settings/wording_preview.html", {**preview, "problems": problems})
        return JsonResponse({"html": html})
    cited = dict.fromkeys(name for part in entry.parts for mark, name in PLACEHOLDER.findall(part.default) if mark)
    context = {
        "entry": entry,
        "edited": bool(edits),
        "outdated": entry.usable(edits) != edits,
        "citations": [(name, law().cite(name)) for name in cited],
        **preview,
    }
    intro = "Your words are used from now on. What has already been sent does not change."
    back, template = reverse("settings_wording"), "settings/wording.html"
    page = Page(entry.name, "Save", back, intro, "The wording is saved.", template=template, context=context)
    if "preview" in request.POST:
        return show(request, page, form)
    return act(request, page, form, lambda data: stationery.reword(entry, data, actor=user_of(request)))


@staff_view(ADMINISTRATOR)
def restore(request: HttpRequest, kind: str) -> HttpResponse:
    entry = _entry(kind)
    page = Page(
        f"Restore the default wording of “{entry.name}”?",
        "Restore the default",
        reverse("edit_wording", args=[kind]),
        "Your wording stays in the history of changes.",
        "The default is restored.",
    )
    return act(request, page, Confirm(request), lambda data: stationery.reword(entry, {}, actor=user_of(request)))
