"""Reporting a problem, with no account."""

from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from accounts import rate_limits
from accounts.refusals import Refused
from cases import clock, files, photos, quotas
from cases.models import Document
from enforcement.models import Complaint
from enforcement.services import complaints
from portal.shared import throttle
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.base import Form, side_by_side
from portal.shared.rules import public

MOST_PHOTOS = 6
_SALT = "complaint photo"


class ComplaintForm(Form):
    subject = fields.one_of("What did you see?", Complaint.Subject.choices)
    place = fields.Text("Where is it?", "An address, or the nearest roads.")
    description = fields.LongText("Tell us more", "What is happening, and since when?", limit=4000, required=False)
    reporter = fields.Text("Your name", required=False, attrs={"autocomplete": "name"})
    contact = fields.Text("Your phone or email", "In case we have a question.", required=False)
    layout = ["subject", "place", "description", side_by_side("reporter", "contact")]


@public
def report(request: HttpRequest) -> HttpResponse:
    form = ComplaintForm(request)
    kept = _kept_photos(request)
    if request.method == "POST":
        form.is_valid()
        for problem in _receive_photos(request, kept):
            form.add_error(None, problem)

    def take(data: dict[str, str]) -> None:
        _spend(request, rate_limits.REPORTS, rate_limits.REPORTS_IN_ALL)
        complaint = complaints.take(
            subject=data["subject"],
            place=data["place"],
            description=data["description"],
            reporter=data["reporter"],
            contact=data["contact"],
            photos=kept,
            actor=None,
            now=clock.now(),
        )
        request.session["complaint"] = complaint.number

    context = {"kept": [(photo, signing.dumps(photo.pk, salt=_SALT)) for photo in kept], "most": MOST_PHOTOS}
    template = "enforcement/report.html"
    page = Page("Report a problem", "Send the report", reverse("report_sent"), template=template, context=context)
    return act(request, page, form, take)


@public
def sent(request: HttpRequest) -> HttpResponse:
    if not (number := request.session.get("complaint")):
        return redirect("report")
    return render(request, "enforcement/report_sent.html", {"number": number})


def _kept_photos(request: HttpRequest) -> list[Document]:
    """Those that arrived with an earlier try. A visitor has no account, so the form carries signed ids."""
    ids = []
    for token in request.POST.getlist("kept")[:MOST_PHOTOS]:
        try:
            ids.append(signing.loads(token, salt=_SALT))
        except signing.BadSignature:
            continue
    return list(Document.objects.filter(pk__in=ids, case=None))


def _receive_photos(request: HttpRequest, kept: list[Document]) -> list[str]:
    """Adds this try's photos to `kept`, and returns why any were refused."""
    problems: list[str] = []
    for picked in request.FILES.getlist("photos"):
        try:
            if len(kept) >= MOST_PHOTOS:
                return [*problems, f"A report can have up to {MOST_PHOTOS} photos. The first ones are listed below."]
            if (picked.size or 0) > photos.LIMIT_MB * 1024 * 1024:
                raise Refused(f"{picked.name} is larger than the limit of {photos.LIMIT_MB} MB for a photo.")
            _spend(request, rate_limits.REPORT_PHOTOS, rate_limits.REPORT_PHOTOS_IN_ALL)
            size = quotas.megabytes(picked.size or 0)
            _spend(request, rate_limits.REPORT_MEGABYTES, rate_limits.REPORT_MEGABYTES_IN_ALL, size)
            photo = files.store(picked, name=picked.name or "", by=None, now=clock.now())
            photos.check(photo)
        except Refused as refusal:
            problems.append(refusal.message)
        else:
            if photo.sha256 not in {each.sha256 for each in kept}:
                kept.append(photo)
    return list(dict.fromkeys(problems))


def _spend(request: HttpRequest, from_address: rate_limits.Limit, in_all: rate_limits.Limit, amount: int = 1) -> None:
    """The second limit holds however many addresses a sender has."""
    throttle.spend(request, (from_address, throttle.address_of(request)), (in_all, ""), amount=amount)
