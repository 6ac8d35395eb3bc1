"""An application's design summary, for the engineer and for staff."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.refusals import Refused
from cases import clock
from cases.access import ANYONE_ON_CASE, APPLICANT, APPLICANT_OR_DESK, DESK
from cases.law import law
from ordinance.review import Kind
from portal.design.entry import Workbook, topic_page
from portal.design.public import tried_in
from portal.design.results import shown_summary
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.base import Confirm, Form
from portal.shared.forms.merging import edits
from portal.shared.rules import about, by, can_of, user_of
from reviews.design import reading, record
from reviews.letters.design import source_of, was_sent
from reviews.models import Application
from reviews.services import design


def summary_url(application: Application, *, draft: bool = False) -> str:
    if application.kind not in record.KINDS_WITH_A_DESIGN:
        raise Http404
    return reverse("design", args=[application.pk]) + ("?show=draft" if draft else "")


def _takes_changes(application: Application) -> bool:
    return application.is_open or application.state == Application.State.DRAFT


@about(Application, ANYONE_ON_CASE)
def overview(request: HttpRequest, application: Application) -> HttpResponse:
    url, can, case = summary_url(application), can_of(request), application.case
    editable = can.file and _takes_changes(application)
    draft, filed = design.draft_of(application, user_of(request)) if editable else None, record.filed(application)
    # Staff rule on what is filed, so that comes first for them. The engineer is working on the draft.
    wanted = request.GET.get("show", "draft" if can.party else "filed")
    shown = None if draft and wanted == "draft" else filed
    if shown:
        found = reading.Reading(shown.summary, {})
        lines = record.marked(shown)
        if not can.staff:
            sent = was_sent(shown)
            lines = [record.Line(line.check, None, line.accepted_because if sent else "") for line in lines]
    else:
        found = reading.read(draft.typed if draft else {})
        lines = [record.Line(check) for check in record.checked(found.summary, case)]
    stricter, undecided = case.stricter_values.last(), application.is_open and not application.unsent_decision()
    fresh = editable and not filed and found.summary.is_empty and not found.problems
    context = {
        **shown_summary(found, lines),
        "case": case,
        "application": application,
        "frame": "reviews/review_base.html" if can.staff else "design/applicant_base.html",
        "topics_url": url if editable else "",
        "draft": draft,
        "filed": filed,
        "shown": shown,
        "source": filed and source_of(filed),
        "stricter": stricter,
        "stricter_values": record.described(stricter),
        "may_set_limits": can.review and undecided,
        "may_mark": can.review and undecided and shown,
        "may_ask_exemption": can.party and application.kind != Kind.TECHNICAL_EXEMPTION and (not draft or not shown),
        "earlier": fresh and record.earlier_on_case(application),
        "tried": fresh and not reading.read(tried_in(request)).summary.is_empty,
    }
    return render(request, "design/summary.html", context)


@edits
@about(Application, APPLICANT_OR_DESK)
def topic(request: HttpRequest, application: Application, key: str) -> HttpResponse:
    url = summary_url(application)
    if not _takes_changes(application) and request.method != "POST":
        return redirect(url)
    book = Workbook(
        design.typed_so_far(application, user_of(request)),
        lambda typed: design.save(application, typed, **by(request)),
        url,
        summary_url(application, draft=True),
        application.case,
    )
    return topic_page(request, book, key)


@about(Application, APPLICANT_OR_DESK)
@require_POST
def copy_in(request: HttpRequest, application: Application) -> HttpResponse:
    if not reading.read(design.typed_so_far(application, user_of(request))).summary.is_empty:
        raise Refused("This application already has figures, and copying would replace them.")
    earlier = record.earlier_on_case(application) if "earlier" in request.POST else None
    design.save(application, reading.as_typed(earlier.summary) if earlier else tried_in(request), **by(request))
    return redirect(summary_url(application, draft=True))


@about(Application, APPLICANT_OR_DESK)
def discard(request: HttpRequest, application: Application) -> HttpResponse:
    intro = "Anything already filed stays as it is."
    page = Page("Discard these figures?", "Discard them", summary_url(application), intro, "Discarded.", grave=True)
    return act(
        request, page, Confirm(request, case=application.case), lambda data: design.discard(application, **by(request))
    )


class ReceivedForm(Form):
    on = fields.Day("Date the office received these figures", initial=clock.today)


@about(Application, DESK)
def put_on_record(request: HttpRequest, application: Application) -> HttpResponse:
    intro = "The applicant will see it, marked as entered by the office. The review clock does not change."
    page = Page("Record the design summary", "Record it", summary_url(application), intro, "Design summary recorded.")
    form = ReceivedForm(request, case=application.case)
    return act(
        request,
        page,
        form,
        lambda data: design.record_for_applicant(application, **data, confirmed=form.confirmed, **by(request)),
    )


@about(Application, APPLICANT)
def exemption(request: HttpRequest, application: Application) -> HttpResponse:
    intro = (
        "It is an application of its own, for a site that cannot meet a stormwater standard "
        f"({law().cite('technical_exemption')}). Your draft will list the standards that the design misses and "
        "carry this summary. An exempt site may owe a contribution."
    )
    return act(
        request,
        Page("Ask for a technical exemption", "Start the application", summary_url(application), intro),
        Confirm(request, case=application.case),
        lambda data: design.ask_for_exemption(application, **by(request)).get_absolute_url(),
    )
