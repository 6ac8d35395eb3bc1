"""The page that every action shares: a form, a preview of any letter, one service call, and a word on the outcome."""

import hashlib
import json
import secrets
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from django.contrib import messages
from django.db import transaction
from django.db.models import Max
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.text import Truncator

from accounts.refusals import Refused
from cases import outbox
from cases.access import STAFF
from cases.formatting import listed
from cases.models import Delivery, Letter
from cases.models.letters import ON_PAPER
from office.exports.snapshot import SECRET_LETTERS
from portal.models import SentForm
from portal.shared.forms.base import Form
from portal.shared.parameters import whole_number
from portal.shared.rules import user_of
from portal.shared.unsent_forms import typed_in

# Takes the form's cleaned data. If it returns a string, that is the page to go to next.
Service = Callable[[dict[str, Any]], object]
Record = TypeVar("Record")
_CONTROLS = ("once", "previewed", "go-back")


@dataclass(frozen=True)
class Page:
    title: str
    button: str
    back: str
    intro: str = ""
    done: str = ""
    preview: bool = False
    grave: bool = False
    too_late: str = ""  # Why it would be refused, said before anyone fills in the form.
    template: str = "shared/action.html"
    context: dict[str, Any] = field(default_factory=dict)
    watch: Callable[[], list[str]] | None = None  # Sentences about the record. The preview shows how they change.


@dataclass(frozen=True)
class Preview:
    letter: Letter
    deliveries: list[Delivery]


def act(request: HttpRequest, page: Page, form: Form, service: Service) -> HttpResponse:
    if form.is_sent() and "go-back" not in request.POST:
        try:
            return _attempt(request, page, form, service)
        except Refused as refusal:
            form.refuse(refusal)
            if form.non_field_errors():  # Any clash has now been told, so the page may move on to the new version.
                return show(request, page, form)
    return show(request, _as_first_shown(page, form), form)


def _as_first_shown(page: Page, form: Form) -> Page:
    """A page that comes back for a typing slip still stands for the version that its user first saw."""
    if "hidden" not in page.context:
        return page
    hidden = {name: form.data.get(name, value) for name, value in page.context["hidden"].items()}
    return replace(page, context={**page.context, "hidden": hidden})


def show(request: HttpRequest, page: Page, form: Form) -> HttpResponse:
    return render(request, page.template, {"page": page, "form": form, "case": form.case, **page.context})


def refusal_of(guard: Callable[[Record], None], record: Record) -> str:
    """What a service's guard would say now, for `Page.too_late`."""
    try:
        guard(record)
    except Refused as refusal:
        return refusal.message
    return ""


def shown_number(request: HttpRequest, name: str) -> int | None:
    """The version or revision that the page showed, which it sends back in a hidden field."""
    return whole_number(request.POST.get(name, ""), digits=9)


def _fingerprint(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


def _attempt(request: HttpRequest, page: Page, form: Form, service: Service) -> HttpResponse:
    """A preview is the real thing, rolled back. It is sent only if it comes out the same the second time."""
    with transaction.atomic():
        sent, first_time = SentForm.objects.get_or_create(fingerprint=_key_of(request), defaults={"led_to": page.back})
        if not first_time:
            return redirect(sent.led_to)
        letters = Letter.objects.filter(case=form.case) if form.case else Letter.objects.none()
        before = letters.aggregate(last=Max("pk"))["last"] or 0
        was = Counter(page.watch() if page.watch else ())
        result = service(dict(form.cleaned_data))
        now = Counter(page.watch() if page.watch else ())
        effects = {"gained": list(now - was), "lost": list(was - now)}
        made = [Preview(letter, list(letter.deliveries.all())) for letter in letters.filter(pk__gt=before)]
        # An access code is drawn afresh each time, so a previewed one would be false and would never match.
        shown = [each for each in made if each.letter.kind not in SECRET_LETTERS]
        digest = _fingerprint([each.letter.content for each in shown], effects)
        previewing = page.preview and (shown or page.watch) and request.POST.get("previewed") != digest
        if previewing:
            transaction.set_rollback(True)
        else:
            form.saved()
            if isinstance(result, str):
                sent.led_to = result
                sent.save()
    if previewing:
        carried = [
            (name, value) for name, values in typed_in(form.data).items() if name not in _CONTROLS for value in values
        ]
        context = {"page": page, "case": form.case, "previews": shown, "digest": digest, "carried": carried}
        return render(request, "shared/preview.html", {**context, **effects, "changed": "previewed" in request.POST})
    _report(request, page, made)
    tell_of_merge(request, form)
    return redirect(sent.led_to)


def tell_of_merge(request: HttpRequest, form: Form) -> None:
    if form.caught_up:
        labels = listed(f"“{Truncator(label).chars(50)}”" for label in form.caught_up)
        messages.info(request, f"Changes made to {labels} while you had the page open were kept.")


def autosaved(form: Form) -> JsonResponse:
    """The answer to a page's script once all that does not clash is saved."""
    if not form.clashes:
        return JsonResponse({"saved": True})
    labels = listed(f"“{Truncator(each.label).chars(50)}”" for each in form.clashes.values())
    error = f"Someone else has changed {labels}. Press the button to see both answers and choose."
    return JsonResponse({"error": error, "clash": True}, status=409)


def _key_of(request: HttpRequest) -> str:
    files = [(file.name, file.size) for _, picked in request.FILES.lists() for file in picked]
    once = request.POST.get("once") or secrets.token_hex()
    return _fingerprint(once, request.user.pk, request.path, typed_in(request.POST), files)


def already_led_to(request: HttpRequest) -> str | None:
    """Where this very form led, if it has been acted on before."""
    if request.method != "POST" or not request.POST.get("once"):
        return None
    return SentForm.objects.filter(fingerprint=_key_of(request)).values_list("led_to", flat=True).first()


def _report(request: HttpRequest, page: Page, made: list[Preview]) -> None:
    staff = made and STAFF.allows(user_of(request), made[0].letter.case)
    in_tray = [each.letter for each in made if staff and any(row.state in ON_PAPER for row in each.deliveries)]
    if any(letter.stops_clock and letter.addressed.state in ON_PAPER for letter in in_tray):
        messages.warning(request, "The letter is in the print tray. It counts only once it is recorded as sent.")
        return
    emailing = any(row.state == Delivery.State.EMAILING for each in made for row in each.deliveries)
    if staff and emailing and not in_tray and outbox.is_held_up():
        text = "Recorded. The letter has not gone, because email is held up. Within an hour it is in the print tray."
        messages.warning(request, text)
        return
    if text := f"{page.done}{' A letter is waiting in the print tray.' if in_tray else ''}".strip():
        messages.success(request, text)
