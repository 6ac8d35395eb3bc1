"""The office takes in an assurance, asks for more, and keeps each instrument's record up to date."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from cases import clock
from cases.access import DESK
from cases.formatting import dollars, long_date
from cases.law import law
from cases.models import Case
from permits.models import Assurance, Permit
from permits.services.assurances import estimates, instruments, ledger, receiving, replacing
from portal.assurances.pages import tab_of
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.attachments import Attachments
from portal.shared.forms.base import Confirm, Form, only_when, side_by_side
from portal.shared.rules import about, by

_RECORD = "Record it and send the statement"


class InstrumentForm(Form):
    form = fields.one_of("Type", Assurance.Form.choices)
    provided_by = fields.Text("Provided by", "It is released to them.")
    issuer = fields.Text("Bank or surety", required=False)
    issuer_address = fields.Address("Its mailing address", "Demands and releases go there.", required=False)
    reference = fields.Text("Its number", limit=100, required=False)
    expires_on = fields.Day("It expires", required=False)
    on = fields.Day("Date received", initial=clock.today)
    documents = Attachments("A copy", required=False)

    def ask(self, **amounts: fields.Money) -> None:
        self.fields.update(amounts)
        self.expected.add("issuer")
        paper = ("issuer", "issuer_address", side_by_side("reference", "expires_on"))
        self.layout = [
            "form",
            *amounts,
            "provided_by",
            only_when("form", Assurance.Form.values[1:], *paper),
            "on",
            "documents",
        ]


@about(Case, DESK)
def receive(request: HttpRequest, case: Case) -> HttpResponse:
    owing = {f"share_{each.pk}": each for each in case.permits.all() if each.assurance_owed_cents}
    form = InstrumentForm(request, case=case, initial={"provided_by": str(case.owner or "")})
    amounts = {
        name: fields.Money(
            f"Amount for permit {each.number}",
            f"{dollars(each.assurance_owed_cents)} is still required.",
            initial=each.assurance_owed_cents,
            required=len(owing) == 1,
        )
        for name, each in owing.items()
    }
    later = fields.Money("Amount for later phases", "Only if it also covers permits still to come.", required=False)
    form.ask(**amounts, later=later)

    def service(data: dict[str, Any]) -> object:
        shares = {permit: data.pop(name) or 0 for name, permit in (*owing.items(), ("later", None))}
        return receiving.receive_for_phases(case, shares=shares, **data, confirmed=form.confirmed, **by(request))

    intro = "One instrument may secure several phases." if owing else "No permit on this case is owed an assurance."
    page = Page("Receive a financial assurance", _RECORD, tab_of(case), intro, "Assurance recorded.", preview=True)
    return act(request, page, form, service)


@about(Permit, DESK)
def receive_replacement(request: HttpRequest, permit: Permit) -> HttpResponse:
    owed = replacing.replacement_owed_cents(permit)
    form = InstrumentForm(request, case=permit.case)
    form.ask(cents=fields.Money("Amount", initial=owed or None))
    form.fields["provider_address"] = fields.Address(
        "Their mailing address", "For their copy of the statement.", required=False
    )
    form.layout = [*form.layout[:3], "provider_address", *form.layout[3:]]
    intro = (
        f"The new owner must still provide {dollars(owed)} ({law().cite('assurance_new_owner')}). It is held beside "
        "the present assurance, which is released when the transfer is approved."
    )
    page = Page(
        "Receive the new owner's assurance", _RECORD, tab_of(permit.case), intro, "Assurance recorded.", preview=True
    )
    return act(
        request,
        page,
        form,
        lambda data: replacing.receive_replacement(permit, **data, confirmed=form.confirmed, **by(request)),
    )


@about(Assurance, DESK)
def substitute(request: HttpRequest, old: Assurance) -> HttpResponse:
    form = InstrumentForm(request, case=old.case, initial={"provided_by": old.payee})
    form.ask()
    intro = f"Describe the new one, which must be for {dollars(old.held_cents)}. This releases the old one: {old}."
    page = Page("Replace an assurance", "Replace it", tab_of(old.case), intro, "Assurance replaced.", preview=True)
    return act(
        request, page, form, lambda data: replacing.substitute(old, **data, confirmed=form.confirmed, **by(request))
    )


class IncreaseForm(Form):
    cents = fields.Money("How much more?")
    estimate_cents = fields.Money("Estimated cost of completing the plans", "The total required may not exceed it.")
    reason = fields.LongText("Why?", "The holder will read this.", rows=3)


@about(Permit, DESK)
def increase(request: HttpRequest, permit: Permit) -> HttpResponse:
    itemized = estimates.latest_estimate(permit.case, permit)
    initial = {"estimate_cents": itemized.cents if itemized else permit.estimate_cents}
    intro = f"Permit {permit.number} now requires {dollars(permit.assurance_cents or 0)}."
    page = Page(
        "Require more assurance", "Send the letter", tab_of(permit.case), intro, "The amount is raised.", preview=True
    )
    form = IncreaseForm(request, case=permit.case, initial=initial)
    return act(request, page, form, lambda data: receiving.require_more(permit, **data, **by(request)))


class ShareForm(Form):
    cents = fields.Money("Amount")

    def ask_permit(self, case: Case, most: int | None = None) -> dict[str, Permit]:
        owing = {each.number: each for each in case.permits.all() if each.assurance_owed_cents}
        choices = [(name, f"{name}: {dollars(each.assurance_owed_cents)} is owed") for name, each in owing.items()]
        self.fields = {"permit": fields.one_of("For which permit?", choices), **self.fields}
        if len(owing) == 1:
            (only,) = owing.values()
            self.initial.update({"permit": only.number, "cents": min(filter(None, (only.assurance_owed_cents, most)))})
        return owing


class AdditionForm(ShareForm):
    on = fields.Day("Date received", initial=clock.today)
    documents = Attachments("A copy of the rider or deposit slip", required=False)


@about(Assurance, DESK)
def add_to(request: HttpRequest, assurance: Assurance) -> HttpResponse:
    form = AdditionForm(request, case=assurance.case)
    owing = form.ask_permit(assurance.case)
    intro = f"{assurance}, now {dollars(assurance.held_cents)}. Enter only the amount added."
    page = Page("Record an increase", _RECORD, tab_of(assurance.case), intro, "Increase recorded.", preview=True)
    return act(
        request,
        page,
        form,
        lambda data: receiving.add_to(assurance, permit=owing[data.pop("permit")], **data, **by(request)),
    )


@about(Assurance, DESK)
def allocate(request: HttpRequest, assurance: Assurance) -> HttpResponse:
    form, spare = ShareForm(request, case=assurance.case), ledger.shares(assurance).get(None, 0)
    owing = form.ask_permit(assurance.case, spare)
    intro = f"{assurance} has {dollars(spare)} kept for later phases."
    page = Page("Use it for a permit", _RECORD, tab_of(assurance.case), intro, "Recorded.", preview=True)
    return act(
        request,
        page,
        form,
        lambda data: receiving.allocate(assurance, permit=owing[data.pop("permit")], **data, **by(request)),
    )


class RenewalForm(Form):
    expires_on = fields.Day("New expiry date")
    on = fields.Day("Date the renewal came", initial=clock.today)
    documents = Attachments("A copy", required=False)


@about(Assurance, DESK)
def renew(request: HttpRequest, assurance: Assurance) -> HttpResponse:
    intro = f"{assurance}. Its expiry date is {long_date(assurance.expires_on) if assurance.expires_on else 'not set'}."
    page = Page("Record a renewal", "Record the renewal", tab_of(assurance.case), intro, "Renewal recorded.")
    form = RenewalForm(request, case=assurance.case)
    return act(request, page, form, lambda data: instruments.renew(assurance, **data, **by(request)))


@about(Assurance, DESK)
def write_off(request: HttpRequest, assurance: Assurance) -> HttpResponse:
    intro = f"{assurance}. Do this if it will not be renewed. It leaves the ledger, and the holder owes a new one."
    page = Page(
        "Record that it has lapsed", "Record the lapse", tab_of(assurance.case), intro, "Recorded.", preview=True
    )
    form = Confirm(request, case=assurance.case)
    return act(request, page, form, lambda data: instruments.write_off(assurance, **by(request)))


@about(Permit, DESK)
def receive_assurance(request: HttpRequest, permit: Permit) -> HttpResponse:
    owed = permit.assurance_owed_cents
    form = InstrumentForm(request, case=permit.case, initial={"provided_by": str(permit.case.owner)})
    form.ask(cents=fields.Money("Amount", initial=owed))
    intro = f"{dollars(owed)} is required. The holder gets a written statement ({law().cite('assurance_statement')})."
    page = Page(
        "Receive the financial assurance",
        "Record it and send the statement",
        permit.get_absolute_url(),
        intro,
        "Assurance recorded.",
        preview=True,
    )
    return act(
        request, page, form, lambda data: receiving.receive(permit, **data, confirmed=form.confirmed, **by(request))
    )
