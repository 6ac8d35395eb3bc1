"""Money leaving an assurance: notice and draw, the attorney's flag, payees, and corrections."""

from typing import Any

from django.http import FileResponse, HttpRequest, HttpResponse

from cases import clock
from cases.access import CLERK, DESK
from cases.formatting import dollars, long_date, sentence
from cases.law import law
from cases.models import Case, Demand
from cases.services.fees import account
from permits.letters.assurance_papers import attorney_referral
from permits.models import Assurance, Permit
from permits.models.assurances import AttorneyFlag, DrawNotice
from permits.services.assurances import attorney, demands, draws, instruments, ledger, releases
from portal.assurances.pages import tab_of
from portal.shared.actions import Page, act
from portal.shared.downloads import send_handout
from portal.shared.forms import fields
from portal.shared.forms.attachments import Attachments
from portal.shared.forms.base import HOLDER_READS, Form, ReasonForm, only_when
from portal.shared.rules import about, by


class NoticeForm(Form):
    ground = fields.one_of(
        "Why is it to be used?", DrawNotice.Ground.choices, "A default goes to the attorney before any draw."
    )
    reason = fields.LongText("What work will it pay for?", "The holder and the bank or surety will read this.", rows=3)
    cents = fields.Money("The most that you may need")
    draw_from = fields.Day(
        "Draw nothing before",
        "The ordinance sets no waiting time. If the notice goes out later than today, this date moves with it.",
    )


@about(Permit, DESK)
def give_notice(request: HttpRequest, permit: Permit) -> HttpResponse:
    intro = (
        f"The office holds {dollars(permit.held_cents)} for permit {permit.number}. The holder must have written "
        f"notice before any of it is used ({law().cite('assurance_use')})."
    )
    page = Page("Give notice of a draw", "Send the notice", tab_of(permit.case), intro, "Notice issued.", preview=True)
    form = NoticeForm(request, case=permit.case)
    return act(request, page, form, lambda data: draws.give_draw_notice(permit, **data, **by(request)))


@about(DrawNotice, DESK)
def withdraw_notice(request: HttpRequest, notice: DrawNotice) -> HttpResponse:
    intro = f"Nothing more can then be drawn under the notice of {long_date(notice.letter.dated)}."
    page = Page("Withdraw the notice", "Withdraw it", tab_of(notice.case), intro, "Notice withdrawn.", preview=True)
    form = ReasonForm(request, HOLDER_READS, case=notice.case)
    return act(request, page, form, lambda data: draws.withdraw_notice(notice, **data, **by(request)))


@about(DrawNotice, DESK)
def draw(request: HttpRequest, notice: DrawNotice) -> HttpResponse:
    case, securing = notice.case, ledger.securing(notice.permit)
    sources = {str(each.pk): each for each, _ in securing}
    choices = [(each.pk, f"{each}: {dollars(held)}") for each, held in securing]
    form = Form(request, case=case)
    form.fields["assurance"] = fields.one_of("Draw on", choices, initial=next(iter(sources), None))
    form.fields["issuer_address"] = fields.Address("Mailing address of the bank or surety", required=False)
    form.fields["cents"] = fields.Money("Amount", f"The notice still covers {dollars(notice.left_cents)}.")
    unaddressed = [key for key, each in sources.items() if not (each.is_cash or each.issuer_address)]
    layout: list[Any] = ["assurance", *([only_when("assurance", unaddressed, "issuer_address")] if unaddressed else [])]
    form.layout = [*layout, "cents"]
    form.expected.add("issuer_address")
    if (owing := account.due(case)) > 0:
        form.fields["billed"] = fields.one_of(
            "Has this cost been billed already?",
            [("yes", f"Yes, it is part of the {dollars(owing)} due on the Fees tab"), ("no", "No, it is a new cost")],
        )
        form.layout = [*form.layout, "billed"]
    if form.is_sent() and form.cleaned_data["assurance"] in unaddressed and not form.cleaned_data["issuer_address"]:
        form.add_error("issuer_address", "The demand letter needs an address.")

    def service(data: dict[str, Any]) -> object:
        source, billed = sources[data.pop("assurance")], data.pop("billed", "") == "yes"
        return draws.draw(notice, assurance=source, already_billed=billed, **data, **by(request))

    intro = draws.draw_obstacle(notice, clock.today()) or (
        "If the holder may be in default or bankruptcy, go back and flag it for the attorney first. "
        "The holder gets a statement, and a bank or surety gets a demand letter."
    )
    page = Page("Draw on the assurance", "Draw it", tab_of(case), intro, "Recorded.", preview=True)
    return act(request, page, form, service)


class AnswerForm(Form):
    cents = fields.Money("Amount paid", "Enter 0 if it refused. The holder owes whatever it does not pay.")
    method = fields.one_of(
        "Paid by", [(each, each) for each in (account.CHECK, "Bank transfer")], initial=account.CHECK
    )
    reference = fields.PaymentNumber()
    on = fields.Day("Date received", initial=clock.today)


@about(Demand, CLERK)
def answer_demand(request: HttpRequest, demand: Demand) -> HttpResponse:
    intro = f"The office demanded {dollars(demand.cents)} from {demand.payer} on {long_date(demand.made_on)}."
    page = Page("Record the answer to a demand", "Record it", tab_of(demand.case), intro, "Recorded.", preview=True)
    form = AnswerForm(request, case=demand.case, initial={"cents": demand.cents})
    return act(
        request, page, form, lambda data: demands.record_answer(demand, **data, confirmed=form.confirmed, **by(request))
    )


@about(Demand, DESK)
def withdraw_demand(request: HttpRequest, demand: Demand) -> HttpResponse:
    intro = (
        f"The office no longer asks {demand.payer} for {dollars(demand.cents)}. "
        "What was billed before stays on the Fees tab."
    )
    page = Page("Withdraw the demand", "Withdraw it", tab_of(demand.case), intro, "Demand withdrawn.", preview=True)
    form = ReasonForm(request, HOLDER_READS, case=demand.case)
    return act(request, page, form, lambda data: demands.withdraw(demand, **data, **by(request)))


class FlagForm(Form):
    kind = fields.one_of("What is the concern?", AttorneyFlag.Kind.choices)
    note = fields.LongText("What do you know?", "Such as the court and case number. Only staff can read this.", rows=3)
    documents = Attachments("Papers", required=False)


@about(Case, DESK)
def flag(request: HttpRequest, case: Case) -> HttpResponse:
    intro = "Nothing can be drawn or withheld until you record the attorney's advice."
    done = "Flagged. Print the referral and send it to the attorney."
    page = Page("Flag for the attorney", "Flag it", tab_of(case), intro, done)
    return act(request, page, FlagForm(request, case=case), lambda data: attorney.flag(case, **data, **by(request)))


@about(Case, DESK)
def referral(request: HttpRequest, case: Case) -> FileResponse:
    return send_handout(attorney_referral(case), case=case, dated=clock.today())


class AdviceForm(Form):
    attorney = fields.Text("Attorney")
    advice = fields.LongText("What did they advise?", "Only staff can read this.", rows=3)
    on = fields.Day("Date of the advice", initial=clock.today)
    documents = Attachments("Their letter", required=False)


@about(AttorneyFlag, DESK)
def clear_flag(request: HttpRequest, flag: AttorneyFlag) -> HttpResponse:
    intro = "This lifts the flag. If the attorney says to wait, leave the flag and add a note to the case instead."
    page = Page("Record the attorney's advice", "Lift the flag", tab_of(flag.case), intro, "The flag is lifted.")
    form = AdviceForm(request, case=flag.case)
    return act(request, page, form, lambda data: attorney.clear(flag, **data, **by(request)))


class PayeeForm(Form):
    payee = fields.Text("Who gets refunds from now on?")
    reason = fields.Text("What entitles them?", "Such as a written assignment, a court order or a will.")
    documents = Attachments("A copy", required=False)


@about(Assurance, DESK)
def payee(request: HttpRequest, assurance: Assurance) -> HttpResponse:
    intro = f"{sentence(str(assurance))} Refunds now go to {sentence(assurance.payee)}"
    page = Page("Change the payee", "Change the payee", tab_of(assurance.case), intro, "Payee changed.")
    form = PayeeForm(request, case=assurance.case)
    return act(request, page, form, lambda data: instruments.name_payee(assurance, **data, **by(request)))


@about(Assurance, DESK)
def release_unused(request: HttpRequest, assurance: Assurance) -> HttpResponse:
    spare = dollars(sum(ledger.unused_among(ledger.shares(assurance)).values()))
    payee = sentence(assurance.payee)
    intro = f"{sentence(str(assurance))} This releases the {spare} that secures no permit. Its payee is {payee}"
    page = Page("Release what is unused", "Release it", tab_of(assurance.case), intro, "Released.", preview=True)
    form = ReasonForm(request, HOLDER_READS, case=assurance.case)
    return act(request, page, form, lambda data: releases.release_unused(assurance, **data, **by(request)))
