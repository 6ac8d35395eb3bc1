"""Partial and final releases, and what is withheld from them (195-8C(6) to (8))."""

from collections.abc import Sequence
from datetime import date, datetime

from django.db import transaction

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases.clock import day_of
from cases.formatting import dollars
from cases.models import AccountEntry, Case, Demand, Hold, Letter
from cases.services.fees import account
from cases.services.fees.account import require_above_zero
from cases.timeline import record
from permits.letters.assurances import issuer_release, release_table, say, withheld_cents
from permits.models import Assurance, AssuranceEntry, Permit
from permits.services.assurances import attorney, draws, ledger
from permits.services.assurances.ledger import Kind


def check_release_part(permit: Permit, cents: int) -> None:
    """Whether the amount can be asked for. A hold or a notice of a draw stops only the release itself."""
    if not (held := permit.held_cents):
        raise Refused(f"The office holds no assurance for permit {permit.number}.", field="cents")
    require_above_zero(cents)
    if cents >= held:
        message = f"Enter less than the {dollars(held)} held. The last of it is released when the permit is terminated."
        raise Refused(message, field="cents")


def parts_of_release(permit: Permit, cents: int, today: date) -> list[tuple[Assurance, int]]:
    """What each instrument would give up. Refuses if the release cannot be made now."""
    check_release_part(permit, cents)
    _require_no_hold(permit.case)
    if cents > permit.held_cents - (noticed := draws.noticed_cents(permit)):
        message = f"{dollars(noticed)} is under notice of a draw and must stay. Release less, or withdraw the notice."
        raise Refused(message, field="cents")
    # An expired instrument goes first, so that what stays can still be used.
    securing = sorted(ledger.securing(permit), key=lambda share: not share[0].has_expired(today))
    parts = []
    for assurance, held in securing:
        if part := min(held, cents):
            parts.append((assurance, part))
            cents -= part
    return parts


def to_withhold(case: Case, parts: Sequence[tuple[Assurance, int]], today: date) -> int:
    """What releasing these parts today would keep back."""
    collectable = sum(cents for assurance, cents in parts if not assurance.has_expired(today))
    return min(collectable, max(account.due(case), 0))


@transaction.atomic
def release_part(
    permit: Permit, *, cents: int, reason: str, on: date | None = None, actor: User, now: datetime
) -> list[AssuranceEntry]:
    """Releases `cents`, less what is unpaid, and lowers the amount required. Call inside the case's lock."""
    parts = parts_of_release(permit, cents, on or day_of(now))
    return give_back(permit, parts, Kind.PARTLY_RELEASED, reason=reason, on=on, actor=actor, now=now)


@transaction.atomic
def pay_out(permit: Permit, *, on: date | None = None, actor: User, now: datetime) -> list[AssuranceEntry]:
    """Releases all that secures this permit, less unpaid fees and costs. Call inside the case's lock."""
    draws.close_notices(permit, now)
    entries = give_back(permit, ledger.securing(permit), Kind.RELEASED, on=on, actor=actor, now=now)
    offered = [(each, each.held_cents) for each in permit.offered_assurances.filter(state__in=Assurance.OPEN)]
    return entries + give_back(None, offered, Kind.RELEASED, withhold=False, on=on, actor=actor, now=now)


def release_unused(assurance: Assurance, *, reason: str, actor: User, now: datetime) -> Letter:
    """Returns what secures no permit: the share of a phase never built, or a buyer's when the sale fell through."""
    with ledger.holding(assurance, actor=actor) as assurance:
        if not (unused := ledger.unused_among(ledger.shares(assurance))):
            raise Refused("All of this assurance secures a permit. It is released when the permit is terminated.")
        require_text(reason, "Give the reason.", field="reason")
        from_holder = not assurance.offered_for_id
        if from_holder:
            _require_no_hold(assurance.case)
        entries = []
        for permit, cents in unused.items():
            entries += give_back(
                permit, [(assurance, cents)], Kind.RELEASED, reason=reason, withhold=from_holder, actor=actor, now=now
            )
        withheld = withheld_cents(entries) > 0
        text = say("assurance_returned", reason=reason, table=release_table(entries), withheld=withheld)
        text = account.with_balance(text, assurance.case) if withheld else text
        return ledger.write(entries, text, also=ledger.provider_of(assurance), actor=actor, now=now)


def give_back(
    permit: Permit | None,
    parts: Sequence[tuple[Assurance, int]],
    kind: AssuranceEntry.Kind,
    *,
    reason: str = "",
    withhold: bool = True,
    on: date | None = None,
    actor: User,
    now: datetime,
) -> list[AssuranceEntry]:
    """Takes each part off the ledger: unpaid items first, and the rest to the instrument's payee."""
    entries: list[AssuranceEntry] = []
    for assurance, part in parts:
        day, cents = ledger.day_for(assurance, on, now), part
        # Nothing can be collected from an expired instrument, so the items stay due.
        collectable = withhold and not assurance.has_expired(day)
        lines = []
        for description, unpaid in unpaid_items(assurance.case) if collectable else []:
            if withheld := min(unpaid, cents):
                attorney.require_clear(assurance.case)
                lines.append((Kind.WITHHELD, withheld, "", description))
                cents -= withheld
        demand = ledger.demand_on(assurance, part - cents, day)
        if cents:
            lines.append((kind, cents, assurance.payee, reason))
        made = []
        for line_kind, amount, payee, why in lines:
            lowered = -amount if kind == Kind.PARTLY_RELEASED else 0
            entry = ledger.post(
                assurance,
                permit,
                line_kind,
                -amount,
                required_change=lowered,
                payee=payee,
                reason=why,
                demand=demand if line_kind == Kind.WITHHELD else None,
                on=day,
                actor=actor,
                now=now,
            )
            _record(entry, actor, now)
            made.append(entry)
        tell_issuer(made, actor=actor, now=now)
        entries += made
    return entries


def tell_issuer(entries: Sequence[AssuranceEntry], *, actor: User, now: datetime) -> None:
    """A bank or surety reduces or cancels an instrument only on the office's written word."""
    assurance = entries[0].assurance
    if not assurance.is_cash and not assurance.has_expired(day_of(now)):
        ledger.write(entries, issuer_release(entries), to=ledger.issuer_of(assurance), actor=actor, now=now)


def unpaid_items(case: Case) -> list[tuple[str, int]]:
    return unpaid_among(list(account.standing_lines(case)), list(case.demands.filter(closed_on=None)))


def unpaid_among(lines: Sequence[AccountEntry], demands: Sequence[Demand]) -> list[tuple[str, int]]:
    """What is due, as charges. A payment or a demand settles a charge of its exact amount, or else the oldest."""
    charges = [line for line in lines if line.kind == AccountEntry.Kind.CHARGE]
    for payment in (line for line in lines if line.kind == AccountEntry.Kind.PAYMENT):
        if settled := [each for each in charges if each.cents == -payment.cents and each.pk < payment.pk]:
            charges.remove(settled[-1] if payment.from_assurance else settled[0])
    for demand in demands:
        if settled := [each for each in charges if each.cents == demand.cents]:
            charges.remove(settled[-1])
    owing, items = sum(line.cents for line in lines) - sum(each.cents for each in demands), []
    for charge in reversed(charges):
        if (unpaid := min(charge.cents, owing)) > 0:
            items.append((charge.description, unpaid))
            owing -= unpaid
    return [*([("Earlier balance", owing)] if owing > 0 else []), *reversed(items)]


def _record(entry: AssuranceEntry, actor: User, now: datetime) -> None:
    outcome = f"released to {entry.payee}" if entry.payee else f"{entry.label.lower()} for unpaid fees and costs"
    summary = f"{dollars(-entry.cents)} of the assurance {outcome}"
    detail, on = f"{entry.assurance}\n{entry.reason}".strip(), entry.happened_on
    record(entry.case, f"assurance_{entry.kind}", summary, detail=detail, actor=actor, now=now, on=on, shared=True)
    if entry.kind == Kind.WITHHELD and not entry.demand:
        ledger.pay_account(entry, actor=actor, now=now)


def _require_no_hold(case: Case) -> None:
    if hold := case.holds.filter(blocks=Hold.Blocks.TERMINATION, lifted_on=None).first():
        raise Refused(f"Nothing can be released while this hold stands: {hold.reason}")
