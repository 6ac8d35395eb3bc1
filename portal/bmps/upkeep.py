"""Inspecting a practice in service, notices to its owner, work by the Village, and special charges."""

from datetime import date, timedelta
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from cases import clock
from cases.access import APPLICANT_OR_DESK, CLERK, DESK, FIELD, STAFF, not_own_case
from cases.formatting import dollars, long_date, sentence
from cases.law import law, local_label
from enforcement.services import unrecovered_costs
from permits.models.bmps import Practice, SpecialCharge, SpecialChargeStep, UpkeepNotice, VillageWork
from permits.services.bmps import special_charges, upkeep
from portal.bmps.forms import ask_true_date
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.attachments import Attachments
from portal.shared.forms.base import Form, ReasonForm, only_when
from portal.shared.lists.paging import page_among
from portal.shared.rules import about, by, can_of, staff_view, user_of

State = UpkeepNotice.State
_SUGGESTED_TIME = timedelta(days=30)  # The ordinance says only "reasonable".


def _suggested_date() -> date:
    return clock.today() + _SUGGESTED_TIME


def _goes_to(practice: Practice) -> str:
    return f"The notice goes to {sentence(who.name)}" if (who := practice.responsible) else ""


class NoticeForm(Form):
    repairs = fields.LongText("Work that the owner must do", "This goes in the notice.", required=False, rows=3)
    needs_report = fields.check("Require a qualified professional's inspection report, and the work it recommends")
    due_on = fields.Day("Due by", "Allow a reasonable time. Month/day/year.", initial=_suggested_date)


class InspectionForm(NoticeForm):
    on = fields.Day("Date of the inspection", initial=clock.today)
    found = fields.LongText("What you found", rows=3)
    documents = Attachments("Photos or report", required=False)
    result = fields.one_of("Result", [("passed", "It is in good order"), ("failed", "It needs work")])
    layout = [
        "on",
        "found",
        "documents",
        "result",
        only_when("result", ["failed"], "repairs", "needs_report", "due_on"),
    ]


@about(Practice, FIELD)
def inspect(request: HttpRequest, practice: Practice) -> HttpResponse:
    def record(data: dict[str, Any]) -> None:
        upkeep.inspect(practice, passed=data.pop("result") == "passed", **data, confirmed=form.confirmed, **by(request))

    form = InspectionForm(request, case=practice.case)
    form.fields["due_on"].required = False
    form.expected.add("due_on")
    form.fields["repairs"].help_text = _goes_to(practice)
    page = Page(
        f"Inspect {practice}",
        "Record the inspection",
        practice.get_absolute_url(),
        f"{practice.kind_entry.title}. {practice.location}",
        "Inspection recorded.",
        preview=True,
        template="bmps/inspect.html",
        context={"may_skip_preview": True, "practice": practice},
    )
    return act(request, page, form, record)


@about(Practice, FIELD)
def require(request: HttpRequest, practice: Practice) -> HttpResponse:
    title, back = f"Require a report or repairs: {practice}", practice.get_absolute_url()
    page = Page(title, "Issue the notice", back, _goes_to(practice), "Notice issued.", preview=True)
    form = NoticeForm(request, case=practice.case)
    return act(
        request, page, form, lambda data: upkeep.require(practice, **data, confirmed=form.confirmed, **by(request))
    )


class AnswerForm(Form):
    inspector = fields.Text("Professional who inspected it", "Their name and firm, with a report.", required=False)
    documents = Attachments("Report, photos or invoices", required=False)
    work_done = fields.check("All the work that was required or recommended is done")
    note = fields.LongText("Anything we should know", required=False, rows=2)


@about(UpkeepNotice, APPLICANT_OR_DESK)
def answer(request: HttpRequest, notice: UpkeepNotice) -> HttpResponse:
    form, staff = AnswerForm(request, case=notice.case), can_of(request).staff
    ask_true_date(form, "Date received", staff=staff)
    title = f"{'Record the answer to' if staff else 'Answer'} the notice about {notice.practice}"
    page = Page(
        title, "Record it" if staff else "Send it", notice.practice.get_absolute_url(), done="The office has it."
    )
    return act(request, page, form, lambda data: upkeep.answer(notice, **data, **by(request)))


class DecisionForm(Form):
    decision = fields.one_of(
        "What now?",
        [
            ("accept", "Accept what was done"),
            ("refuse", "Do not accept it, and say why"),
            ("again", "Send the notice again, with a new date"),
            ("withdraw", "Withdraw the notice"),
        ],
    )
    note = fields.LongText("Reason or note", "This goes in the letter.", required=False, rows=3)
    due_on = fields.Day("New due date")
    layout = [
        "decision",
        only_when("decision", ["accept", "refuse", "withdraw"], "note"),
        only_when("decision", ["refuse", "again"], "due_on"),
    ]

    def clean_note(self) -> str:
        if self.cleaned_data.get("decision") == "refuse" and not self.cleaned_data["note"]:
            self.add_error("note", "Say why you do not accept it.")
        return self.cleaned_data.get("note", "")


@about(UpkeepNotice, FIELD)
def decide(request: HttpRequest, notice: UpkeepNotice) -> HttpResponse:
    form = DecisionForm(request, case=notice.case, initial={"due_on": max(notice.due_on, _suggested_date())})

    def record(data: dict[str, Any]) -> None:
        if data["decision"] in ("accept", "withdraw"):
            upkeep.close(notice, accepted=data["decision"] == "accept", note=data["note"], **by(request))
        else:
            refused = data["note"] if data["decision"] == "refuse" else ""
            upkeep.send_again(notice, due_on=data["due_on"], refused=refused, confirmed=form.confirmed, **by(request))

    title, back = f"{notice.title}: {notice.practice}", notice.practice.get_absolute_url()
    page = Page(title, "Send the letter", back, notice.repairs, "Recorded.", preview=True)
    return act(request, page, form, record)


class WorkForm(Form):
    on = fields.Day("Date of the work", initial=clock.today)
    work = fields.LongText("What was done", rows=3)
    done_by = fields.Text("Done by", local_label("The Village's crew or its contractor."), required=False)
    cents = fields.Money("What it cost", "With any inspection that went with it.")
    documents = Attachments("Invoices or photos", required=False)


@about(Practice, FIELD)
def record_work(request: HttpRequest, practice: Practice) -> HttpResponse:
    notices = {str(each.pk): each for each in practice.notices.exclude(state__in=[State.DONE, State.WITHDRAWN])}
    form = WorkForm(request, case=practice.case)
    if notices:
        choices = [(key, f"Notice of {long_date(each.issued_on)}") for key, each in notices.items()]
        choices.append(("none", "No notice, so it will not be charged"))
        form.fields = {"notice": fields.one_of("Done under", choices), **form.fields}

    def record(data: dict[str, Any]) -> None:
        upkeep.record_work(
            practice, notice=notices.get(data.pop("notice", "")), **data, confirmed=form.confirmed, **by(request)
        )

    intro = (
        "It can be charged to the property only if a notice ran out, or the owner's work was not accepted "
        f"({law().cite('village_upkeep')})."
    )
    page = Page(
        f"Work by the {law().government} on {practice}",
        "Record the work",
        practice.get_absolute_url(),
        intro,
        "Recorded.",
    )
    return act(request, page, form, record)


class ChargeForm(Form):
    tax_keys = fields.TaxKeys("Parcels to charge", "One tax key on each line. They share the cost equally.")
    pay_by = fields.Day("Last day to pay before it goes on the tax roll", required=False)


@about(VillageWork, DESK)
def charge(request: HttpRequest, work: VillageWork) -> HttpResponse:
    if "nothing" in request.GET:
        return _recover_nothing(request, work)
    practice = work.entry.practice
    form = ChargeForm(request, case=work.case, initial={"tax_keys": practice.land})
    intro = f"{dollars(work.cents)} for work on {practice}. The treasurer gets a statement, and the owner a copy."
    back = practice.get_absolute_url()
    page = Page("Prepare the special charge", "Issue the statement", back, intro, "Charge prepared.", preview=True)
    return act(
        request, page, form, lambda data: upkeep.charge_for(work, **data, confirmed=form.confirmed, **by(request))
    )


def _recover_nothing(request: HttpRequest, work: VillageWork) -> HttpResponse:
    practice = work.entry.practice
    intro = f"This takes {dollars(work.cents)} for work on {practice} off Today. It can still be charged later."
    page = Page("Recover nothing", "Record it", practice.get_absolute_url(), intro, "Recorded.")
    form = ReasonForm(request, "Only staff can read this.", case=work.case)
    return act(request, page, form, lambda data: unrecovered_costs.let_upkeep_cost_go(work, **data, **by(request)))


@staff_view(STAFF)
def charges(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    found = SpecialCharge.objects.filter(not_own_case(user))
    paged = page_among(request, found.select_related("case").prefetch_related("steps").reverse())
    return render(request, "bmps/charges.html", {"paged": paged, "is_clerk": user.holds(*CLERK.staff)})


class OutcomeForm(Form):
    outcome = fields.one_of("What became of it?", SpecialChargeStep.Outcome.choices)
    on = fields.Day("Date", initial=clock.today)
    note = fields.LongText("Note", "Such as the tax year. Needed if you cancel it.", required=False, rows=2)


@about(SpecialCharge, CLERK)
def charge_outcome(request: HttpRequest, charge: SpecialCharge) -> HttpResponse:
    intro = f"{dollars(charge.cents)}. {charge.what_for}"
    page = Page(f"Special charge {charge.number}", "Record it", reverse("special_charges"), intro, "Recorded.")
    form = OutcomeForm(request, case=charge.case)
    return act(request, page, form, lambda data: special_charges.record_outcome(charge, **data, **by(request)))
