"""The letters that stop the clock: requests, approvals and disapprovals. Each is previewed before it goes."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse

from accounts.refusals import Refused
from cases import clock
from cases.access import DESK, REVIEWER
from cases.letters.layout import Recipient
from cases.models import Contact, Letter
from office.endings import transfers
from ordinance.review import Kind
from portal.reviews.decision_forms import DecisionForm, ask_change_approval
from portal.reviews.review import page_for
from portal.shared.actions import Page, act, shown_number
from portal.shared.forms import fields
from portal.shared.forms.attachments import Attachments
from portal.shared.forms.base import Confirm, Form, folded
from portal.shared.forms.merging import edits
from portal.shared.rules import about, by
from portal.shared.transfers import with_what_passes
from reviews.assessment import assess
from reviews.models import Application, ChecklistMark, InformationRequest
from reviews.services import contributions, decisions, requests
from reviews.services.comments import LetterKind, going_in
from reviews.services.determinations import find_no_contribution
from reviews.services.guards import require_open, require_undecided
from reviews.services.notice_effects import application_of
from reviews.slips import asking_once
from reviews.unlikely_entries import about_approving


def _letter_page(application: Application, letter: LetterKind, title: str, button: str, intro: str, done: str) -> Page:
    context = {
        "application": application,
        "hidden": {"version": application.filed.version},
        "comments": going_in(letter, application),
        "not_met": application.marks.filter(mark=ChecklistMark.Mark.NOT_MET),
    }
    options = {"preview": True, "template": "reviews/letter_action.html", "context": context}
    return page_for(application, title, button, intro, done, guard=require_undecided, **options)


class RequestForm(Form):
    items = fields.Lines("What do you need?", "One item on each line. Each becomes a numbered comment.", required=False)
    remarks = fields.LongText("Remarks for the letter", required=False, rows=2)


@about(Application, REVIEWER)
def ask_applicant(request: HttpRequest, application: Application) -> HttpResponse:
    form = RequestForm(request, case=application.case)
    if not going_in("request", application).exists():
        form.expected.add("items")
    intro = "This stops the clock. A full new period starts when the answer comes."
    page = _letter_page(
        application, "request", "Ask for information", "Send the request", intro, "Request sent. The clock has stopped."
    )
    return act(request, page, form, lambda data: requests.ask_applicant(application, **data, **by(request)))


class AgencyForm(Form):
    name = fields.Text("Agency")
    email = fields.email("Its email address", "Without one, its copy goes to the print tray.", required=False)
    address = fields.Address("Its mailing address", required=False)
    question = fields.LongText("What do you need from it?")

    def clean(self) -> None:
        if self.cleaned_data.get("email") == "" and self.cleaned_data.get("address") == "":
            self.add_error("email", "Enter an email address or a mailing address.")


@about(Application, REVIEWER)
def ask_agency(request: HttpRequest, application: Application) -> HttpResponse:
    def ask(data: dict[str, Any]) -> None:
        question = data.pop("question")
        requests.ask_agency(application, agency=Recipient.of_contact(Contact(**data)), question=question, **by(request))

    intro = "One letter asks the agency and tells the applicant. It stops the clock until you record the answer."
    page = page_for(
        application,
        "Ask another agency",
        "Send the request",
        intro,
        "Request sent. The clock has stopped.",
        guard=require_undecided,
        preview=True,
    )
    return act(request, page, AgencyForm(request, case=application.case), ask)


class AgencyAnswerForm(Form):
    on = fields.Day("Date the answer came", initial=clock.today)
    note = fields.LongText("What it said", "The applicant can read this.", required=False, rows=3)
    documents = Attachments("The answer", required=False)


@about(InformationRequest, DESK)
def agency_answer(request: HttpRequest, asked: InformationRequest) -> HttpResponse:
    application = asked.application
    form = AgencyAnswerForm(request, case=application.case)
    page = page_for(
        application,
        f"Record the answer from {asked.agency}",
        "Record the answer",
        done="Answer recorded.",
        guard=require_open,
        preview=True,
    )
    return act(
        request,
        page,
        form,
        lambda data: requests.record_agency_answer(asked, **data, confirmed=form.confirmed, **by(request)),
    )


@edits
@about(Application, REVIEWER)
def approve(request: HttpRequest, application: Application) -> HttpResponse:
    form = DecisionForm(request, case=application.case)
    if application.legal_kind.changes_a_permit:
        ask_change_approval(form, application)
    else:
        form.ask_approval(assess(application))
    title = application.legal_kind.approve_label or "Approve the application"
    intro = (
        f"You are deciding on version {application.filed.version} of the application. The letter will list its files."
    )
    page = _letter_page(application, "approval", title, "Send the letter", intro, "The letter has been sent.")
    grant = decisions.approve
    if application.kind == Kind.TRANSFER:
        page, grant = with_what_passes(page, transfers.foresee_sale(application, clock.now())), transfers.verify
    doubts = about_approving(application)
    form.warning = " ".join(doubts)

    def decide(data: dict[str, Any]) -> None:
        with asking_once(doubts, confirmed=form.confirmed):
            grant(application, approval=form.approval(), version=shown_number(request, "version"), **by(request))

    return act(request, page, form, decide)


class DisapprovalForm(Form):
    reasons = fields.Lines("Reasons", "One on each line. Cite the section where you can.", required=False)


@about(Application, REVIEWER)
def disapprove(request: HttpRequest, application: Application) -> HttpResponse:
    form = DisapprovalForm(request, case=application.case)
    if not application.comments.filter(closed=False).exists():
        form.expected.add("reasons")
    if decisions.claims_site_conditions(application):
        hint = "If site conditions do make it impracticable, the exemption must be approved."
        form.fields["finding"] = fields.LongText("Why is the site conditions criterion not met?", hint)
    intro = "The ordinance requires written reasons. The applicant may revise and file again, or appeal."
    page = _letter_page(
        application,
        "disapproval",
        "Disapprove the application",
        "Send the disapproval",
        intro,
        "The disapproval has been sent.",
    )
    return act(
        request,
        page,
        form,
        lambda data: decisions.disapprove(application, **data, version=shown_number(request, "version"), **by(request)),
    )


@about(Letter, REVIEWER)
def take_back(request: HttpRequest, letter: Letter) -> HttpResponse:
    if not (application := application_of(letter)):
        raise Http404
    intro = f"“{letter.title}” leaves the print tray. Do this only if it has not been mailed or handed over."
    page = page_for(application, "Take the letter back?", "Take it back", intro, "Taken back.", grave=True)
    form = Confirm(request, case=letter.case)
    return act(request, page, form, lambda data: decisions.take_back(application, letter, **by(request)))


@about(Application, REVIEWER)
def add_contribution(request: HttpRequest, application: Application) -> HttpResponse:
    form = DecisionForm(request, case=application.case)
    form.ask_contribution(assess(application))
    form.fields["none_due"] = fields.LongText("Why is none due?", "This goes in a letter.", rows=2, required=False)
    form.layout.append(folded("No contribution is due", "none_due"))

    def settle_it(data: dict[str, Any]) -> None:
        if not data["none_due"]:
            contributions.add_contribution(
                application,
                watershed=data["watershed"],
                lines=form.contribution(),
                confirmed=form.confirmed,
                **by(request),
            )
        elif form.contribution():
            raise Refused("Enter quantities or say why none is due, but not both.", field="none_due")
        else:
            find_no_contribution(application, reason=data["none_due"], **by(request))

    page = page_for(application, "Charge a contribution", "Send the letter", done="Done.", preview=True)
    return act(request, page, form, settle_it)
