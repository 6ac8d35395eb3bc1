"""Opening a violation, its evidence, and checking the fix."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from cases import clock
from cases.access import APPLICANT_OR_DESK, FIELD
from cases.law import law, local_label
from cases.models import Case
from enforcement.models import Violation
from enforcement.services import violations
from enforcement.suggestions import Suggestion, suggestions
from office.endings import violations as endings
from office.endings.settling import Rules
from portal.enforcement.questions import chosen, party_choices
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.attachments import Attachments
from portal.shared.forms.base import Form, ReasonForm
from portal.shared.rules import about, by, can_of


class FactsForm(Form):
    description = fields.LongText("What you found", "In your own words. People on the case can read this.")
    began_on = fields.Day("First day of the violation", "The first day that you can show.", initial=clock.today)
    requirement = fields.Text(
        "Section that sets the requirement", local_label("Such as 195-8A(8)."), limit=80, required=False
    )
    evidence = Attachments("Photos and other evidence", "People on the case can see these.", required=False)

    def __init__(self, request: HttpRequest, case: Case, initial: dict[str, Any]) -> None:
        super().__init__(request, case=case, initial=initial)
        parties, permits = list(case.parties.all()), list(case.permits.exclude(issued_on=None))
        practices = [
            (key, f"{each.title} ({each.section})") for key, each in law().lists["prohibited_practices"].items()
        ]
        self.fields["practice"] = fields.one_of("Prohibited practice", practices)
        if parties:
            hint = "Each gets a copy of every notice. Add anyone else under People first."
            choices = party_choices(parties)
            self.fields["responsible"] = fields.any_of("Responsible parties", choices, hint, required=False)
        if permits:
            numbers = [*((each.pk, each.number) for each in permits), ("none", "None")]
            self.fields["permit"] = fields.one_of("Permit", numbers)
        self.order_fields(["practice", "requirement", "description", "began_on", "responsible", "permit"])


def facts_from(case: Case, data: dict[str, Any]) -> violations.Facts:
    responsible = [each for each in case.parties.all() if str(each.pk) in data.get("responsible", [])]
    permit = chosen(case.permits.all(), data.get("permit", ""))
    return violations.Facts(**{**data, "responsible": responsible, "permit": permit})


def _suggested(case: Case, key: str) -> Suggestion | None:
    found = suggestions(Case.objects.filter(pk=case.pk), clock.now()) if key else []
    return next((each for each in found if each.key == key), None)


@about(Case, FIELD)
def open_violation(request: HttpRequest, case: Case) -> HttpResponse:
    complaint = chosen(case.complaints.all(), request.GET.get("complaint", ""))
    key = request.GET.get("suggestion", "")
    permit = case.permits.exclude(issued_on=None).last()
    initial: dict[str, Any] = {"responsible": [owner.pk] if (owner := case.owner) else []}
    initial |= {"permit": permit.pk} if permit else {"practice": "no_permit"}
    if found := _suggested(case, key):
        initial |= {"practice": found.practice, "requirement": found.requirement, "description": found.text}
        initial |= {"began_on": found.on, "evidence": [each.pk for each in found.evidence]}
        initial |= {"permit": found.permit.pk} if found.permit else {}
    elif not case.violations.filter(suggestion=key[:80].replace("\0", "")).exists():
        key = ""
    form = FactsForm(request, case, initial)

    def open_it(data: dict[str, Any]) -> str:
        opened = violations.open_violation(
            case, facts_from(case, data), complaint=complaint, suggestion=key, confirmed=form.confirmed, **by(request)
        )
        return opened.get_absolute_url()

    intro = "It holds back any release or termination until it is closed. Next you write the notice."
    back = reverse("case_enforcement", args=[case.number])
    return act(request, Page("Open a violation", "Open the violation", back, intro, "Violation opened."), form, open_it)


@about(Case, FIELD)
def pass_over(request: HttpRequest, case: Case) -> HttpResponse:
    back = reverse("case_enforcement", args=[case.number])
    if not (found := _suggested(case, request.GET.get("suggestion", ""))):
        messages.info(request, "That suggestion is no longer open.")
        return redirect(back)
    page = Page("Do not open a violation", "Take it off the list", back, found.text, "Noted on the case, for staff.")
    return act(
        request,
        page,
        ReasonForm(request, case=case),
        lambda data: violations.pass_over(case, found.key, text=found.text, **data, **by(request)),
    )


class EvidenceForm(Form):
    on = fields.Day("Date seen", initial=clock.today)
    note = fields.LongText("What you saw", "People on the case can read this.", rows=3)
    documents = Attachments("Photos or documents", required=False)


@about(Violation, FIELD)
def add_evidence(request: HttpRequest, violation: Violation) -> HttpResponse:
    page = Page("Add evidence", "Add it", violation.get_absolute_url(), done="Evidence added.")
    form = EvidenceForm(request, case=violation.case)
    return act(request, page, form, lambda data: violations.add_evidence(violation, **data, **by(request)))


class FixForm(Form):
    note = fields.LongText("What was done?", rows=3)
    photos = Attachments("Photos of the finished work", required=False)
    on = fields.Day("Date they told you", initial=clock.today)


@about(Violation, APPLICANT_OR_DESK)
def report_fix(request: HttpRequest, violation: Violation) -> HttpResponse:
    form = FixForm(request, case=violation.case)
    if can_of(request).party:
        del form.fields["on"]
    intro = "The office will check the work. Any order stands until the office lifts it."
    page = Page("Report that it is fixed", "Send the report", violation.get_absolute_url(), intro, "Report received.")
    return act(request, page, form, lambda data: violations.report_fix(violation, **data, **by(request)))


def _left_open(violation: Violation, rules: Rules) -> str:
    kept = endings.what_stays_open(violation, rules, clock.now())
    return f" This stays open: {' '.join(each.text for each in kept)}" if kept else ""


class CheckForm(Form):
    corrected = fields.one_of("Is the violation corrected?", [("yes", "Yes, close it"), ("no", "Not yet")])
    on = fields.Day(
        "Date",
        "The day it was corrected, which is the last day that counts, or the day you checked.",
        initial=clock.today,
    )
    finding = fields.LongText("What you found", "This goes in the letter.", rows=3)
    photos = Attachments("Photos", required=False)


@about(Violation, FIELD)
def verify(request: HttpRequest, violation: Violation) -> HttpResponse:
    form = CheckForm(request, case=violation.case)
    if left := [(each.pk, each.text) for each in violation.actions.outstanding()]:
        hint = "If you close the violation, any other is recorded as no longer required."
        form.fields["done"] = fields.any_of("Actions that are finished", left, hint, required=False)
        form.layout = ["corrected", "done", "on", "finding", "photos"]

    def check(data: dict[str, Any]) -> None:
        found = {"finding": data["finding"], "photos": data["photos"], **by(request)}
        found["done"] = list(map(int, data.get("done", [])))
        if data["corrected"] == "yes":
            endings.close(violation, ended_on=data["on"], confirmed=form.confirmed, **found)
        else:
            violations.find_unfixed(violation, on=data["on"], **found)

    intro = f"Closing it also lifts any stop-work or repair order.{_left_open(violation, endings.CLOSING)}"
    page = Page("Check the fix", "Send the letter", violation.get_absolute_url(), intro, "Recorded.", preview=True)
    return act(request, page, form, check)


@about(Violation, FIELD)
def dismiss(request: HttpRequest, violation: Violation) -> HttpResponse:
    page = Page(
        "Dismiss the violation",
        "Dismiss it",
        violation.get_absolute_url(),
        "For one that should not have been opened. Every order under it ends. People on the case can read the reason."
        + _left_open(violation, endings.DISMISSING),
        "Violation dismissed.",
        preview=violation.letters.exists(),
    )
    form = ReasonForm(request, case=violation.case)
    return act(request, page, form, lambda data: endings.dismiss(violation, **data, **by(request)))
