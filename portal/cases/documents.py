"""A case's files."""

from typing import Any

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from cases import files, own_time
from cases.access import ANYONE_ON_CASE, can_open_document
from cases.models import Audience, Case, Document
from cases.services import notes
from portal.shared.actions import Page, act
from portal.shared.downloads import send_file
from portal.shared.forms import fields
from portal.shared.forms.attachments import Attachments
from portal.shared.forms.base import Form
from portal.shared.rules import about, by, can_of, signed_in, user_of
from reviews.models.application import OPEN
from reviews.services.staff_notices import responsible_for


@about(Case, ANYONE_ON_CASE)
def documents(request: HttpRequest, case: Case) -> HttpResponse:
    visible = case.documents.filter(audience__in=can_of(request).audiences).select_related("uploaded_by")
    if can_of(request).party:
        visible = visible.exclude(pk__in=own_time.others_documents(case.pk))
    return render(request, "cases/documents.html", {"case": case, "documents": visible.reverse()})


class UploadForm(Form):
    documents = Attachments("Files")
    label = fields.Text("What is it?", "Like “Photos of the ditch” or “County driveway permit”.", limit=200)


class StaffUploadForm(UploadForm):
    audience = fields.one_of(
        "Who may see it?",
        [(each.value, str(each.label)) for each in (Audience.STAFF, Audience.EVERYONE)],
        initial=Audience.STAFF,
    )


@about(Case, ANYONE_ON_CASE)
def upload(request: HttpRequest, case: Case) -> HttpResponse:
    staff, under_review = can_of(request).staff, list(case.applications.filter(state__in=OPEN))
    back = reverse("case_documents", args=[case.number])
    context = {"under_review": under_review}
    page = Page("Upload a document", "Upload", back, done="Uploaded.", template="cases/upload.html", context=context)

    def add(data: dict[str, Any]) -> None:
        notes.add_documents(
            case,
            documents=data["documents"],
            label=data["label"],
            private=data.get("audience") == Audience.STAFF,
            staff_to_tell=[user for each in under_review for user in responsible_for(each)],
            **by(request),
        )

    return act(request, page, (StaffUploadForm if staff else UploadForm)(request, case=case), add)


@signed_in
def document(request: HttpRequest, pk: int) -> FileResponse:
    found = get_object_or_404(Document, pk=pk)
    if not can_open_document(user_of(request), found):
        raise Http404
    return send_file(
        files.open_document(found), found.name, shown_as=found.shown_as, download="download" in request.GET
    )
