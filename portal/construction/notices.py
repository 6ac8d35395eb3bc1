"""The holder's notices, and the office's oversight of the work."""

from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.refusals import Refused
from cases import clock
from cases.access import FIELD, REVIEWER
from cases.calendar import office_calendar
from cases.formatting import long_date
from cases.law import law
from office.standing.working_out import standing_of
from ordinance.site_duties import earliest_start
from permits.models import Permit
from permits.models.construction import SiteNotice
from permits.services.construction import notices, start
from permits.services.construction.guards import HOLDER_OR_FIELD
from portal.construction.site import site_url
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.attachments import Attachments
from portal.shared.forms.base import Form
from portal.shared.rules import about, by, can_of
from reviews.disturbance import disturbed_sq_ft

Kind = SiteNotice.Kind
_ON_RECORD = "The notice is on record."

# The page's title, its two questions, and what it says first.
_NOTICES = {
    Kind.FINISHED: (
        "A stormwater practice is finished",
        "Which pond, basin or other practice?",
        "Date it was finished",
        "Tell the office within {finished_notice} ({site_notices}).",
    ),
    Kind.POINT: (
        "A step is coming up",
        "Anything to add",
        "Date planned",
        "The office may come to see it ({site_notices}).",
    ),
    Kind.DRAIN_TILE: (
        "Drain tile was uncovered",
        "Where is it, what size, and is it broken or running?",
        "Date it was uncovered",
        "The office may require it to be restored, or connected to other drainage ({drain_tile_notice}).",
    ),
    Kind.STABILIZED: (
        "Ask for the stabilization check",
        "What is finished, and what covers the soil?",
        "Date the work was finished",
        "Inspections end once the office finds {stabilized_cover} perennial cover, or other surfacing. "
        "Leave the silt fence up until it approves ({removal_approval}).",
    ),
}


def _ask_when_told(request: HttpRequest, form: Form) -> None:
    if not can_of(request).party:
        form.fields["notified_on"] = fields.Day("Date the office was told", initial=clock.today)


class StartForm(Form):
    start_on = fields.Day("Date work starts")


@about(Permit, HOLDER_OR_FIELD)
def start_notice(request: HttpRequest, permit: Permit) -> HttpResponse:
    work, today = permit.stretches.last(), clock.today()
    if work and not start.can_move(work, today) and can_of(request).inspect and not work.resumed:
        return redirect("correct", "start", work.pk)
    earliest = earliest_start(today, office_calendar(today), law())
    form = StartForm(request, case=permit.case, initial={"start_on": work.start_on if work else earliest})
    if not work:
        _ask_when_told(request, form)
    notice = law().figures["start_notice"]
    intro = f"The office needs {notice} of notice ({notice.section}). With notice today, work may start on "
    intro += f"{long_date(earliest)}. Put in the erosion controls first."
    page = Page("Give notice of start", "Give notice", site_url(permit.case), intro, _ON_RECORD)
    if work:
        page = Page("Change the start date", "Change it", page.back, "Inspections are owed from this date.", "Changed.")

    def give(data: dict[str, Any]) -> None:
        item = standing_of(permit.case, clock.now()).item(permit)
        if data["start_on"] >= today and not item.may_work:
            raise Refused(f"No start can be announced now. {item.text}")
        area = disturbed_sq_ft(permit)
        start.give_start_notice(permit, **data, disturbed_sq_ft=area, confirmed=form.confirmed, **by(request))

    return act(request, page, form, give)


class FoundStartForm(Form):
    start_on = fields.Day("Date work began", "If nobody knows, the day that you found it.", initial=clock.today)
    note = fields.LongText("What you saw", "The permit holder can read this.", rows=3, required=False)


@about(Permit, FIELD)
def start_without_notice(request: HttpRequest, permit: Permit) -> HttpResponse:
    page = Page("Work began without notice", "Record it", site_url(permit.case), done="Recorded.")

    form = FoundStartForm(request, case=permit.case)

    def record(data: dict[str, Any]) -> None:
        start.record_start_without_notice(
            permit, **data, disturbed_sq_ft=disturbed_sq_ft(permit), confirmed=form.confirmed, **by(request)
        )

    return act(request, page, form, record)


@about(Permit, HOLDER_OR_FIELD)
def give_notice(request: HttpRequest, permit: Permit, kind: str) -> HttpResponse:
    if kind not in Kind.values:
        raise Http404
    title, what, when, intro = _NOTICES[Kind(kind)]
    form, planned = Form(request, case=permit.case, initial={"point": request.GET.get("point")}), kind == Kind.POINT
    if planned:
        points = {str(point.pk): point for point in permit.notice_points.all()}
        choices = [(pk, f"{point.step} ({notices.lead_time(point).lower()})") for pk, point in points.items()]
        form.fields["point"] = forms.TypedChoiceField(
            label="Which step?", choices=choices, coerce=points.__getitem__, widget=forms.RadioSelect
        )
    form.fields["what"] = fields.LongText(what, rows=2, required=not planned)
    form.fields["happens_on"] = fields.Day(when, initial=None if planned else clock.today)
    _ask_when_told(request, form)
    form.fields["documents"] = Attachments("Photos or documents", required=False)
    intro = intro.format_map({**law().sections, **law().figures})
    page = Page(
        title, "Tell the office" if can_of(request).party else "Record it", site_url(permit.case), intro, _ON_RECORD
    )
    return act(
        request,
        page,
        form,
        lambda data: notices.give_notice(permit, kind, **data, confirmed=form.confirmed, **by(request)),
    )


class AnswerForm(Form):
    answer = fields.LongText(
        "Your answer", "It goes out as a letter. Leave it empty to mark the notice as seen.", rows=3, required=False
    )


@about(SiteNotice, FIELD)
def answer_notice(request: HttpRequest, notice: SiteNotice) -> HttpResponse:
    intro = f"{long_date(notice.happens_on)}: {notice.what}"
    page = Page(
        notice.get_kind_display(),
        "Save",
        site_url(notice.case),
        intro,
        "Saved.",
        preview=True,
        context={"may_skip_preview": True},
    )
    form = AnswerForm(request, case=notice.case)
    return act(request, page, form, lambda data: notices.answer_notice(notice, **data, **by(request)))


class PointsForm(Form):
    steps = fields.Lines(
        "Steps that the office must hear of first", "One on each line, such as placing the clay liner."
    )
    working_days = forms.IntegerField(
        label="Working days of notice",
        initial=lambda: int(law().figures["start_notice"]),
        widget=forms.TextInput({"inputmode": "numeric", "class": "narrow"}),
    )


@about(Permit, FIELD)
def notice_points(request: HttpRequest, permit: Permit) -> HttpResponse:
    intro = f"So that the office can inspect practices as they go in ({law().cite('site_notices')})."
    page = Page("Require more notices", "Send the letter", site_url(permit.case), intro, "Added.", preview=True)
    form = PointsForm(request, case=permit.case)
    return act(request, page, form, lambda data: notices.add_notice_points(permit, **data, **by(request)))


class MeetingForm(Form):
    on = fields.Day("Date of the meeting", initial=clock.today)
    attendees = fields.Text("Who came", limit=1000)
    notes = fields.LongText("What was agreed", "The permit holder can read this.", required=False)
    documents = Attachments("Minutes or sign-in sheet", required=False)


@about(Permit, FIELD)
def meeting(request: HttpRequest, permit: Permit) -> HttpResponse:
    held = permit.case.holds.filter(blocks="issuance", lifted_on=None).exists()
    done = "Recorded. If the permit was held for this meeting, lift the hold on the overview." if held else "Recorded."
    page = Page("Record the preconstruction meeting", "Record it", site_url(permit.case), done=done)
    form = MeetingForm(request, case=permit.case)
    return act(request, page, form, lambda data: notices.record_meeting(permit, **data, **by(request)))


class WaiverForm(Form):
    reason = fields.LongText("Why the risk is limited and no oversight is needed", rows=3)
    part = fields.LongText(
        "Waived only for", "Leave this empty to waive the engineer entirely.", rows=2, required=False
    )


@about(Permit, REVIEWER)
def waive_engineer(request: HttpRequest, permit: Permit) -> HttpResponse:
    intro = f"The office may waive engineering oversight in whole or in part ({law().cite('project_engineer')})."
    page = Page("Waive the project engineer", "Send the waiver", site_url(permit.case), intro, "Waived.", preview=True)
    form = WaiverForm(request, case=permit.case)
    return act(request, page, form, lambda data: notices.waive_engineer(permit, **data, **by(request)))
