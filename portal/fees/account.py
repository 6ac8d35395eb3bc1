"""A case's fees and payments."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from cases import clock, own_time
from cases.access import ANYONE_ON_CASE, CLERK, DESK
from cases.formatting import dollars
from cases.models import AccountEntry, Case
from cases.services.fees import account
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.base import Confirm, Form
from portal.shared.rules import about, by, can_of


class ChargeForm(Form):
    description = fields.Text("What is it for?")
    cents = fields.Money("Amount")


class PaymentForm(Form):
    cents = fields.Money("Amount")
    method = fields.one_of("Paid by", [(method, method) for method in account.METHODS], initial=account.CHECK)
    reference = fields.PaymentNumber()
    payer = fields.Text("From")
    on = fields.Day("Date received", initial=clock.today)


class RefundForm(Form):
    cents = fields.Money("Amount")
    payee = fields.Text("Paid to")
    reason = fields.Text("Reason")
    on = fields.Day("Date paid", initial=clock.today)


class ReversalForm(Form):
    reason = fields.Text("Why is it being reversed?")


def _account_page(case: Case) -> str:
    return reverse("account", args=[case.number])


@about(Case, ANYONE_ON_CASE)
def statement(request: HttpRequest, case: Case) -> HttpResponse:
    earlier, entries = (
        own_time.account(case) if can_of(request).party else (0, list(case.account.select_related("reversal")))
    )
    receipts = case.letters.shared().filter(kind="payment_receipt")
    by_line = dict(receipts.values_list("subjects__key", "pk"))
    reversed_ids = {entry.reverses_id for entry in entries}
    total, demands = earlier + sum(entry.cents for entry in entries), list(case.demands.filter(closed_on=None))
    owing = account.due(case) if demands else total
    context = {
        "case": case,
        "lines": [(entry, by_line.get(entry.pk), entry.pk in reversed_ids) for entry in entries],
        "owing": owing,
        "credit": -owing,
        "earlier": earlier,
        "total": total,
        "demands": demands,
    }
    return render(request, "fees/account.html", context)


@about(Case, DESK)
def charge(request: HttpRequest, case: Case) -> HttpResponse:
    page = Page("Add a charge", "Add the charge", _account_page(case), done="Charge added.")
    form = ChargeForm(request, case=case)
    return act(request, page, form, lambda data: account.charge(case, **data, confirmed=form.confirmed, **by(request)))


@about(Case, CLERK)
def payment(request: HttpRequest, case: Case) -> HttpResponse:
    owing = account.due(case)
    ready = case.permits.filter(state="approved").first()
    back = ready.get_absolute_url() if ready else _account_page(case)
    intro = f"{dollars(owing)} is due." if owing > 0 else "Nothing is due on this case."
    page = Page("Record a payment", "Record the payment", back, intro, "Payment recorded, with a numbered receipt.")
    form = PaymentForm(
        request, case=case, initial={"cents": owing if owing > 0 else None, "payer": str(case.owner or "")}
    )
    return act(
        request, page, form, lambda data: account.record_payment(case, **data, confirmed=form.confirmed, **by(request))
    )


@about(Case, CLERK)
def refund(request: HttpRequest, case: Case) -> HttpResponse:
    credit = -account.balance(case)
    page = Page("Record a refund", "Record the refund", _account_page(case), done="Refund recorded.")
    form = RefundForm(
        request, case=case, initial={"cents": credit if credit > 0 else None, "payee": str(case.owner or "")}
    )
    return act(request, page, form, lambda data: account.refund(case, **data, **by(request)))


@about(AccountEntry, DESK)
def reverse_entry(request: HttpRequest, entry: AccountEntry) -> HttpResponse:
    intro = f"{entry.description}, {dollars(abs(entry.cents))}. A new line cancels it, and the payer is told."
    page = Page(f"Reverse a {entry.kind}", "Reverse it", _account_page(entry.case), intro, "Reversed.", grave=True)
    form = ReversalForm(request, case=entry.case)
    return act(request, page, form, lambda data: account.reverse(entry, **data, **by(request)))


@about(Case, DESK)
def invoice(request: HttpRequest, case: Case) -> HttpResponse:
    intro = "It lists the whole account and what is due."
    page = Page("Send an invoice", "Send the invoice", _account_page(case), intro, "Invoice issued.", preview=True)
    return act(request, page, Confirm(request, case=case), lambda data: account.send_invoice(case, **by(request)))
