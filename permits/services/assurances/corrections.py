"""A mistake in the ledger gets a reversing entry."""

from datetime import datetime

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases.access import DESK, working_on
from cases.letters.issuing import cancel_unsent, issue
from cases.models import Delivery
from cases.services import account
from cases.timeline import record
from cases.words import dollars
from permits.letters.assurance import correction
from permits.models import AssuranceEntry
from permits.services.assurances import ledger
from permits.services.assurances.ledger import Kind


def reverse(entry: AssuranceEntry, *, reason: str, actor: User, now: datetime) -> None:
    """The reversal bears the mistake's date, so that a statement for any day shows what was really held."""
    with working_on(entry.case, actor=actor, needs=DESK) as case:
        entry = AssuranceEntry.objects.get(pk=entry.pk)
        if entry.kind == Kind.REVERSAL or hasattr(entry, "reversal"):
            raise Refused("An entry can be reversed only once, and a reversal not at all. Record it again instead.")
        require_text(reason, "Say what the mistake was.", field="reason")
        assurance, sides = entry.assurance, _both_sides(entry)
        if closed := [side.permit for side in sides if side.permit and not side.permit.is_open]:
            raise Refused(f"Permit {closed[0].number} is closed, and its ledger with it.")
        if assurance.offered_for and not assurance.offered_for.is_open:
            raise Refused(f"Permit {assurance.offered_for.number} is closed, and its ledger with it.")
        for side in sides:
            ledger.post(
                assurance,
                side.permit,
                Kind.REVERSAL,
                -side.cents,
                required_change=-side.required_change,
                on=side.happened_on,
                reason=reason,
                notice=side.notice,
                reverses=side,
                actor=actor,
                now=now,
            )
        for line in entry.account_lines.filter(reversal=None):
            account.undo(line, reason, actor=actor, now=now)
        summary = f"Assurance entry reversed: {dollars(abs(entry.cents))} {entry.get_kind_display().lower()}"
        record(case, "assurance_reversed", summary, detail=f"{assurance}\n{reason}", actor=actor, now=now, shared=True)
        letters = case.letters.filter(assurance_entries__in=sides)
        still_true = AssuranceEntry.objects.filter(assurance__case=case, reversal=None)
        cancel_unsent(letters.exclude(assurance_entries__in=still_true))
        to_issuer = Delivery.objects.filter(letter__in=letters, is_addressee=True, party=None, letter__canceled=False)
        also = [ledger.issuer_of(assurance)] if to_issuer.exists() else []
        issue(case, correction(entry, reason), also=also, actor=actor, now=now)


def _both_sides(entry: AssuranceEntry) -> list[AssuranceEntry]:
    """A move is undone whole, starting where the money came from."""
    if entry.kind != Kind.MOVED:
        return [entry]
    return [entry.moved_from, entry] if entry.moved_from else [entry, entry.moved_to]
