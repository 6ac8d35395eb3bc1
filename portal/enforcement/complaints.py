"""What staff do with a complaint."""

from io import BytesIO
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from cases import clock, photos
from cases.access import FIELD, STAFF, can_open_document
from cases.models import Case, Document
from enforcement.models import Complaint, Violation
from enforcement.models.violation import OPEN
from enforcement.services import complaints, sites
from portal.enforcement.questions import WhichCaseForm
from portal.enforcement.reporting import ComplaintForm
from portal.shared.actions import Page, act
from portal.shared.downloads import send_file
from portal.shared.forms import fields
from portal.shared.forms.attachments import Attachments
from portal.shared.forms.base import Form, ReasonForm
from portal.shared.rules import about, by, signed_in, staff_view, user_of


def _find(request: HttpRequest, pk: int) -> Complaint:
    """To deal with it."""
    user = user_of(request)
    found = get_object_or_404(complaints.listed_for(user), pk=pk)
    if not (found.case or complaints.may_sort(user, found)):
        raise PermissionDenied("You have a case of your own, so a colleague deals with new complaints.")
    return found


@staff_view(STAFF)
def complaint(request: HttpRequest, pk: int) -> HttpResponse:
    user = user_of(request)
    found = get_object_or_404(complaints.listed_for(user), pk=pk)
    context = {
        "complaint": found,
        "may_read": complaints.visible_to(user).filter(pk=pk).exists(),
        "may_act": user.holds(*FIELD.staff) if found.case else complaints.may_sort(user, found),
        "open_violations": _could_join(found),
    }
    return render(request, "enforcement/complaint.html", context)


def _could_join(complaint: Complaint) -> list[Violation]:
    if not complaint.case or complaint.added_to_id or complaint.violations.exists():
        return []
    return list(complaint.case.violations.filter(state__in=OPEN))


@staff_view(FIELD)
def add_to_violation(request: HttpRequest, pk: int) -> HttpResponse:
    found = _find(request, pk)
    violations = {str(each.pk): each for each in _could_join(found)}
    form = Form(request, initial={"violation": next(iter(violations)) if len(violations) == 1 else None})
    choices = [(key, f"{each.number}: {each.title}") for key, each in violations.items()]
    form.fields["violation"] = fields.one_of("Which violation is it about?", choices)
    page = Page(
        "Add the complaint to a violation",
        "Add it",
        found.get_absolute_url(),
        "Only staff will see it there.",
        "Complaint added.",
        too_late="" if violations else "There is no open violation to add it to.",
    )
    return act(request, page, form, lambda data: complaints.add_to(found, violations[data["violation"]], **by(request)))


@signed_in
def photo(request: HttpRequest, pk: int) -> FileResponse:
    """A reduced copy that any browser can show, of a photo from an inspection, a violation or a complaint."""
    found, user = get_object_or_404(Document, pk=pk), user_of(request)
    allowed = can_open_document(user, found) or complaints.visible_to(user).filter(photos=found).exists()
    if not (allowed and photos.is_photo(found)):
        raise Http404
    jpeg = photos.reduced(found, photos.THUMBNAIL if "small" in request.GET else photos.LARGE)
    return send_file(BytesIO(jpeg), f"Photo {found.pk}.jpg", shown_as="image/jpeg")


class TakenForm(ComplaintForm):
    subject = fields.one_of("What did they see?", Complaint.Subject.choices)
    description = fields.LongText("What they said", required=False)
    reporter = fields.Text("Their name", required=False)
    contact = fields.Text("Their phone or email", required=False)
    on = fields.Day("Date received", initial=clock.today)
    photos = Attachments("Photos", required=False)
    layout = [*ComplaintForm.layout, "on", "photos"]


@staff_view(FIELD)
def take(request: HttpRequest) -> HttpResponse:
    def save(data: dict[str, Any]) -> str:
        for each in data["photos"]:
            photos.check(each)
        return complaints.take(**data, **by(request)).get_absolute_url()

    intro = "For one that came by phone, by letter or at the counter. Only staff can see it."
    page = Page("Record a complaint", "Record the complaint", reverse("enforcement"), intro, "Complaint recorded.")
    return act(request, page, TakenForm(request), save)


@staff_view(FIELD)
def link(request: HttpRequest, pk: int) -> HttpResponse:
    found, form = _find(request, pk), WhichCaseForm(request)
    intro = f"It is about: {found.place}. Nobody on the case will see the complaint or who made it."
    page = Page("Link the complaint to a case", "Link it", found.get_absolute_url(), intro, "Complaint linked.")
    return act(request, page, form, lambda data: complaints.link(found, data["case"], **by(request)))


class SiteForm(Form):
    title = fields.Text("Name for the case", "Such as “Grading on Mill Road”.", limit=120)
    address = fields.Text("Address of the site", "The site's owner will see this.")
    tax_keys = fields.TaxKeys("Tax keys", rows=2, required=False)
    owner_name = fields.Text("Landowner", "You can add this later.", required=False)
    owner_address = fields.Address("Landowner's last known address", required=False)
    owner_phone = fields.phone("Landowner's phone", required=False)


@staff_view(FIELD)
def open_case(request: HttpRequest, pk: int) -> HttpResponse:
    found = _find(request, pk)
    intro = f"The complaint says: “{found.place}”. Type nothing that points to who reported it."
    page = Page("Open a case for this site", "Open the case", found.get_absolute_url(), intro, "Case opened.")
    form = SiteForm(request)

    def open_it(data: dict[str, Any]) -> None:
        complaints.open_case(found, sites.Site(**data), confirmed=form.confirmed, **by(request))

    return act(request, page, form, open_it)


@staff_view(FIELD)
def open_site(request: HttpRequest) -> HttpResponse:
    form = SiteForm(request)

    def open_it(data: dict[str, Any]) -> str:
        case = sites.open_case(sites.Site(**data), confirmed=form.confirmed, **by(request))
        return reverse("open_violation", args=[case.number])

    intro = "For work that you found yourself, on a site with no case. Next you describe the violation."
    page = Page("Open a case for a site", "Open the case", reverse("enforcement"), intro, "Case opened.")
    return act(request, page, form, open_it)


@staff_view(FIELD)
def dismiss(request: HttpRequest, pk: int) -> HttpResponse:
    found = _find(request, pk)
    page = Page("Dismiss the complaint", "Dismiss it", found.get_absolute_url(), "It stays on file.", "Dismissed.")
    return act(request, page, ReasonForm(request), lambda data: complaints.dismiss(found, **data, **by(request)))


class LandownerForm(Form):
    owner_name = fields.Text("Landowner")
    owner_address = fields.Address("Last known address")
    owner_phone = fields.phone(required=False)
    tax_keys = fields.TaxKeys("Tax keys to add", rows=2, required=False)


@about(Case, FIELD)
def name_landowner(request: HttpRequest, case: Case) -> HttpResponse:
    back = reverse("case_enforcement", args=[case.number])
    page = Page("Name the landowner", "Save", back, "Notices go to this address.", "Landowner named.")
    form = LandownerForm(request, case=case)
    return act(request, page, form, lambda data: sites.name_landowner(case, **data, **by(request)))
