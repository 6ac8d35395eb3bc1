"""A case's account of charges, payments, refunds and reversals (195-7E)."""

import re
from dataclasses import replace
from datetime import date, datetime
from typing import Any

from django.db.models import Sum

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases.access import CLERK, DESK, working_on
from cases.clock import day_of
from cases.law import law
from cases.letters.issuing import cancel_unsent, issue
from cases.letters.wording import Text, say
from cases.models import AccountEntry, Case, Counter, Letter, Office
from cases.timeline import record, true_date
from cases.words import dollars, long_date

Kind = AccountEntry.Kind
RECEIPT_NUMBER = re.compile(r"R-\d{4}-\d+")


def balance(case: Case) -> int:
    return case.account.aggregate(cents=Sum("cents"))["cents"] or 0


def how_to_pay() -> str:
    office = Office.load()
    ways = [office.payment_instructions, office.payment_url and f"Pay online at {office.payment_url}"]
    return "\n".join(filter(None, ways)) or "Contact this office to pay."


def with_balance(text: Text, case: Case) -> Text:
    """Ends a letter with what is owed now, in place of any balance that it gave before."""
    owing = balance(case)
    closing = say.beside(
        text,
        "balance",
        owing=dollars(owing) if owing > 0 else None,
        how_to_pay=how_to_pay() if owing > 0 else None,
        credit=dollars(-owing) if owing < 0 else None,
        settled=not owing,
    )
    rest = [block for block in text.blocks if "balance" not in block]
    return replace(text, blocks=[*rest, *({**block, "balance": owing} for block in closing.blocks)])


def post(
    case: Case,
    kind: AccountEntry.Kind,
    cents: int,
    description: str,
    *,
    actor: User | None,
    now: datetime,
    on: date | None = None,
    **links: Any,
) -> AccountEntry:
    """Adds a line and its event. Call inside the case's lock."""
    on = true_date(on, now)
    summary = f"{kind.label} of {dollars(abs(cents))}"
    record(case, kind.value, summary, detail=description, actor=actor, now=now, on=on, shared=True)
    return case.account.create(
        kind=kind, cents=cents, description=description, happened_on=on, recorded_at=now, actor=actor, **links
    )


def charge(case: Case, *, cents: int, description: str, actor: User, now: datetime) -> AccountEntry:
    with working_on(case, actor=actor, needs=DESK) as case:
        if case.publicly_funded:
            raise Refused(f"Publicly funded work owes no fees ({law().cite('fee_exemption')}).")
        require_text(description, "Say what the charge is for.", field="description")
        require_above_zero(cents)
        return post(case, Kind.CHARGE, cents, description, actor=actor, now=now)


def record_payment(
    case: Case,
    *,
    cents: int,
    method: str,
    payer: str,
    reference: str = "",
    on: date | None = None,
    actor: User,
    now: datetime,
) -> Letter:
    with working_on(case, actor=actor, needs=CLERK) as case:
        require_text(payer, "Say who paid.", field="payer")
        require_above_zero(cents)
        number = Counter.next_number("R", day_of(now).year)
        paid_by = f"{method} {reference}".strip()
        description = f"{paid_by} from {payer}, receipt {number}"
        entry = post(case, Kind.PAYMENT, -cents, description, actor=actor, now=now, on=on, receipt_number=number)
        facts = [
            ["Amount", dollars(cents)],
            ["From", payer],
            ["Paid by", paid_by],
            ["Date paid", long_date(entry.happened_on)],
        ]
        owing = balance(case)
        text = say(
            "payment_receipt",
            number=number,
            facts=facts,
            owing=dollars(owing) if owing > 0 else None,
            credit=dollars(-owing) if owing < 0 else None,
        )
        return issue(case, text, actor=actor, now=now)


def refund(
    case: Case, *, cents: int, payee: str, reason: str, on: date | None = None, actor: User, now: datetime
) -> None:
    with working_on(case, actor=actor, needs=CLERK) as case:
        require_above_zero(cents)
        credit = max(-balance(case), 0)
        if cents > credit:
            overpaid = f"Only {dollars(credit)} has" if credit else "Nothing has"
            raise Refused(f"{overpaid} been overpaid. To refund a fee, reverse its charge first.", field="cents")
        post(case, Kind.REFUND, cents, f"To {payee}: {reason}", actor=actor, now=now, on=on)


def reverse(entry: AccountEntry, *, reason: str, actor: User, now: datetime) -> None:
    with working_on(entry.case, actor=actor, needs=DESK if entry.kind == Kind.CHARGE else CLERK) as case:
        if entry.kind == Kind.REVERSAL or case.account.filter(reverses=entry).exists():
            raise Refused("A line can be reversed only once, and a reversal not at all. Add a new line instead.")
        if entry.from_assurance:
            raise Refused("This was withheld from the assurance. To give it back, reverse the charge and refund it.")
        require_text(reason, "Give the reason.", field="reason")
        undo(entry, reason, actor=actor, now=now)
        if entry.receipt_number:
            cancel_unsent(case.letters.filter(kind="payment_receipt", title__contains=entry.receipt_number))


def undo(entry: AccountEntry, reason: str, *, actor: User | None, now: datetime) -> None:
    description = f"{entry.description} (reversed: {reason})"
    post(entry.case, Kind.REVERSAL, -entry.cents, description, actor=actor, now=now, reverses=entry)


def send_invoice(case: Case, *, actor: User, now: datetime) -> Letter:
    with working_on(case, actor=actor, needs=DESK) as case:
        if (owing := balance(case)) <= 0:
            raise Refused("Nothing is due on this case.")
        rows = [
            [long_date(entry.happened_on), f"{entry.get_kind_display()}: {entry.description}", dollars(entry.cents)]
            for entry in case.account.all()
        ]
        text = say(
            "invoice",
            number=f"{case.number}-{case.letters.filter(kind='invoice').count() + 1}",
            balance=dollars(owing),
            account=[["Date", "Item", "Amount"], *rows, ["", "Amount due", dollars(owing)]],
            how_to_pay=how_to_pay(),
        )
        return issue(case, text, actor=actor, now=now)


def require_above_zero(cents: int) -> None:
    if cents <= 0:
        raise Refused("Enter an amount above zero.", field="cents")
