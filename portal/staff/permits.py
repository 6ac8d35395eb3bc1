"""The office's steps on a permit: terms, assurance, issue, close-out and termination."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse

from cases import clock
from cases.access import CLERK, DESK, FIELD, REVIEWER
from cases.law import law
from cases.words import dollars
from permits.models import Assurance, Permit, ReleaseFinding
from permits.readiness import FINAL_INSPECTION
from permits.services import assurances, close_out, issuance
from portal.actions import Page, act
from portal.case.permit import release_condition
from portal.forms import fields
from portal.forms.attachments import Attachments
from portal.forms.base import Confirm, Form, only_when, side_by_side
from portal.rules import about, by
from portal.staff.decision_forms import DecisionForm
from reviews.assessment import assess
from reviews.models import Application

Status = ReleaseFinding.Status


@about(Permit, REVIEWER)
def set_terms(request: HttpRequest, permit: Permit) -> HttpResponse:
    if not (application := Application.behind(permit)):
        raise Http404
    now: dict[str, Any] = {}
    if permit.expires_on:
        kept = ("expires_on", "phase", "engineer_waived", "estimate_cents", "impervious_allowance_sq_ft")
        now = {name: getattr(permit, name) for name in kept}
        now |= {"assurance_cents": permit.assurance_cents or None, "conditions": permit.special_conditions}
        now["assurance"] = "required" if permit.assurance_cents else "none"
    form = DecisionForm(request, case=permit.case, initial=now)
    form.ask_terms(assess(application))
    page = Page(
        "Set the permit's terms", "Set the terms", permit.get_absolute_url(), done="Terms set.", preview=permit.deemed
    )
    return act(request, page, form, lambda data: issuance.set_terms(permit, terms=form.terms(), **by(request)))


class AssuranceForm(Form):
    form = fields.one_of("Type", Assurance.Form.choices)
    cents = fields.Money("Amount")
    provided_by = fields.Text("Provided by", "It is released to them.")
    issuer = fields.Text("Bank or surety", required=False)
    reference = fields.Text("Its number", limit=100, required=False)
    expires_on = fields.Day("It expires", required=False)
    on = fields.Day("Date received", initial=clock.today)
    documents = Attachments("A copy", required=False)
    layout = [
        "form",
        "cents",
        "provided_by",
        only_when("form", Assurance.Form.values[1:], "issuer", side_by_side("reference", "expires_on")),
        "on",
        "documents",
    ]


@about(Permit, DESK)
def receive_assurance(request: HttpRequest, permit: Permit) -> HttpResponse:
    owed = permit.assurance_owed_cents
    form = AssuranceForm(request, case=permit.case, initial={"cents": owed, "provided_by": str(permit.case.owner)})
    form.expected.add("issuer")
    intro = f"{dollars(owed)} is required. The holder gets a written statement ({law().cite('assurance_statement')})."
    page = Page(
        "Receive the financial assurance",
        "Record it and send the statement",
        permit.get_absolute_url(),
        intro,
        "Assurance recorded.",
        preview=True,
    )
    return act(request, page, form, lambda data: assurances.receive(permit, **data, **by(request)))


@about(Permit, DESK)
def issue(request: HttpRequest, permit: Permit) -> HttpResponse:
    page = Page(
        "Issue the permit", "Issue the permit", permit.get_absolute_url(), done="The permit is issued.", preview=True
    )
    return act(request, page, Confirm(request, case=permit.case), lambda data: issuance.issue(permit, **by(request)))


class FindingForm(Form):
    on = fields.Day("Date", initial=clock.today)
    note = fields.LongText(
        "Reason or note", "Needed unless you accept it. The holder can read this.", required=False, rows=3
    )
    documents = Attachments("The document", "Unless it is already on file.", required=False)


class InspectionForm(Form):
    on = fields.Day("Date of the inspection", initial=clock.today)
    note = fields.LongText(
        "What you found", "If it does not pass, say what must change. The holder can read this.", rows=3
    )
    documents = Attachments("Photos or report", required=False)


@about(Permit, FIELD)
def decide_condition(request: HttpRequest, permit: Permit, key: str) -> HttpResponse:
    entry = release_condition(key)
    if key == FINAL_INSPECTION:
        form: Form = InspectionForm(request, case=permit.case)
        passed = f"It passes: built as approved, with at least {law().figures['stabilized_cover']} cover"
        choices = [(Status.MET, passed), (Status.NOT_MET, "It does not pass")]
    else:
        form = FindingForm(request, case=permit.case)
        choices = [
            (Status.MET, "Accept it"),
            (Status.NOT_MET, "Return it for changes"),
            (Status.NOT_APPLICABLE, "It does not apply to this site"),
        ]
    form.fields = {"status": fields.one_of("Finding", choices), **form.fields}
    back = reverse("close_out", args=[permit.number])
    page = Page(
        entry.title,
        "Record the finding",
        back,
        f"{entry.text} ({entry.section})",
        "Recorded.",
        preview=True,
        context={"may_skip_preview": True},
    )
    return act(request, page, form, lambda data: close_out.decide_condition(permit, key, **data, **by(request)))


class TerminationForm(Form):
    in_full_compliance = fields.check(
        "The office finds that the permit and the ordinance have been fully met", required=True
    )


@about(Permit, CLERK)
def terminate(request: HttpRequest, permit: Permit) -> HttpResponse:
    held = permit.held_cents
    releases = f"This releases the assurance of {dollars(held)}, less any unpaid fees, and" if held else "This"
    intro = f"{releases} issues the termination letter, with its copy to the DNR. It cannot be undone."
    button = "Release and terminate" if held else "Terminate the permit"
    page = Page(
        "Terminate the permit",
        button,
        reverse("close_out", args=[permit.number]),
        intro,
        "The permit is terminated.",
        preview=True,
    )
    form = TerminationForm(request, case=permit.case)
    return act(request, page, form, lambda data: close_out.terminate(permit, **data, **by(request)))
