"""The housekeeping of a review: its reviewer, waivers, meeting and hours."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse

from accounts.models import Role
from cases import clock, parsing
from cases.access import DESK, REVIEWER, STAFF, staff_on
from cases.formatting import dollars, long_date
from cases.law import law
from ordinance.submittals import WAIVABLE
from portal.shared.actions import Page, act, refusal_of
from portal.shared.forms import fields
from portal.shared.forms.base import Form
from portal.shared.forms.merging import edits
from portal.shared.rules import about, by
from reviews.assessment import assess
from reviews.models import Application
from reviews.services import fees, housekeeping
from reviews.services.guards import require_open, require_undecided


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
