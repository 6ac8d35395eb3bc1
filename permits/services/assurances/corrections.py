"""A mistake in the ledger gets a reversing entry."""

from datetime import date, datetime
from typing import Any

from accounts.models import User
from accounts.refusals import Refused, ask_once, require_text
from cases.access import DESK, working_on
from cases.clock import day_of
from cases.corrections import Change, change_fields, record_correction
from cases.formatting import dollars, long_date
from cases.letters.issuing import issue
from cases.services.fees import account
from cases.services.fees.payment_checks import date_doubts
from cases.timeline import record, true_date
from permits.letters.assurances import correction
from permits.models import AssuranceEntry, Permit
from permits.services.assurances import ledger
from permits.services.assurances.ledger import Kind
from permits.services.assurances.releases import tell_issuer
from permits.services.guards import acting_on
from permits.terms import check_assurance

RECEIPTS, RELEASES = (Kind.RECEIVED, Kind.INCREASED), (Kind.PARTLY_RELEASED, Kind.RELEASED)


def reverse(entry: AssuranceEntry, *, reason: str, actor: User, now: datetime) -> None:
    """The reversal bears the mistake's date, so that a statement for any day shows what was really held."""
    with working_on(entry.case, actor=actor, needs=DESK) as case:
        entry = AssuranceEntry.objects.get(pk=entry.pk)
        if entry.kind == Kind.REVERSAL or hasattr(entry, "reversal"):
            raise Refused("An entry can be reversed only once, and a reversal not at all. Record it again instead.")
        require_text(reason, "Say what the mistake was.", field="reason")
        assurance, sides = entry.assurance, _made_with(entry)
        ledger.rewrite(sides, [], reason=reason, actor=actor, now=now)
        case.demands.filter(entries=entry, closed_on=None).update(closed_on=day_of(now))
        for line in entry.account_lines.filter(reversal=None):
            account.undo(line, reason, actor=actor, now=now)
        summary = f"Assurance entry reversed: {dollars(abs(entry.cents))} {entry.get_kind_display().lower()}"
        record(case, "assurance_reversed", summary, detail=f"{assurance}\n{reason}", actor=actor, now=now, shared=True)
        also = [ledger.issuer_of(assurance)] if ledger.issuer_was_told(sides) else []
        issue(case, correction(AssuranceEntry.objects.get(pk=entry.pk), reason), also=also, actor=actor, now=now)


def correct(
    entry: AssuranceEntry,
    *,
    cents: int,
    on: date,
    payee: str = "",
    reason: str,
    confirmed: bool = False,
    actor: User,
    now: datetime,
) -> None:
    """Puts right a receipt or a release. On a closed permit, the final release follows a corrected receipt."""
    with working_on(entry.case, actor=actor, needs=DESK) as case:
        entry = AssuranceEntry.objects.get(pk=entry.pk)
        if entry.kind not in RECEIPTS + RELEASES or hasattr(entry, "reversal"):
            raise Refused("This entry can only be struck, or has been corrected already.")
        account.require_above_zero(cents)
        doubts = date_doubts(case, true_date(on, now), now) if on != entry.happened_on else []
        if entry.kind in RELEASES:
            require_text(payee, "Say who it was released to.", field="payee")
        right = _instead_of(entry, cents if entry.cents > 0 else -cents, happened_on=on, payee=payee)
        pairs = [
            ("Amount", dollars(abs(entry.cents)), dollars(cents)),
            ("Date", long_date(entry.happened_on), long_date(on)),
            ("Released to", entry.payee, payee),
        ]
        swaps = {entry: right}
        if (last := _final_release(entry)) and (more := right.cents - entry.cents):
            if more <= last.cents:
                raise Refused(f"Only {dollars(-last.cents)} was released from it. Strike the later entries first.")
            swaps[last] = _instead_of(last, last.cents - more)
            pairs.append((f"Released to {last.payee}", dollars(-last.cents), dollars(more - last.cents)))
            doubts.append(f"This also puts {dollars(more - last.cents)} on record as released. Check that it was.")
        ask_once(*doubts, confirmed=confirmed)
        ledger.rewrite(list(swaps), list(swaps.values()), reason=reason, actor=actor, now=now)
        for wrong, new in swaps.items():
            _hand_on_letters(wrong, new, actor, now)
        told = set(case.letters.filter(assurance_entries__in=list(swaps)))
        if entry.permit and any(each.kind == Kind.RELEASED for each in swaps):  # The first release did not link it.
            told |= set(case.letters.about(entry.permit).filter(kind="termination"))
        changes = [Change(*each) for each in pairs if each[1] != each[2]]
        what = f"the ledger of the financial assurance ({entry.assurance})"
        record_correction(case, what, changes, reason=reason, told=told, actor=actor, now=now)


def redate_part(permit: Permit, *, was: date, on: date, actor: User, now: datetime) -> None:
    """The letter that approved a partial release left on another day. Call inside the case's lock."""
    released = permit.assurance_entries.filter(
        kind__in=(Kind.PARTLY_RELEASED, Kind.WITHHELD), required_change__lt=0, happened_on=was, reversal=None
    )
    for entry in list(released):
        right = _instead_of(
            entry, entry.cents, happened_on=ledger.day_for(entry.assurance, on, now), demand=entry.demand
        )
        ledger.rewrite([entry], [right], reason="Its letter left on another day.", actor=actor, now=now)
        right.account_lines.set(entry.account_lines.all())
        right.letters.set(entry.letters.all())
        entry.letters.clear()


def correct_required(
    permit: Permit, *, assurance_cents: int, estimate_cents: int, reason: str, actor: User, now: datetime
) -> None:
    with acting_on(permit, actor=actor, now=now, needs=DESK) as permit:
        if assurance_cents < (held := permit.held_cents):
            message = f"The office holds {dollars(held)}. Correct the ledger first, or approve a partial release."
            raise Refused(message, field="assurance_cents")
        if assurance_cents > (permit.assurance_cents or 0):
            raise Refused("To ask for more, use Require more, whose letter can be appealed.", field="assurance_cents")
        check_assurance(permit.case, assurance_cents, estimate_cents, field="assurance_cents")
        values = {"assurance_cents": assurance_cents, "estimate_cents": estimate_cents}
        changes = change_fields(permit, values, {"assurance_cents": "Required", "estimate_cents": "Cost estimate"})
        told = permit.case.letters.about(permit).filter(kind__in=("assurance_increase", "permit", "permit_approval"))
        what = f"the financial assurance that permit {permit.number} requires"
        record_correction(permit.case, what, changes, reason=reason, told=told, actor=actor, now=now)


def _instead_of(entry: AssuranceEntry, cents: int, **changes: Any) -> AssuranceEntry:
    kept = {name: getattr(entry, name) for name in ("permit", "kind", "payee", "reason", "happened_on")}
    required_change = cents if entry.required_change == entry.cents else entry.required_change
    return AssuranceEntry(**{**kept, **changes}, cents=cents, required_change=required_change)


def _final_release(receipt: AssuranceEntry) -> AssuranceEntry | None:
    if receipt.kind not in RECEIPTS or not receipt.permit or receipt.permit.is_open:
        return None
    return receipt.assurance.entries.filter(permit=receipt.permit, kind=Kind.RELEASED, reversal=None).last()


def _hand_on_letters(wrong: AssuranceEntry, right: AssuranceEntry, actor: User, now: datetime) -> None:
    """A waiting letter to the holder is remade from the new entry. One to the issuer is written afresh."""
    for letter in wrong.letters.filter(canceled=False):
        if letter.is_waiting and letter.kind == "issuer_release":
            tell_issuer([*letter.assurance_entries.filter(reversal=None), right], actor=actor, now=now)
        else:
            right.letters.add(letter)


def _made_with(entry: AssuranceEntry) -> list[AssuranceEntry]:
    """A move is undone whole, and so is a demand."""
    if entry.demand:
        return list(entry.demand.entries.filter(reversal=None))
    if entry.kind != Kind.MOVED:
        return [entry]
    return [entry.moved_from, entry] if entry.moved_from else [entry, entry.moved_to]
