"""A mistake in the ledger gets a reversing entry."""

from datetime import datetime

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases.access import DESK, working_on
from cases.clock import day_of
from cases.letters.issuing import issue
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
        assurance, sides = entry.assurance, _made_with(entry)
        ledger.rewrite(sides, [], reason=reason, actor=actor, now=now)
        case.demands.filter(pk=entry.demand_id, closed_on=None).update(closed_on=day_of(now))
        for line in entry.account_lines.filter(reversal=None):
            account.undo(line, reason, actor=actor, now=now)
        summary = f"Assurance entry reversed: {dollars(abs(entry.cents))} {entry.get_kind_display().lower()}"
        record(case, "assurance_reversed", summary, detail=f"{assurance}\n{reason}", actor=actor, now=now, shared=True)
        also = [ledger.issuer_of(assurance)] if ledger.issuer_was_told(sides) else []
        issue(case, correction(AssuranceEntry.objects.get(pk=entry.pk), reason), also=also, actor=actor, now=now)


def _made_with(entry: AssuranceEntry) -> list[AssuranceEntry]:
    """A move is undone whole, and so is a demand."""
    if entry.demand:
        return list(entry.demand.entries.all())
    if entry.kind != Kind.MOVED:
        return [entry]
    return [entry.moved_from, entry] if entry.moved_from else [entry, entry.moved_to]
