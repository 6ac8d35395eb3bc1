"""An application's own pages: its record, its versions, its checklist and its approved plans."""

from typing import Any

from django.db.models import Prefetch, prefetch_related_objects
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from cases import clock
from cases.access import ANYONE_ON_CASE
from office.plans import approved_set
from portal.applications.clock_picture import draw_clock
from portal.applications.drafts import task_list
from portal.applications.review_page import review_page
from portal.applications.working import Working
from portal.shared.actions import Page, act
from portal.shared.cards import cards_for
from portal.shared.downloads import send_handout, send_result
from portal.shared.forms import fields
from portal.shared.forms.base import Form
from portal.shared.forms.merging import edits
from portal.shared.rules import about, by, can_of
from reviews import versions
from reviews.assessment import Assessment, assess
from reviews.letters import handouts
from reviews.letters.receipts import signature_line
from reviews.models import Application, CommentRound, Decision, Submission
from reviews.services import checklist as checklists


def _filed_context(application: Application, submission: Submission) -> dict[str, Any]:
    versions_filed = application.submissions.defer("stored_answers", "summary", "findings")
    prefetch_related_objects([application], Prefetch("submissions", versions_filed))
    first = application.submissions.all()[0]
    prefetch_related_objects([first], "signed_forms")
    return {
        "case": application.case,
        "application": application,
        "submission": submission,
        "documents": [
            (versions.kind_label(kind), files) for kind, files in versions.documents_by_kind(submission).items()
        ],
        "signature": signature_line(first),
        "first": first,
    }


def _outcome_letter(application: Application, decisions: list[Decision]) -> int | None:
    """A decision written outside the portal has no letter here."""
    return next((each.letter_id for each in reversed(decisions) if each.effective_on), application.lapse_letter_id)


@about(Application, ANYONE_ON_CASE)
def application(request: HttpRequest, application: Application) -> HttpResponse:
    if application.state == Application.State.DRAFT:
        return task_list(request, application)
    if not application.submission_id:
        return redirect("my_cases")
    staff = can_of(request).staff
    laid_out = cards_for(request, application.case, staff)
    prefetch_related_objects([application], "periods", "requests", "decisions")
    asked = [
        each for each in application.requests.all() if application.is_open and each.told_on and not each.answered_on
    ]
    context = {
        **_filed_context(application, application.filed),
        "found": assess(application),
        "card": laid_out.of(application),
        "headline": laid_out.headline,
        "alerts": laid_out.alerts_on(application),
        "answer_wanted": any(not each.agency for each in asked),
        "outcome_letter": _outcome_letter(application, list(application.decisions.all())),
        "clock": draw_clock(application, clock.today()),
        "approved_version": approved_set.approved_version(application),
    }
    if staff:
        return review_page(
            request, application, {**context, "agency_requests": [each for each in asked if each.agency]}
        )
    rounds = CommentRound.objects.filter(comment__application=application, letter__sent_on__isnull=False)
    rounds = rounds.select_related("comment__document", "letter").defer("letter__html", "letter__content")
    context["rounds"] = rounds.order_by("comment__number", "pk")
    return render(request, "applications/application.html", context)


@about(Application, ANYONE_ON_CASE)
def version(request: HttpRequest, application: Application, version: int) -> HttpResponse:
    submission = get_object_or_404(application.submissions.all(), version=version)
    context = _filed_context(application, submission)
    if earlier := application.submissions.filter(version=version - 1).first():
        context["changed_answers"] = versions.changed_answers(earlier, submission)
        context["changed_documents"] = versions.changed_documents(earlier, submission)
    return render(request, "applications/version.html", context)


@about(Application, ANYONE_ON_CASE)
def approved_plans(request: HttpRequest, application: Application) -> HttpResponseBase:
    if not approved_set.approved_version(application):
        raise Http404
    return send_result(request, approved_set.ApprovedSet(application.pk))


def _assessed(request: HttpRequest, application: Application) -> Assessment:
    return assess(application) if application.submission_id else Working(request, application).found


def _sheets(application: Application) -> dict[str, str]:
    return dict(application.marks.values_list("section", "sheet"))


@edits
@about(Application, ANYONE_ON_CASE)
def checklist(request: HttpRequest, application: Application) -> HttpResponse:
    """The applicant's view: the items, and a place to say where each one is. It never shows the reviewer's marks."""
    found, sheets = _assessed(request, application), _sheets(application)
    form, groups, sections = Form(request, case=application.case), [], {}
    for group in found.checklist:
        for item in group.items:
            name = "sheet_" + "".join(char if char.isalnum() else "_" for char in item.section)
            form.fields[name] = fields.Text(
                f"Sheet for {item.section}", limit=checklists.LONGEST_SHEET_NOTE, required=False
            )
            form.initial[name], sections[item.section] = sheets.get(item.section, ""), name
        groups.append((group, [(item, form[sections[item.section]]) for item in group.items]))
    editable = can_of(request).file and (application.is_open or application.state == Application.State.DRAFT)
    page = Page(
        "Checklist for this project",
        "Save sheet numbers",
        application.get_absolute_url(),
        done="Sheet numbers saved.",
        template="applications/checklist.html",
        context={
            "application": application,
            "groups": groups,
            "editable": editable,
            "pdf": reverse("checklist_pdf", args=[application.pk]),
        },
    )

    def save(data: dict[str, Any]) -> None:
        changed = {section: data[name] for section, name in sections.items() if data[name] != sheets.get(section, "")}
        checklists.note_sheets(application, changed, **by(request))

    return act(request, page, form, save)


@about(Application, ANYONE_ON_CASE)
def checklist_pdf(request: HttpRequest, application: Application) -> FileResponse:
    text = handouts.checklist(_assessed(request, application), _sheets(application))
    return send_handout(text, case=application.case, dated=clock.today())
