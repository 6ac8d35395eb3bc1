"""What becomes of a demand on a bond, escrow account or letter of credit: it is paid, refused or withdrawn."""

from datetime import date, datetime

from accounts.models import User
from accounts.refusals import Refused, ask_once, require_text
from cases.access import CLERK, DESK, working_on
from cases.clock import day_of
from cases.corrections import mistaken, record_correction
from cases.formatting import dollars
from cases.letters.issuing import issue
from cases.models import Demand, Letter
from cases.services.fees import account
from cases.services.fees.payment_checks import refuse_card_numbers
from cases.timeline import record, true_date
from permits.letters.assurances import say
from permits.models import AssuranceEntry
from permits.services.assurances import ledger
from permits.services.assurances.ledger import Kind
from permits.services.assurances.releases import tell_issuer


def record_answer(
    demand: Demand,
    *,
    cents: int,
    method: str = account.CHECK,
    reference: str = "",
    on: date | None = None,
    confirmed: bool = False,
    actor: User,
    now: datetime,
) -> Letter:
    """Records what the issuer paid, which may be nothing. The holder owes the rest."""
    with working_on(demand.case, actor=actor, needs=CLERK) as case:
        demand = _still_open(demand)
        if not 0 <= cents <= demand.cents:
            raise Refused(f"Enter no more than the {dollars(demand.cents)} demanded.", field="cents")
        refuse_card_numbers(reference=reference)
        on, short = true_date(on, now, not_before=demand.made_on), demand.cents - cents
        ask_once(
            f"This closes the demand, and the holder owes the other {dollars(short)}." if short else "",
            confirmed=confirmed,
        )
        entries = list(demand.entries.filter(reversal=None))
        if cents:
            demand.payment = account.take(
                case,
                cents,
                method=method,
                payer=demand.payer,
                reference=reference,
                from_assurance=True,
                on=on,
                actor=actor,
                now=now,
            )
            demand.payment.assurance_entries.set(entries)
        demand.closed_on = on
        demand.save()
        if short:
            summary = f"{demand.payer} did not pay {dollars(short)} that was demanded"
            record(case, "demand_refused", summary, actor=actor, now=now, on=on, shared=True)
        text = say(
            "demand_answered",
            issuer=demand.payer,
            demanded=dollars(demand.cents),
            paid=dollars(cents) if cents else None,
            paid_on=on,
            receipt=demand.payment.receipt_number if demand.payment else None,
            short=dollars(short) if short else None,
        )
        return ledger.write(entries, account.with_balance(text, case), actor=actor, now=now)


def strike_answer(demand: Demand, *, reason: str, actor: User, now: datetime) -> None:
    with working_on(demand.case, actor=actor, needs=CLERK) as case:
        demand = case.demands.get(pk=demand.pk)
        if not is_answered(demand):
            raise Refused("No answer to this demand is on record.")
        paid = dollars(demand.cents - demand.unpaid_cents)
        if demand.payment:
            account.undo(demand.payment, reason, actor=actor, now=now)
        demand.payment = demand.closed_on = None
        demand.save()
        told = case.letters.filter(kind="demand_answered", assurance_entries__demand=demand)
        changes, what = [mistaken("Paid", paid)], f"the answer to our demand on {demand.payer}"
        record_correction(case, what, changes, reason=reason, told=told, owed_changed=True, actor=actor, now=now)


def is_answered(demand: Demand) -> bool:
    return demand.closed_on is not None and demand.entries.filter(reversal=None).exists()


def withdraw(demand: Demand, *, reason: str, actor: User, now: datetime) -> None:
    with working_on(demand.case, actor=actor, needs=DESK):
        require_text(reason, "Give the reason. The holder will read it.", field="reason")
        drop(_still_open(demand), reason, actor=actor, now=now)


def drop(demand: Demand, reason: str, *, actor: User, now: datetime) -> None:
    """What was to be drawn is held again, and what was to be withheld is released. Call inside the case's lock."""
    case, entries = demand.case, list(demand.entries.filter(reversal=None))
    first, told = entries[0], ledger.issuer_was_told(entries)
    demand.closed_on = day_of(now)
    demand.save()
    released = []
    if first.kind == Kind.WITHHELD:
        lowered = sum(each.required_change for each in entries)
        released.append(
            AssuranceEntry(
                permit=first.permit,
                kind=Kind.PARTLY_RELEASED if lowered else Kind.RELEASED,
                cents=-demand.cents,
                required_change=lowered,
                payee=first.assurance.payee,
                reason=reason,
                happened_on=first.happened_on,
            )
        )
    elif account.balance(case) >= demand.cents:  # The charge came with the draw, and nobody has paid it.
        for charge in first.account_lines.filter(reversal=None):
            account.undo(charge, reason, actor=actor, now=now)
    ledger.rewrite(entries, released, reason=reason, actor=actor, now=now)
    for letter in first.letters.waiting().exclude(kind__in=ledger.TO_THE_ISSUER):
        letter.assurance_entries.add(*released)
    summary = f"Demand of {dollars(demand.cents)} on {demand.payer} withdrawn"
    record(case, "demand_withdrawn", summary, detail=reason, actor=actor, now=now, shared=True)
    if released and not told:  # The letter that the issuer never got also held the rest of the release.
        rest = AssuranceEntry.objects.filter(letters__in=first.letters.filter(kind="issuer_release"), reversal=None)
        tell_issuer([*rest.distinct(), *released], actor=actor, now=now)
    text = say(
        "demand_withdrawn",
        issuer=demand.payer,
        demanded=dollars(demand.cents),
        what=first.assurance,
        reason=reason,
        payee=first.assurance.payee if released else None,
    )
    also = [ledger.issuer_of(first.assurance)] if told else []
    issue(case, account.with_balance(text, case), also=also, actor=actor, now=now)


def _still_open(demand: Demand) -> Demand:
    demand = Demand.objects.get(pk=demand.pk)
    if demand.closed_on:
        raise Refused("This demand is already closed.")
    return demand
