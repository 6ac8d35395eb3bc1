"""Pages that move a deadline or correct a lapse."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from cases import clock
from cases.access import DESK, STAFF
from cases.formatting import long_date
from office.settings.calendar import Move, pending_moves
from portal.reviews.review import page_for
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.attachments import Attachments
from portal.shared.forms.base import Form, only_when
from portal.shared.rules import about, by, staff_view, user_of
from reviews.models import Application
from reviews.services import late_records, recounts
from reviews.services.late_records import Notice


class ExtensionForm(Form):
    requested_on = fields.Day("Date the applicant asked for more time")
    authority = fields.Text("Review authority that decided")
    outcome = fields.one_of(
        "Its decision", [("extended", "It granted an extension"), ("disapproved", "It disapproved")]
    )
    until = fields.Day("Extended to", required=False)
    note = fields.LongText("Note", required=False, rows=2)
    documents = Attachments("The request or minutes", required=False)
    layout = ["requested_on", "authority", "outcome", only_when("outcome", ["extended"], "until"), "note", "documents"]

    def clean(self) -> None:
        data = self.cleaned_data
        if data.pop("outcome", None) == "disapproved":
            data["until"] = None
        elif "until" in data and not data["until"]:
            self.add_error("until", "Enter the new last day.")


@about(Application, DESK)
def extend(request: HttpRequest, application: Application) -> HttpResponse:
    intro = (
        "After our timely notice, the review authority may extend the period at the applicant's request, or disapprove."
    )
    page = page_for(application, "Record an extension", "Record it", intro, "Recorded.", preview=True)
    form = ExtensionForm(request, case=application.case)
    form.expected.add("until")
    return act(request, page, form, lambda data: recounts.record_extension(application, **data, **by(request)))


class TimelyNoticeForm(Form):
    sent_on = fields.Day("Date it was mailed or handed over")
    reason = fields.LongText("Why was it not recorded in time?", "The applicant can read this.", rows=2)
    documents = Attachments("The notice, or proof that it was sent")


def _ask_if_answered(form: Form, application: Application) -> None:
    """For a request that is recorded late. The service says whether it needs the answer."""
    if application.filed.version > 1:
        form.fields["answered"] = forms.TypedChoiceField(
            label="If it was a request: was the next version to come in the answer?",
            choices=[("yes", "Yes"), ("no", "No")],
            coerce=lambda choice: choice == "yes",
            empty_value=None,
            required=False,
            widget=forms.RadioSelect,
        )


@about(Application, DESK)
def record_timely_notice(request: HttpRequest, application: Application) -> HttpResponse:
    letters = {str(letter.pk): letter for letter in late_records.overtaken_letters(application)}
    choices = [(pk, f"The portal's letter of {long_date(each.dated)}: {each.title}") for pk, each in letters.items()]
    choices += [(notice.value, f"{notice.label}, written outside the portal") for notice in Notice]
    form = TimelyNoticeForm(request, case=application.case)
    form.fields = {"notice": fields.one_of("What went out?", choices), **form.fields}

    _ask_if_answered(form, application)

    def record(data: dict[str, Any]) -> None:
        chosen = data.pop("notice")
        late_records.record_timely_notice(
            application, notice=letters.get(chosen) or Notice(chosen), **data, **by(request)
        )

    intro = (
        f"Use this only if a notice really went out on paper by {long_date(application.clock.due_on)}. "
        "It undoes the lapse, voids any permit that came of it, and tells the applicant."
    )
    page = page_for(
        application,
        "Record a notice that went out in time",
        "Record the correction",
        intro,
        "Corrected.",
        preview=True,
        grave=True,
    )
    return act(request, page, form, record)


def _describe(move: Move) -> str:
    case, was_due = move.application.case, long_date(move.application.clock.due_on)
    passed = ", which has already passed" if move.lapses_at_once else ""
    return f"{case.number} {case.name}: from {was_due} to {long_date(move.due_on)}{passed}"


@staff_view(STAFF)
def calendar_moves(request: HttpRequest) -> HttpResponse:
    moves = {str(move.application.pk): move for move in pending_moves(clock.today(), user_of(request))}
    choices = [(pk, _describe(move)) for pk, move in moves.items()]
    form = Form(request, initial={"moves": [pk for pk, move in moves.items() if not move.lapses_at_once]})
    if moves:
        form.fields["moves"] = fields.any_of("Deadlines to move", choices)

    def apply(data: dict[str, Any]) -> None:
        for pk in data.get("moves", []):
            recounts.apply_calendar(moves[pk].application, confirmed=form.confirmed, **by(request))

    intro = (
        "These were counted on an earlier calendar, and keep their dates until you move them. Each applicant is told."
        if moves
        else "Every running deadline matches the office's calendar."
    )
    page = Page(
        "Deadlines and the calendar",
        "Move these deadlines" if moves else "",
        reverse("home"),
        intro,
        "Deadlines moved.",
    )
    return act(request, page, form, apply)


class LostNoticeForm(Form):
    notice = fields.one_of("What went out?", Notice.choices)
    sent_on = fields.Day("Date it was emailed, mailed or handed over")
    reason = fields.LongText("What did it say?", "The applicant can read this.", rows=3)
    documents = Attachments("A copy, if you have one", required=False)


@about(Application, DESK)
def lost_notice(request: HttpRequest, application: Application) -> HttpResponse:
    intro = (
        f"For a notice that went out after the backup was made, and by {long_date(application.clock.due_on)}. "
        "It counts from its own date, and is not sent again. After an approval, set the permit's terms on the case."
    )
    page = Page("Record what went out", "Record it", reverse("restored"), intro, "Recorded.")

    def record(data: dict[str, Any]) -> None:
        late_records.record_lost_notice(application, **{**data, "notice": Notice(data["notice"])}, **by(request))

    form = LostNoticeForm(request, case=application.case)
    _ask_if_answered(form, application)
    return act(request, page, form, record)
