"""Invoices, receipts and notices of a change give the account as it stands when they leave."""

from datetime import datetime

from cases.letters.rules import checked, restate
from cases.letters.wording import Text
from cases.models import AccountEntry, Letter
from cases.services.fees import account


@checked("invoice")
def _invoice(letter: Letter, now: datetime) -> Text | None:
    return account.invoice(letter.case, letter.case.letters.filter(kind="invoice", pk__lte=letter.pk).count())


@checked("payment_receipt")
def _receipt(letter: Letter, now: datetime) -> Text | None:
    if not (payment := letter.subject(AccountEntry)):
        return restate(letter)
    return None if hasattr(payment, "reversal") else account.receipt(payment)


@checked("account_change")
def _change(letter: Letter, now: datetime) -> Text | None:
    lines = letter.case.account.filter(pk__in=letter.subjects.values("key")).select_related("reverses")
    return account.change_notice(list(lines))
