"""A case's account of charges, payments, refunds and reversals (195-7E)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime
from typing import Any

from django.db.models import Q, QuerySet, Sum

from accounts.models import User
from accounts.refusals import Refused, ask_once, require_text
from cases import own_time
from cases.access import CLERK, DESK, working_on
from cases.clock import day_of
from cases.formatting import dollars, listed, long_date
from cases.law import law
from cases.letters.issuing import issue
from cases.letters.wording import Text, say
from cases.models import AccountEntry, Case, Counter, Letter, Office
from cases.services.fees.payment_checks import date_doubts, refuse_card_numbers, same_number
from cases.timeline import record, true_date

Kind = AccountEntry.Kind
CHECK = "Check"
METHODS = (CHECK, "Cash", "Card", "Online payment", "Bank transfer")
_COLUMNS = ["Date", "Item", "Amount"]


def balance(case: Case) -> int:
    return case.account.aggregate(cents=Sum("cents"))["cents"] or 0


def due(case: Case) -> int:
    """The balance, less what a bank or surety has been told to pay."""
    owing = balance(case)
    return owing - _demanded(case, owing)


def _demanded(case: Case, owing: int) -> int:
    if owing <= 0:
        return 0
    return min(owing, case.demands.filter(closed_on=None).aggregate(cents=Sum("cents"))["cents"] or 0)


def standing_lines(case: Case) -> QuerySet[AccountEntry]:
    """The case's account, without any mistake or its reversal."""
    return case.account.filter(reversal=None).exclude(kind=Kind.REVERSAL)


def how_to_pay() -> str:
    office = Office.load()
    ways = [office.payment_instructions, office.payment_url and f"Pay online at {office.payment_url}"]
    return "\n".join(filter(None, ways)) or "Contact this office to pay."


def with_balance(text: Text, case: Case) -> Text:
    """Ends a letter with what is owed now, in place of any balance that it gave before."""
    total = balance(case)
    owing = total - _demanded(case, total)
    closing = say.beside(
        text,
        "balance",
        owing=dollars(owing) if owing > 0 else None,
        how_to_pay=how_to_pay() if owing > 0 else None,
        credit=dollars(-owing) if owing < 0 else None,
        settled=not owing,
        demanded=dollars(total - owing) if total > owing else None,
    )
    rest = [block for block in text.blocks if "balance" not in block]
    return replace(text, blocks=[*rest, *({**block, "balance": total} for block in closing.blocks)])


def with_any_balance(text: Text, case: Case) -> Text:
    """For a waiting letter that gave the balance only if it changed it."""
    return with_balance(text, case) if any("balance" in block for block in text.blocks) else text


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


def charge(
    case: Case, *, cents: int, description: str, confirmed: bool = False, actor: User, now: datetime
) -> AccountEntry:
    with working_on(case, actor=actor, needs=DESK) as case:
        if case.publicly_funded:
            raise Refused(f"Publicly funded work owes no fees ({law().cite('fee_exemption')}).")
        require_text(description, "Say what the charge is for.", field="description")
        require_above_zero(cents)
        refuse_card_numbers(description=description)
        same = standing_lines(case).filter(kind=Kind.CHARGE, cents=cents, description__iexact=description)
        ask_once(
            *(f"The same charge was added on {long_date(each.happened_on)}." for each in same[:1]), confirmed=confirmed
        )
        entry = post(case, Kind.CHARGE, cents, description, actor=actor, now=now)
        tell(entry, actor=actor, now=now)
        return entry


def record_payment(
    case: Case,
    *,
    cents: int,
    method: str,
    payer: str,
    reference: str = "",
    on: date | None = None,
    confirmed: bool = False,
    actor: User,
    now: datetime,
) -> Letter:
    with working_on(case, actor=actor, needs=CLERK) as case:
        require_text(payer, "Say who paid.", field="payer")
        require_above_zero(cents)
        refuse_card_numbers(reference=reference, payer=payer)
        doubts = [*date_doubts(case, on, now), *_repeats(case, cents, method, payer, reference, true_date(on, now))]
        if cents > (owing := max(due(case), 0)):
            doubts.append(f"This is {dollars(cents)}, but {f'only {dollars(owing)}' if owing else 'nothing'} is due.")
        ask_once(*doubts, confirmed=confirmed)
        entry = take(case, cents, method=method, payer=payer, reference=reference, on=on, actor=actor, now=now)
        return issue(case, receipt(entry), about=[entry], actor=actor, now=now)


def take(
    case: Case, cents: int, *, method: str, payer: str, on: date | None, actor: User, now: datetime, **details: Any
) -> AccountEntry:
    """Adds a payment under the next receipt number. Call inside the case's lock."""
    number = Counter.next_number("R", day_of(now).year)
    details |= {"receipt_number": number, "method": method, "payer": payer}
    description = f"{method} from {payer}, receipt {number}"
    return post(case, Kind.PAYMENT, -cents, description, actor=actor, now=now, on=on, **details)


def receipt(entry: AccountEntry) -> Text:
    owing = due(entry.case)
    return say(
        "payment_receipt",
        number=entry.receipt_number,
        facts=[
            ["Amount", dollars(-entry.cents)],
            ["From", entry.payer],
            ["Paid by", f"{entry.method} {entry.reference}".strip()],
            ["Date paid", long_date(entry.happened_on)],
        ],
        owing=dollars(owing) if owing > 0 else None,
        credit=dollars(-owing) if owing < 0 else None,
    )


def _repeats(case: Case, cents: int, method: str, payer: str, reference: str, on: date) -> Iterator[str]:
    """One check may pay for two cases, and two people's checks may share a number."""
    earlier = AccountEntry.objects.filter(Q(case=case) | Q(payer__iexact=payer), kind=Kind.PAYMENT, reversal=None)
    for each in earlier.select_related("case"):
        alike = each.case == case and each.cents == -cents
        where = f"on {each.case.number}: {dollars(-each.cents)}, receipt {each.receipt_number}"
        if each.method == method and same_number(each.reference, reference):
            if alike and method == CHECK and each.payer.casefold() == payer.casefold():
                raise Refused(f"This check is already recorded {where}.", field="reference")
            yield f"A payment with this number is already recorded {where}."
        elif alike and each.happened_on == on and not (reference and each.reference):
            yield f"The same amount is already recorded for that day {where}."


def refund(
    case: Case, *, cents: int, payee: str, reason: str, on: date | None = None, actor: User, now: datetime
) -> None:
    with working_on(case, actor=actor, needs=CLERK) as case:
        require_above_zero(cents)
        require_text(payee, "Say who was paid.", field="payee")
        refuse_card_numbers(payee=payee, reason=reason)
        credit = max(-balance(case), 0)
        if cents > credit:
            overpaid = f"Only {dollars(credit)} has" if credit else "Nothing has"
            raise Refused(f"{overpaid} been overpaid. To refund a fee, reverse its charge first.", field="cents")
        first_paid = case.account.filter(kind=Kind.PAYMENT).earliest("happened_on").happened_on
        on = true_date(on, now, not_before=first_paid)
        entry = post(case, Kind.REFUND, cents, f"To {payee}: {reason}", actor=actor, now=now, on=on)
        tell(entry, actor=actor, now=now)


def reverse(entry: AccountEntry, *, reason: str, actor: User, now: datetime) -> None:
    with working_on(entry.case, actor=actor, needs=DESK if entry.kind == Kind.CHARGE else CLERK) as case:
        if entry.kind == Kind.REVERSAL or case.account.filter(reverses=entry).exists():
            raise Refused("A line can be reversed only once, and a reversal not at all. Add a new line instead.")
        if entry.from_assurance and not case.demands.filter(payment=entry).update(payment=None, closed_on=None):
            raise Refused("This was withheld from the assurance. To give it back, reverse the charge and refund it.")
        require_text(reason, "Give the reason.", field="reason")
        refuse_card_numbers(reason=reason)
        tell(undo(entry, reason, actor=actor, now=now), actor=actor, now=now)


def undo(entry: AccountEntry, reason: str, *, actor: User | None, now: datetime) -> AccountEntry:
    description = f"{entry.description} (reversed: {reason})"
    return post(entry.case, Kind.REVERSAL, -entry.cents, description, actor=actor, now=now, reverses=entry)


def tell(entry: AccountEntry, *, actor: User | None, now: datetime) -> None:
    """Gives the payer a line that no other letter explains, and the balance. Call inside the case's lock."""
    case = entry.case
    if waiting := case.letters.waiting().filter(kind="account_change").first():
        waiting.subjects.create(model=entry._meta.label_lower, key=entry.pk)  # Its rule then adds the line.
    elif case.owner and (text := change_notice([entry])):
        issue(case, text, about=[entry], actor=actor, now=now)


def change_notice(entries: Sequence[AccountEntry]) -> Text | None:
    """A line that was reversed before anyone heard of it is left out, with its reversal."""
    keys, undone = {each.pk for each in entries}, {each.reverses_id for each in entries}
    if not (news := [each for each in entries if each.pk not in undone and each.reverses_id not in keys]):
        return None
    void = [each.reverses.receipt_number for each in news if each.reverses and each.reverses.receipt_number]
    text = say("account_change", lines=[_COLUMNS, *map(_row, news)], receipts=listed(void) or None)
    return with_balance(text, news[0].case)


def send_invoice(case: Case, *, actor: User, now: datetime) -> Letter:
    with working_on(case, actor=actor, needs=DESK) as case:
        if not (text := invoice(case, case.letters.filter(kind="invoice").count() + 1)):
            raise Refused("Nothing is due on this case.")
        return issue(case, text, actor=actor, now=now)


def invoice(case: Case, serial: int) -> Text | None:
    if (owing := due(case)) <= 0:
        return None
    earlier, lines = own_time.account(case)
    rows = [
        *([["", "Brought forward from before the permit was transferred", dollars(earlier)]] if earlier else []),
        *map(_row, lines),
        *(
            [long_date(each.made_on), f"Less what we have demanded from {each.payer}", dollars(-each.cents)]
            for each in case.demands.filter(closed_on=None)
        ),
    ]
    table = [_COLUMNS, *rows, ["", "Amount due", dollars(owing)]]
    return say(
        "invoice", number=f"{case.number}-{serial}", balance=dollars(owing), account=table, how_to_pay=how_to_pay()
    )


def _row(entry: AccountEntry) -> list[str]:
    return [long_date(entry.happened_on), f"{entry.get_kind_display()}: {entry.description}", dollars(entry.cents)]


def require_above_zero(cents: int) -> None:
    if cents <= 0:
        raise Refused("Enter an amount above zero.", field="cents")
