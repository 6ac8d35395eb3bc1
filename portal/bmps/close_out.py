"""The close-out checklist, which the holder and the clerk both follow, and each step on it."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from cases import clock, parsing
from cases.access import ANYONE_ON_CASE, APPLICANT_OR_DESK, CLERK, FIELD
from cases.formatting import dollars
from cases.law import law
from cases.models import Contact, Delivery
from cases.models.letters import ON_PAPER
from cases.services.fees.account import due
from office.endings import termination
from ordinance.law import Entry
from permits import readiness
from permits.models import Permit, ReleaseFinding
from permits.models.close_out import CloseOutRequest
from permits.readiness import AGREEMENT, FINAL_INSPECTION, PLANTINGS, VERIFICATION
from permits.services.permit import close_out
from permits.services.permit.close_out import Certifier
from portal.bmps.forms import ask_true_date
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.attachments import Attachments
from portal.shared.forms.base import Form, side_by_side
from portal.shared.rules import about, by, can_of

Status = ReleaseFinding.Status


def _condition(key: str) -> Entry:
    if not (entry := readiness.condition_entries().get(key)):
        raise Http404
    return entry


def checklist_of(permit: Permit) -> str:
    return reverse("close_out", args=[permit.number])


@about(Permit, ANYONE_ON_CASE)
def checklist(request: HttpRequest, permit: Permit) -> HttpResponse:
    case, conditions = permit.case, readiness.release_conditions(permit)
    letter, staff = permit.letters_of("termination").last(), can_of(request).staff
    copies = list(letter.deliveries.all()) if letter else []
    context = {
        "case": case,
        "permit": permit,
        "asked": CloseOutRequest.objects.filter(permit=permit).first(),
        "conditions": conditions,
        "may_add_plantings": permit.has_stormwater_plan and all(each.entry.key != PLANTINGS for each in conditions),
        "agreement_obstacle": readiness.agreement_obstacle(permit) if permit.can_close_out else "",
        "recorded": case.agreements.recorded(),
        "practices": readiness.practices_of(permit),
        "obstacles": termination.obstacles(permit, clock.now(), for_staff=staff) if permit.can_close_out else [],
        "has_dnr": Contact.objects.filter(kind=Contact.Kind.DNR).exists(),
        "owing": due(case),
        "termination": letter,
        "unprinted": _to_print(copies),
        "dnr_copies": [each for each in copies if _is_dnr(each)],
    }
    return render(request, "bmps/close_out.html", context)


def _is_dnr(copy: Delivery) -> bool:
    """Every other copy of a termination letter is to someone on the case."""
    return not copy.is_addressee and not copy.party_id


def _to_print(copies: list[Delivery]) -> str:
    """Names just what the tray holds."""
    in_tray = {_is_dnr(each) for each in copies if each.state in ON_PAPER}
    if len(in_tray) == 2:
        return "the letter and its DNR copy"
    return "" if not in_tray else "the DNR's copy" if True in in_tray else "the letter"


class RequestForm(Form):
    note = fields.LongText(
        "Anything we should know", "Such as good times to visit, or a gate code.", required=False, rows=2
    )


@about(Permit, APPLICANT_OR_DESK)
def ask(request: HttpRequest, permit: Permit) -> HttpResponse:
    form = RequestForm(request, case=permit.case)
    ask_true_date(form, "Date they asked", staff=can_of(request).staff)
    intro = (
        f"Ask once the work is done and the ground has at least {law().figures['stabilized_cover']} cover. "
        "The office makes its final inspection, and writes to say what else it needs."
    )
    page = Page("Ask for close-out", "Ask for close-out", checklist_of(permit), intro, "The office has the request.")
    return act(request, page, form, lambda data: close_out.request_close_out(permit, **data, **by(request)))


class InspectionRequestForm(RequestForm):
    documents = Attachments("Photos", required=False)


class EvidenceForm(Form):
    documents = Attachments("Document")
    note = fields.LongText("Anything we should know", required=False, rows=2)

    def __init__(self, request: HttpRequest, permit: Permit, key: str) -> None:
        super().__init__(request, case=permit.case)
        self.layout: list[Any] = ["documents"]
        if key == AGREEMENT and close_out.recorded_copies(permit):
            self.fields["documents"].required = False
            self.fields["documents"].help_text = "Leave empty to use the recorded copy that is on file."
        if who := law().lists["certifiers"].get(key):
            credentials = [(each, each) for each in who.choices]
            self.fields["certifier"] = fields.Text(who.title, required=False)
            self.fields["license_number"] = fields.Text("License number", limit=40, required=False)
            self.fields["credential"] = fields.one_of("Their profession", credentials, required=False)
            self.initial["credential"] = None if who.choices[1:] else who.choices[0]
            self.layout += [side_by_side("certifier", "license_number"), "credential"]
        if key == VERIFICATION:
            hint = f"Anything that differs from the approved design summaries ({law().cite('design_summaries')})."
            self.fields["design_changes"] = fields.LongText("What was built differently", hint, required=False, rows=2)
            self.fields["summaries"] = Attachments(
                "Changed design summaries", "Needed if anything was.", required=False
            )
            self.layout += ["design_changes", "summaries"]
        self.layout.append("note")

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        name, credential, number = (data.pop(part, "") for part in ("certifier", "credential", "license_number"))
        return {**data, "certifier": Certifier(name, credential, number) if name or number else None}


@about(Permit, APPLICANT_OR_DESK)
def submit_evidence(request: HttpRequest, permit: Permit, key: str) -> HttpResponse:
    entry, back = _condition(key), checklist_of(permit)
    if key == FINAL_INSPECTION:
        intro = f"Ask once the work is done and the ground has at least {law().figures['stabilized_cover']} cover."
        page = Page(
            "Ask for the final inspection", "Ask for the inspection", back, intro, "The office has your request."
        )
        form: Form = InspectionRequestForm(request, case=permit.case)
    else:
        page = Page(entry.title, "Send it", back, entry.text, "The office has it.")
        form = EvidenceForm(request, permit, key)
    if not can_of(request).party:
        form.layout = ["on", *(form.layout or form.fields)]
        ask_true_date(form, "Date the office received it", staff=True)
        title = "Record a request for the final inspection" if key == FINAL_INSPECTION else page.title
        page = Page(title, "Record it for the holder", back, page.intro, "Recorded.")
    return act(request, page, form, lambda data: close_out.submit_evidence(permit, key, **data, **by(request)))


class FindingForm(Form):
    on = fields.Day("Date", initial=clock.today)
    note = fields.LongText(
        "Reason or note", "Needed unless you accept it. The holder can read this.", required=False, rows=3
    )
    documents = Attachments("The document", "Unless it is already on file.", required=False)


class InspectionForm(Form):
    on = fields.Day("Date of the inspection", initial=clock.today)
    cover_percent = fields.Number(
        "Plant cover",
        "Of the soil that is not paved or otherwise surfaced.",
        suffix="percent",
        unit=parsing.PERCENT,
        required=False,
    )
    all_surfaced = fields.check("There is none to measure: all the soil is paved or otherwise surfaced")
    note = fields.LongText(
        "What you found", "If it does not pass, say what must change. The holder can read this.", rows=3
    )
    documents = Attachments("Photos or report", required=False)


@about(Permit, FIELD)
def decide_condition(request: HttpRequest, permit: Permit, key: str) -> HttpResponse:
    entry = _condition(key)
    if key == FINAL_INSPECTION:
        form: Form = InspectionForm(request, case=permit.case)
        form.expected.add("cover_percent")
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
    sent_in = permit.findings.filter(condition=key, status=Status.SUBMITTED).last()
    page = Page(
        entry.title,
        "Record the finding",
        checklist_of(permit),
        f"{entry.text} ({entry.section})",
        "Recorded.",
        preview=request.POST.get("status") == Status.NOT_MET,
        template="bmps/finding.html",
        context={"may_skip_preview": True, "finding": sent_in},
    )
    return act(
        request,
        page,
        form,
        lambda data: close_out.decide_condition(permit, key, **data, confirmed=form.confirmed, **by(request)),
    )


class TerminationForm(Form):
    in_full_compliance = fields.check(
        "The office finds that the permit and the ordinance have been fully met", required=True
    )


@about(Permit, CLERK)
def terminate(request: HttpRequest, permit: Permit) -> HttpResponse:
    held = permit.held_cents
    releases = f"This releases the assurance of {dollars(held)}, less any unpaid fees, and" if held else "This"
    intro = f"{releases} issues the termination letter, with its copy to the DNR."
    button = "Release and terminate" if held else "Terminate the permit"
    page = Page(
        "Terminate the permit",
        button,
        checklist_of(permit),
        intro,
        "The permit is terminated.",
        preview=True,
        too_late=" ".join(termination.obstacles(permit, clock.now())) if permit.can_close_out else "",
        template="bmps/terminate.html",
        context={"settlement": termination.foresee(permit, clock.now())},
    )
    form = TerminationForm(request, case=permit.case)
    return act(request, page, form, lambda data: termination.terminate(permit, **data, **by(request)))
