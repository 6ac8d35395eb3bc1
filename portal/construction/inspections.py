"""The inspection log: making an entry, reading it, and printing the whole."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone

from accounts.refusals import Refused
from cases import clock, outbox, photos
from cases.access import ANYONE_ON_CASE, FIELD
from cases.law import law, local
from cases.models import Case, Document
from cases.models.letters import ON_PAPER
from office.jobs.long_pdfs import InspectionLog
from permits.construction.record import site_of
from permits.construction.schedule import miss_of
from permits.construction.shortfalls import miss_text, owed_key, owed_text
from permits.letters.construction import findings_table, inspection_facts
from permits.models.construction import Inspection, LogPlace
from permits.services.construction import log
from permits.services.construction.guards import HOLDER_OR_FIELD
from portal.construction.field_log import for_a_copy
from portal.construction.inspection_form import InspectionForm
from portal.construction.site import site_url
from portal.shared import unsent_forms
from portal.shared.actions import Page, act, show
from portal.shared.downloads import send_result
from portal.shared.forms import fields
from portal.shared.forms.base import HOLDER_READS, Form, ReasonForm, only_when, side_by_side
from portal.shared.forms.merging import edits
from portal.shared.lists.paging import page_among
from portal.shared.parameters import whole_number
from portal.shared.rules import about, by, user_of


@about(Case, HOLDER_OR_FIELD)
def log_inspection(request: HttpRequest, case: Case) -> HttpResponse:
    return _inspect(request, case, by_village=False)


@about(Case, FIELD)
def village_inspection(request: HttpRequest, case: Case) -> HttpResponse:
    return _inspect(request, case, by_village=True)


def _inspect(request: HttpRequest, case: Case, *, by_village: bool) -> HttpResponse:
    """Not through `act`: the service itself knows an entry that it has seen, and a script sends most of them."""
    if request.method == "POST" and unsent_forms.is_background(request) and (answer := _not_yet(request)):
        return JsonResponse(answer)
    site = site_of(case, clock.now())
    form = InspectionForm(request, site, by_village=by_village)
    if form.is_sent():
        try:
            inspection = log.log_inspection(case, form.entry(), by_village=by_village, **by(request))
        except Refused as refusal:
            form.refuse(refusal)
        else:
            _report(request, inspection)
            address = inspection.get_absolute_url()
            return JsonResponse({"saved": address}) if unsent_forms.is_background(request) else redirect(address)
    if request.method == "POST" and unsent_forms.is_background(request):
        problems = [{"text": text} for text in form.non_field_errors()]
        problems += [{"id": each.auto_id, "label": each.label, "text": text} for each in form for text in each.errors]
        return JsonResponse({"problems": problems})
    context = {
        "by_village": by_village,
        "site": site,
        "shown_at": int(site.now.timestamp() * 1000),
        "zone": timezone.get_current_timezone_name(),
        "real_time": int(timezone.now().timestamp() * 1000),
        "most_photos": log.MOST_PHOTOS,
        "photo_limit": photos.LIMIT_MB,
        **for_a_copy(request),
    }
    title, button = (local("Village inspection"), "Send the report") if by_village else ("Log an inspection", "Log it")
    return show(
        request, Page(title, button, site_url(case), template="construction/inspect.html", context=context), form
    )


def _not_yet(request: HttpRequest) -> dict[str, Any] | None:
    """An entry may wait on a phone while someone else signs in, or until its uploads have been cleared away."""
    user = user_of(request)
    if request.POST.get("written_by", str(user.pk)) != str(user.pk):
        return {"error": "Someone else is signed in on this device. It goes when its writer signs in again."}
    named = {each for each in request.POST.getlist("photos") if whole_number(each) is not None}
    kept = Document.objects.filter(pk__in=named, uploaded_by=user).values_list("pk", flat=True)
    if lost := named - set(map(str, kept)):
        return {"lost": sorted(lost), "error": "Its photos must be sent again."}
    return None


def _report(request: HttpRequest, inspection: Inspection) -> None:
    if not inspection.report:
        messages.success(request, "The inspection is in the log.")
    elif inspection.report.addressed.state in ON_PAPER:
        phone = " The time for repairs starts when it is sent." if inspection.needs_repairs else ""
        messages.warning(request, f"The report is waiting in the print tray.{phone}")
    else:
        messages.success(request, outbox.how_it_goes("The report", "the permit holder"))


@about(Inspection, ANYONE_ON_CASE)
def inspection(request: HttpRequest, entry: Inspection) -> HttpResponse:
    context = {
        "case": entry.case,
        "entry": entry,
        "facts": inspection_facts(entry),
        "findings": findings_table(entry)[1:],
        "repairs": entry.repairs.prefetch_related("photos"),
        "site": site_of(entry.case, clock.now()),
    }
    return render(request, "construction/inspection.html", context)


@about(Case, ANYONE_ON_CASE)
def whole_log(request: HttpRequest, case: Case) -> HttpResponse:
    entries = case.site_inspections.select_related("strike").reverse()
    paged = page_among(request, entries)
    site = site_of(case, clock.now())
    misses = [(miss_text(site, each), miss_of(each) in site.excuses) for each in reversed(site.not_made)]
    return render(request, "construction/log.html", {"case": case, "paged": paged, "site": site, "misses": misses})


class ExportForm(Form):
    first = fields.Day("From", "Leave empty for the start.", required=False)
    last = fields.Day("Through", "Leave empty for today.", required=False)
    with_photos = fields.check("Include the photos", initial=True)
    layout = [side_by_side("first", "last"), "with_photos"]

    def clean(self) -> None:
        first, last = self.cleaned_data.get("first"), self.cleaned_data.get("last")
        if first and last and last < first:
            self.add_error("last", "The period cannot end before it starts.")


@about(Case, ANYONE_ON_CASE)
def export_log(request: HttpRequest, case: Case) -> HttpResponseBase:
    form = ExportForm(request, case=case)
    if form.is_sent():
        try:
            first, last = (str(form.cleaned_data[end] or "") for end in ("first", "last"))
            (work := InspectionLog(case.pk, first, last, form.cleaned_data["with_photos"])).photos()
            return send_result(request, work)
        except Refused as refusal:
            form.refuse(refusal)
    return show(request, Page("The inspection log as a PDF", "Make the PDF", site_url(case)), form)


@about(Inspection, FIELD)
def strike(request: HttpRequest, entry: Inspection) -> HttpResponse:
    return redirect(reverse("correct", args=["inspection", entry.pk]) + "?mistake")


@about(Case, FIELD)
def excuse(request: HttpRequest, case: Case) -> HttpResponse:
    site = site_of(case, clock.now())
    missed = {owed_key(site, each): each for each in reversed(site.missed)}
    form = Form(request, case=case)
    choices = [(key, owed_text(owed).removesuffix(",")) for key, owed in missed.items()]
    form.fields["misses"] = fields.any_of("Which inspections?", choices)
    form.fields["reason"] = fields.LongText("Reason", HOLDER_READS, rows=3)

    def excuse_them(data: dict[str, Any]) -> None:
        chosen = [miss_of(missed[key]) for key in data["misses"]]
        log.excuse(case, chosen, reason=data["reason"], **by(request))

    intro = "For one seen in another log, or a rain that passed this site by. The log will mark it as excused."
    nothing = "" if missed else "No inspection is missed on this site."
    page = Page("Excuse missed inspections", "Excuse them", site_url(case), intro, "Excused.", too_late=nothing)
    return act(request, page, form, excuse_them)


@about(Case, FIELD)
def require_log(request: HttpRequest, case: Case) -> HttpResponse:
    intro = (
        f"A site owes a log if it disturbs {law().figures['log_area'].spoken} or more, or its plans include a "
        f"permanent stormwater practice ({law().cite('log_area')}). Use this if the application did not show that."
    )
    page = Page("Require an inspection log", "Require it", site_url(case), intro, "Required.", preview=True)
    form = ReasonForm(request, HOLDER_READS, case=case)
    return act(request, page, form, lambda data: log.require_log(case, **data, **by(request)))


class PlaceForm(Form):
    place = fields.one_of("The log is kept", LogPlace.Place.choices)
    address = fields.WebAddress("Web address", limit=500, required=False)
    directions = fields.LongText(
        "How the office gets to it",
        "Where it is on the site, or any access code. Everyone on this case can read this.",
        rows=2,
        required=False,
    )
    layout = ["place", only_when("place", ["online"], "address"), only_when("place", ["site", "online"], "directions")]


@edits
@about(Case, HOLDER_OR_FIELD)
def log_place(request: HttpRequest, case: Case) -> HttpResponse:
    kept = case.log_places.last()
    initial: dict[str, Any] = {name: getattr(kept, name) for name in PlaceForm.base_fields} if kept else {}
    form = PlaceForm(request, case=case, initial=initial)
    form.expected.add("address")
    intro = f"The office must be able to see it until the permit is terminated ({law().cite('log_place')})."
    page = Page("Where is the inspection log?", "Save", site_url(case), intro, "Saved.")
    return act(request, page, form, lambda data: log.say_where_log_is(case, **data, **by(request)))
