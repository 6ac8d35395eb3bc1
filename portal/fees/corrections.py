"""Correcting a line of a case's account."""

from collections.abc import Iterable
from typing import Any

from django.http import HttpRequest
from django.urls import reverse

from accounts.models import User
from cases.access import CLERK
from cases.models import AccountEntry, Case
from cases.services.fees import account_corrections
from portal.fees.account import ChargeForm, PaymentForm
from portal.shared.corrections.kinds import Correction
from portal.shared.forms.base import Form
from portal.shared.rules import By


class AccountLine(Correction[AccountEntry]):
    model, slug = AccountEntry, "account-line"
    strikes = staticmethod(account_corrections.strike)
    mistake = "The line stays, and a new one cancels it. The payer is told the balance."

    def title(self, row: AccountEntry) -> str:
        return account_corrections.title(row)

    def on_case(self, case: Case) -> Iterable[AccountEntry]:
        return case.account.select_related("reversal")

    def is_offered(self, row: AccountEntry, user: User) -> bool:
        standing = row.kind != row.Kind.REVERSAL and not hasattr(row, "reversal") and not row.from_assurance
        return standing and (row.kind == row.Kind.CHARGE or user.holds(*CLERK.staff))

    def form(self, request: HttpRequest, row: AccountEntry) -> Form | None:
        if row.kind == row.Kind.PAYMENT:
            paid = {name: getattr(row, name) for name in ("method", "reference", "payer")}
            return PaymentForm(request, initial={**paid, "cents": -row.cents, "on": row.happened_on})
        if row.kind == row.Kind.CHARGE and account_corrections.stands_alone(row):
            return ChargeForm(request, initial={"cents": row.cents, "description": row.description})
        return None

    def apply(self, row: AccountEntry, data: dict[str, Any], *, reason: str, confirmed: bool, by: By) -> None:
        if row.kind == row.Kind.PAYMENT:
            account_corrections.correct_payment(row, **data, reason=reason, confirmed=confirmed, **by)
        else:
            account_corrections.correct_charge(row, **data, reason=reason, confirmed=confirmed, **by)

    def back(self, row: AccountEntry) -> str:
        return reverse("account", args=[row.case.number])
