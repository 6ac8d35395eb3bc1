"""The review page, and the housekeeping actions on it."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.models import Role
from cases import clock, parsing
from cases.access import DESK, REVIEWER, STAFF, staff_on
from cases.formatting import dollars, long_date
from cases.law import law
from cases.services.fees.account import balance
from ordinance.review import Kind
from ordinance.screening import Reason
from ordinance.submittals import WAIVABLE
from portal.cases.header import parties_on
from portal.cases.timeline import entries_for
from portal.shared.actions import Page, act, refusal_of
from portal.shared.clock_picture import time_left
from portal.shared.forms import fields
from portal.shared.forms.base import Form
from portal.shared.forms.merging import edits
from portal.shared.rules import about, by
from reviews.assessment import Assessment, assess
from reviews.models import Application
from reviews.services import fees, filing, housekeeping
from reviews.services.guards import require_open, require_undecided
from reviews.services.recounts import can_extend

APPROVE_LABELS = {
    Kind.PRELIMINARY_LETTER: "Issue the review letter",
    Kind.CERTIFICATION: "Certify compliance",
    Kind.TRANSFER: "Verify the transfer",
}


def review_page(request: HttpRequest, application: Application, context: dict[str, Any]) -> HttpResponse:
    notes = application.case.events.filter(kind="note")
    found, running = context["found"], application.state == Application.State.IN_REVIEW
    period = application.clock
    context |= {
        "time_left": time_left(application, clock.today()) if running else None,
        "unsent": application.unsent_letters().only("case", "title"),
        "decision_unsent": application.unsent_decision(),
        "hours": application.review_time.filter(struck_on=None).select_related("reviewer"),
        "notes": entries_for(notes.reverse()),
        "answers": _worth_reading(application),
        "findings": _findings(found),
        "owing": balance(application.case),
        "approve_label": APPROVE_LABELS.get(application.legal_kind, "Approve"),
        "advised_by": running and filing.safer_due_date(application),
        "miscounted": running and application.has_legal_clock and int(found.review_length) != period.length,
        "earliest_meeting": housekeeping.earliest_meeting(application),
        "can_extend": can_extend(application),
    }
    return render(request, "reviews/review.html", context)


def _worth_reading(application: Application) -> list[tuple[str, list[list[str]]]]:
    """The answers, less those that are "No" and those that the case's header gives. The version's page has them all."""
    case = application.case
    people = {each.name for each in parties_on(case)} if application.has_legal_clock else set()
    groups = []
    for heading, rows in application.filed.summary:
        rows = [row for row in rows if row[1] not in ("No", case.title, case.address)]
        rows = [row for row in rows if row[1].partition("\n")[0] not in people]
        if rows and heading != "Documents":
            groups.append((heading, rows))
    return groups


def _findings(found: Assessment) -> list[tuple[Reason, list[str]]]:
    """One reason for each thing that is needed or excused, and the other sections that call for the same."""
    if found.area_unknown:
        return [(each, []) for each in found.reasons]
    findings = [each for each in found.screening.findings.values() if each.applies or each.exempt]
    lines = {each.reasons[0]: [other.section for other in each.reasons[1:]] for each in findings}
    notes = [each for each in found.screening.notes if each.section != found.review_length.section]  # The clock has it.
    return [*lines.items(), *((each, []) for each in notes)]


def page_for(
    application: Application,
    title: str,
    button: str,
    intro: str = "",
    done: str = "",
    *,
    guard: Callable[[Application], None] | None = None,
    **options: Any,
) -> Page:
    too_late = refusal_of(guard, application) if guard else ""
    return Page(title, button, application.get_absolute_url(), intro, done, too_late=too_late, **options)


@edits
@about(Application, STAFF)
def assign(request: HttpRequest, application: Application) -> HttpResponse:
    reviewers = staff_on(application.case, Role.REVIEWER)
    form = Form(request, case=application.case, initial={"to": application.assignee_id or request.user.pk})
    form.fields["to"] = forms.ModelChoiceField(
        reviewers, label="Reviewer", widget=forms.RadioSelect, required=False, blank=True, empty_label="Nobody"
    )
    form.expected.add("to")
    intro = "Reminders go to this person."
    page = page_for(application, "Assign the review", "Assign", intro, "Assigned.", guard=require_open)
    return act(request, page, form, lambda data: housekeeping.assign(application, **data, **by(request)))


class WaiverForm(Form):
    reason = fields.LongText("Why is it not needed, going by the site map?", rows=2)


@edits
@about(Application, REVIEWER)
def waive(request: HttpRequest, application: Application) -> HttpResponse:
    plans = [(each.kind, each.entry.title) for each in assess(application).submittals if each.kind in WAIVABLE]
    asked = application.waived or application.filed.answers.waiver_requests
    form = WaiverForm(request, case=application.case, initial={"plans": asked})
    form.fields = {"plans": fields.any_of("Plans to waive", plans, required=False), **form.fields}
    page = page_for(application, "Waive a preliminary plan", "Save", done="Waivers saved.", guard=require_undecided)
    return act(request, page, form, lambda data: housekeeping.waive(application, **data, **by(request)))


class MeetingForm(Form):
    on = fields.Day("Date of the meeting")


@edits
@about(Application, DESK)
def schedule_meeting(request: HttpRequest, application: Application) -> HttpResponse:
    earliest = housekeeping.earliest_meeting(application)
    intro = f"The earliest lawful date is {long_date(earliest)} ({law().cite('plat_meeting')})." if earliest else ""
    page = page_for(application, "Interdepartmental review meeting", "Set the date", intro, "Meeting date set.")
    form = MeetingForm(request, case=application.case, initial={"on": application.meeting_on or earliest})
    return act(request, page, form, lambda data: housekeeping.schedule_meeting(application, **data, **by(request)))


class TimeForm(Form):
    hours = fields.Number("Time spent", "Like 1.5.", suffix="hours", unit=parsing.HOURS)
    work = fields.Text("On what?", "The applicant sees this on the invoice.", limit=300)
    on = fields.Day("Date", initial=clock.today)


@about(Application, REVIEWER)
def log_time(request: HttpRequest, application: Application) -> HttpResponse:
    rate = fees.quote_for(application).per_hour_cents
    intro = (
        f"It is charged at {dollars(rate)} an hour." if rate else "No hourly fee applies here, so it is only logged."
    )
    page = page_for(application, "Log review time", "Log the time", intro, "Time logged.")
    form = TimeForm(request, case=application.case)
    return act(request, page, form, lambda data: fees.log_time(application, **data, **by(request)))
