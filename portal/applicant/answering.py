"""Answering a request, sending changes, and withdrawing. Staff use the same pages for what comes on paper."""

import re
from typing import Any

from crispy_forms.layout import HTML, Fieldset
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from cases import clock
from cases.access import APPLICANT_OR_DESK
from portal.actions import Page, act, autosaved, refusal_of
from portal.applicant.working import Working
from portal.forms import fields
from portal.forms.answers import AnswersForm
from portal.forms.attachments import Attachments
from portal.forms.base import Confirm, Form
from portal.forms.merging import edits
from portal.rescue import is_background
from portal.rules import about, by, can_of
from reviews.models import Application, CommentRound
from reviews.services import drafts, filing, requests
from reviews.services.acting import require_open

_STEP = "answer"
_HOW_TO_REPLACE = "<p>Checked files stay in the application. To replace one, uncheck it and attach the new one.</p>"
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
            field = fields.LongText(f"{comment.number}. {comment.text}", hint, rows=2, required=not on_paper)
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
        self.layout = [
            *layout,
            Fieldset("Documents", HTML(_HOW_TO_REPLACE), *slots),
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
            drafts.save_step(application, _STEP, changes=changes, typed=form.typed_so_far(), **by(request))
            form.saved(_answer_form(request, Working(request, application), on_paper=on_paper))
        if is_background(request):
            return autosaved(form)

    def send(data: dict[str, Any]) -> None:
        requests.answer(
            application,
            replies=form.replies(),
            note=data["note"],
            on=data.get("on"),
            confirmed=form.confirmed,
            **by(request),
        )

    what = "answer" if asked else "changes"
    page = Page(
        f"Record the applicant's {what}" if on_paper else "Answer our request" if asked else "Send changes",
        f"Record the {what}" if on_paper else f"Send my {what}",
        application.case.get_absolute_url() if not on_paper else application.get_absolute_url(),
        "A new review period starts once every open request is answered."
        if asked
        else "Nobody has asked for these, so they do not move the due date.",
        done=f"The {what} {'has' if asked else 'have'} been received.",
        template="applicant/answer.html",
        context={"application": application, "asked": asked, "working": working},
    )
    return act(request, page, form, send)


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
        page = Page(
            "Withdraw this application?",
            "Withdraw the application",
            back,
            intro,
            "Withdrawn.",
            preview=not online,
            grave=True,
            too_late=refusal_of(require_open, application),
        )
        form = (WithdrawForm if online else WithdrawOnPaperForm)(request, case=case)

    def withdraw_it(data: dict[str, Any]) -> str:
        filing.withdraw(application, **data, **by(request))
        return case.get_absolute_url() if case.opened_on else reverse("my_cases")

    return act(request, page, form, withdraw_it)
