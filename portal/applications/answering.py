"""Answering a request, sending changes, and withdrawing. Staff use the same pages for what comes on paper."""

import re
from typing import Any

from crispy_forms.layout import HTML, Fieldset
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from cases import clock
from cases.access import APPLICANT_OR_DESK
from cases.formatting import long_date, sentence
from office.endings import withdrawal
from portal.applications.working import Working
from portal.shared.actions import Page, act, autosaved, refusal_of
from portal.shared.forms import fields
from portal.shared.forms.answers import AnswersForm
from portal.shared.forms.attachments import Attachments
from portal.shared.forms.base import Confirm, Form
from portal.shared.forms.merging import edits
from portal.shared.rules import about, by, can_of
from portal.shared.unsent_forms import is_background
from reviews.assessment import assess
from reviews.design.record import design_changed
from reviews.models import Application, Comment, CommentRound
from reviews.models.application import LAPSES
from reviews.services import drafts, pending_changes, requests
from reviews.services.guards import require_open
from reviews.steps import step_named

_STEP = "answer"
_HOW_TO_REPLACE = (
    "<p>A new file replaces the earlier ones of its kind. To replace only one of several, uncheck that one.</p>"
)
_REPLY = re.compile(r"reply_([1-9][0-9]{0,4})")


class AnswerForm(AnswersForm):
    note = fields.LongText("Anything else we should know", required=False, rows=3)

    def shape(self, working: Working, rounds: list[CommentRound], *, on_paper: bool) -> None:
        layout: list[Any] = []
        if on_paper:
            self.fields["on"] = fields.Day("Date the office received it", initial=clock.today())
            layout.append("on")
        self.numbers = [each.comment.number for each in rounds]
        for each in rounds:
            comment = each.comment
            hint = " ".join(filter(None, [each.follow_up and f"Still open: {each.follow_up}", comment.reference]))
            advice = comment.weight == Comment.Weight.RECOMMENDATION
            label = f"{comment.number}. {'Recommended: ' * advice}{comment.text}"
            field = fields.LongText(label, hint, rows=2, required=not (on_paper or advice))
            self.fields[f"reply_{comment.number}"] = field
        # Someone else may have answered first. What was typed for those items goes in with the note.
        for name in self.data:
            if name not in self.fields and (late := _REPLY.fullmatch(name)) and self.data.get(name, "").strip():
                self.numbers.append(int(late[1]))
                self.fields[name] = fields.LongText(f"Your reply to item {late[1]}", rows=2, required=False)
        if self.numbers:
            layout.append(
                Fieldset("Answer each item", *(f"reply_{number}" for number in self.numbers), css_class="replies")
            )
        slots = self.ask_documents(working.found.answers, working.found.submittals)
        for name in slots:
            self.fields[name].help_text = ""
        additions = self.ask_additions(working.found.answers, working.application.filed.answers.documents)
        self.layout = [
            *layout,
            Fieldset("Documents", HTML(_HOW_TO_REPLACE), *slots, *additions),
            "note",
        ]

    def replies(self) -> dict[int, str]:
        return {number: self.cleaned_data[f"reply_{number}"] for number in self.numbers if number}


def _answer_form(request: HttpRequest, working: Working, *, on_paper: bool) -> AnswerForm:
    typed = working.copy.typed.get(_STEP)
    form = AnswerForm(request, case=working.application.case, typed=typed)
    form.shape(working, requests.rounds_to_answer(working.application), on_paper=on_paper)
    if typed and request.method != "POST":  # The documents may have changed on their own page since.
        for name in form.document_slots:
            form.data.setlist(name, form.initial[name])
        form.data.setlist("additions", working.found.answers.additions)
    return form


@edits
@about(Application, APPLICANT_OR_DESK)
def answer(request: HttpRequest, application: Application) -> HttpResponse:
    if not application.submission_id or (not application.is_open and request.method != "POST"):
        return redirect(application)
    working, on_paper = Working(request, application), not can_of(request).party
    asked = list(application.open_requests().filter(agency=""))
    form = _answer_form(request, working, on_paper=on_paper)

    if request.method == "POST":
        form.is_valid()
        if application.is_open or is_background(request):  # An autosave must hear that it was refused.
            changes = form.changes(working.found.answers)
            typed = {name: raw for name, raw in form.typed_so_far().items() if name not in ("seen", "confirmed")}
            drafts.save_step(application, _STEP, changes=changes, typed=typed, **by(request))
            form.saved(_answer_form(request, Working(request, application), on_paper=on_paper))
        if is_background(request):
            return autosaved(form)

    def send(data: dict[str, Any]) -> None:
        requests.answer(
            application,
            replies=form.replies(),
            note=data["note"],
            on=data.get("on"),
            seen=request.POST.get("seen", ""),
            confirmed=form.confirmed,
            **by(request),
        )

    what, changes_so_far = "answer" if asked else "changes", pending_changes.changes_in(working.copy)
    context = {
        "application": application,
        "asked": asked,
        "working": working,
        "pending": changes_so_far,
        "new_length": working.found.review_length != assess(application).review_length and working.found.review_length,
        "new_design": not on_paper and design_changed(application),
        "hidden": {"seen": pending_changes.fingerprint(changes_so_far)},
    }
    page = Page(
        f"Record the applicant's {what}" if on_paper else "Answer our request" if asked else "Send changes",
        f"Record the {what}" if on_paper else f"Send my {what}",
        application.case.get_absolute_url() if not on_paper else application.get_absolute_url(),
        "A new review period starts once every open request is answered."
        if asked
        else "Nobody has asked for these, so they do not move the due date.",
        done=f"The {what} {'has' if asked else 'have'} been received.",
        template="applications/answer.html",
        context=context,
    )
    return act(request, page, form, send)


@about(Application, APPLICANT_OR_DESK)
def drop_change(request: HttpRequest, application: Application, key: str) -> HttpResponse:
    if not (step := step_named(key, application.kind)):
        raise Http404
    intro = f"“{step.title}” goes back to what was last filed."
    page = Page("Drop this change?", "Drop the change", reverse("answer", args=[application.pk]), intro, "Dropped.")
    form = Confirm(request, case=application.case)
    return act(request, page, form, lambda data: pending_changes.drop(application, step, **by(request)))


class WithdrawForm(Form):
    reason = fields.LongText("Reason", required=False, rows=2)


class WithdrawOnPaperForm(WithdrawForm):
    on = fields.Day("Date the applicant withdrew", initial=clock.today)
    documents = Attachments("Their letter", required=False)


@about(Application, APPLICANT_OR_DESK)
def withdraw(request: HttpRequest, application: Application) -> HttpResponse:
    case, back = application.case, application.get_absolute_url()
    if not application.submission_id:
        page = Page(
            "Discard this draft?",
            "Discard the draft",
            back,
            "Nothing has been sent to us.",
            "Draft discarded.",
            grave=True,
        )
        form: Form = Confirm(request, case=case)
    else:
        intro = "Review stops and nothing is approved. To go ahead later, a new application is needed."
        online = can_of(request).party
        kept = withdrawal.foresee(application, clock.now()).kept
        if stays := [sentence(each.text) for each in kept if each.kind.is_shared or not online]:
            intro = f"{intro} This stays open: {' '.join(stays)}"
        in_time_only = application.state in LAPSES and not online
        if in_time_only:
            intro = f"Use this only if they withdrew by {long_date(application.clock.due_on)}. It undoes the lapse."
        page = Page(
            "Withdraw this application?",
            "Withdraw the application",
            back,
            intro,
            "Withdrawn.",
            preview=not online,
            grave=True,
            too_late="" if in_time_only else refusal_of(require_open, application),
        )
        form = (WithdrawForm if online else WithdrawOnPaperForm)(request, case=case)

    def withdraw_it(data: dict[str, Any]) -> str:
        withdrawal.withdraw(application, **data, confirmed=form.confirmed, **by(request))
        return case.get_absolute_url() if case.opened_on else reverse("my_cases")

    return act(request, page, form, withdraw_it)
