"""A permit's page and its close-out checklist. The holder and the clerk follow the same list."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from cases import clock
from cases.access import ANYONE_ON_CASE, APPLICANT_OR_DESK
from cases.law import law
from cases.models import Contact, Delivery
from cases.services.account import balance
from ordinance.law import Entry
from permits.models import Permit
from permits.readiness import FINAL_INSPECTION, issue_requirements, release_conditions, termination_obstacles
from permits.services import close_out as closing
from permits.services.issuance import can_set_terms
from portal.actions import Page, act
from portal.case.standing import of_permit
from portal.forms import fields
from portal.forms.attachments import Attachments
from portal.forms.base import Form
from portal.rules import about, by, can_of
from reviews.models import Application


def release_condition(key: str) -> Entry:
    if key not in law().lists["release_conditions"]:
        raise Http404
    return law().lists["release_conditions"][key]


def _letter(permit: Permit, kind: str) -> Any:
    return permit.case.letters.filter(kind=kind, title__endswith=permit.number).last()


@about(Permit, ANYONE_ON_CASE)
def permit(request: HttpRequest, permit: Permit) -> HttpResponse:
    today = clock.today()
    requirements = issue_requirements(permit, today) if permit.state == Permit.State.APPROVED else []
    context = {
        "case": permit.case,
        "permit": permit,
        "standing": of_permit(permit, today),
        "application": Application.behind(permit),
        "requirements": requirements,
        "ready": all(each.met for each in requirements),
        "terms_open": can_set_terms(permit),
        "ledger": permit.assurance_entries.select_related("assurance"),
        "versions": permit.versions.reverse(),
        "termination": _letter(permit, "termination"),
    }
    return render(request, "case/permit.html", context)


@about(Permit, ANYONE_ON_CASE)
def close_out(request: HttpRequest, permit: Permit) -> HttpResponse:
    context = {
        "case": permit.case,
        "permit": permit,
        "conditions": release_conditions(permit),
        "obstacles": termination_obstacles(permit),
        "has_dnr": Contact.objects.filter(kind=Contact.Kind.DNR).exists(),
        "owing": balance(permit.case),
        "termination": (termination := _letter(permit, "termination")),
        "unprinted": termination and termination.deliveries.filter(state=Delivery.State.TO_PRINT).exists(),
    }
    return render(request, "case/close_out.html", context)


class EvidenceForm(Form):
    documents = Attachments("Document")
    note = fields.LongText("Anything we should know", required=False, rows=2)


class InspectionRequestForm(Form):
    note = fields.LongText(
        "Anything we should know", "Such as good times to visit, or a gate code.", required=False, rows=2
    )
    documents = Attachments("Photos", required=False)


@about(Permit, APPLICANT_OR_DESK)
def submit_evidence(request: HttpRequest, permit: Permit, key: str) -> HttpResponse:
    entry, back = release_condition(key), reverse("close_out", args=[permit.number])
    if key == FINAL_INSPECTION:
        intro = f"Ask once the work is done and the ground has at least {law().figures['stabilized_cover']} cover."
        page = Page(
            "Ask for the final inspection", "Ask for the inspection", back, intro, "The office has your request."
        )
        form: Form = InspectionRequestForm(request, case=permit.case)
    else:
        page = Page(entry.title, "Send it", back, entry.text, "The office has it.")
        form = EvidenceForm(request, case=permit.case)
    if not can_of(request).party:
        form.fields = {"on": fields.Day("Date the office received it", initial=clock.today), **form.fields}
        title = "Record a request for the final inspection" if key == FINAL_INSPECTION else page.title
        page = Page(title, "Record it for the holder", back, page.intro, "Recorded.")
    return act(request, page, form, lambda data: closing.submit_evidence(permit, key, **data, **by(request)))
