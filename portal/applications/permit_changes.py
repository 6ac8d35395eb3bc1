"""The holder's one-page applications. Staff use the same page for one that came on paper."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from cases import clock
from cases.access import APPLICANT_OR_DESK
from permits.models import Permit
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.answers import AnswersForm
from portal.shared.forms.attachments import Attachments
from portal.shared.rules import about, by, can_of
from reviews.assessment import assess
from reviews.models import Application
from reviews.services import drafts, filing, permit_changes


@about(Permit, APPLICANT_OR_DESK)
def apply_for(request: HttpRequest, permit: Permit, kind: str) -> HttpResponse:
    case, can, change = permit.case, can_of(request), permit_changes.change_named(kind)
    if not can.do(change.filed_by):
        raise PermissionDenied(f"Only {change.filed_by.described} can open this page.")
    if request.method != "POST" and (pending := permit_changes.pending(permit, kind)):
        return redirect(pending)
    # A refused request is offered again, so that nothing is typed twice.
    last = case.applications.filter(kind=kind, about_permit=permit).last()
    refused = last if last and last.state == Application.State.DISAPPROVED else None
    answers = refused.filed.answers if refused else drafts.answers_so_far(case).changed({"documents": {}})
    unsaved = Application(case=case, kind=kind)
    found = assess(unsaved, answers.changed({"documents": {}}))

    form = AnswersForm(request, case=case)
    layout = [*form.ask_all(answers, change.steps[0].questions), *form.ask_documents(answers, found.submittals)]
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

    fee = change.fee(found.scope, clock.today())
    title = change.purpose if can.party else f"Record a {change.label.lower()} application"
    cost = (
        f"The fee is {fee}." if fee.cents else "There is no fee." if fee.published else "We will tell you of any fee."
    )
    intro = f"{change.advice(permit)} {cost}"
    page = Page(title, "Submit the request", permit.get_absolute_url(), intro, "The request has been received.")
    return act(request, page, form, file_it)
