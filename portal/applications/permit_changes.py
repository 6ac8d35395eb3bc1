"""The holder's one-page applications. Staff use the same page for one that came on paper."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from cases import clock, fees
from cases.access import APPLICANT_OR_DESK, OWNER_OR_DESK
from cases.formatting import dollars, long_date
from cases.law import law
from ordinance.review import Kind, last_day_to_amend
from permits.models import Permit
from portal.applications.change_questions import ask_change
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.answers import AnswersForm
from portal.shared.forms.attachments import Attachments
from portal.shared.rules import about, by, can_of
from reviews.assessment import assess
from reviews.models import Application
from reviews.services import drafts, filing, permit_changes
from reviews.transfers import needs_new_assurance

TITLES = {
    Kind.AMENDMENT: "Ask for more time or other terms",
    Kind.PLAN_CHANGE: "Propose a change to the plans",
    Kind.TRANSFER: "Transfer the permit to a new landowner",
    Kind.PARTIAL_RELEASE: "Ask for part of the assurance back",
}


def _advice(permit: Permit, kind: Kind) -> str:
    if kind is Kind.AMENDMENT and permit.expires_on:
        last_day, today = last_day_to_amend(permit.expires_on, law()), clock.today()
        runs = f"The permit {'ran' if permit.expires_on < today else 'runs'} through {long_date(permit.expires_on)}."
        if last_day < today:
            return f"{runs} A request received after {long_date(last_day)} is marked late, but still reviewed."
        return f"{runs} Ask by {long_date(last_day)}."
    if kind is Kind.TRANSFER:
        covers = "It covers every open permit on this case, and takes effect only when we verify it in writing."
        secured = "The new landowner must give their own financial assurance first."
        return f"{covers} {secured}" if needs_new_assurance(permit.case) else covers
    if kind is Kind.PARTIAL_RELEASE:
        return f"We hold {dollars(permit.held_cents)}. We keep enough to cover the work that is left."
    return "Do not build the change until we have approved it."


@about(Permit, APPLICANT_OR_DESK)
def apply_for(request: HttpRequest, permit: Permit, kind: Kind) -> HttpResponse:
    case, can = permit.case, can_of(request)
    if kind is Kind.TRANSFER and not can.do(OWNER_OR_DESK):
        raise PermissionDenied(f"Only {OWNER_OR_DESK.described} can open this page.")
    if request.method != "POST" and (pending := permit_changes.pending(permit, kind)):
        return redirect(pending)
    # A refused request is offered again, so that nothing is typed twice.
    last = case.applications.filter(kind=kind, about_permit=permit).last()
    refused = last if last and last.state == Application.State.DISAPPROVED else None
    answers = refused.filed.answers if refused else drafts.answers_so_far(case).changed({"documents": {}})
    unsaved = Application(case=case, kind=kind)
    found = assess(unsaved, answers.changed({"documents": {}}))

    form = AnswersForm(request, case=case)
    layout = [*ask_change(form, kind, answers), *form.ask_documents(answers, found.submittals)]
    if can.party:
        statement = filing.statement_for(unsaved)
        form.fields["signer"] = fields.Text("Type your full name to sign", statement, attrs={"autocomplete": "name"})
        form.layout = [*layout, "signer"]
    else:
        form.fields["received_on"] = fields.Day("Date the office received it", initial=clock.today())
        form.fields["signer"] = fields.Text("Signed by", initial=case.owner.name if case.owner else "")
        form.fields["forms"] = Attachments("Scan of the request", required=False)
        form.layout = ["received_on", *layout, "signer", "forms"]

    def file_it(data: dict[str, Any]) -> str:
        paper = {name: data[name] for name in ("received_on", "forms") if name in data}
        return permit_changes.apply_for(
            permit, kind, request=form.changes(answers), signer=data["signer"], **paper, **by(request)
        ).get_absolute_url()

    fee = fees.quote(found.scope, clock.today())
    title = TITLES[kind] if can.party else f"Record a {kind.label.lower()} application"
    cost = (
        f"The fee is {fee}." if fee.cents else "There is no fee." if fee.published else "We will tell you of any fee."
    )
    intro = f"{_advice(permit, kind)} {cost}"
    page = Page(title, "Submit the request", permit.get_absolute_url(), intro, "The request has been received.")
    return act(request, page, form, file_it)
