from datetime import datetime

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases.access import DESK, working_on
from cases.clock import day_of
from cases.models import Case, Hold
from cases.timeline import record


def place(case: Case, *, blocks: str, reason: str, actor: User, now: datetime) -> Hold:
    with working_on(case, actor=actor, needs=DESK) as case:
        if blocks not in Hold.Blocks.values:
            raise Refused("Choose what the hold stops.", field="blocks")
        require_text(reason, "Give the reason. The applicant will see it.", field="reason")
        hold = case.holds.create(blocks=blocks, reason=reason, placed_by=actor, placed_on=day_of(now))
        summary = f"Hold placed on {hold.get_blocks_display().lower()}"
        record(case, "hold_placed", summary, detail=reason, actor=actor, now=now, shared=True)
        return hold


def lift(hold: Hold, *, actor: User, now: datetime) -> None:
    with working_on(hold.case, actor=actor, needs=DESK) as case:
        if case.holds.filter(pk=hold.pk, lifted_on=None, lifts_itself=True).exists():
            raise Refused("This hold cannot be lifted by hand. It ends when its violation or appeal is closed.")
        if not case.holds.filter(pk=hold.pk, lifted_on=None).update(lifted_on=day_of(now)):
            raise Refused("This hold has already been lifted.")
        record(case, "hold_lifted", "Hold lifted", detail=hold.reason, actor=actor, now=now, shared=True)


def keep(case: Case, blocks: Hold.Blocks, reason: str, *, actor: User, now: datetime) -> Hold:
    """A hold that only `let_go` ends. Call inside the case's lock; its cause records the event."""
    return case.holds.create(blocks=blocks, reason=reason, placed_by=actor, placed_on=day_of(now), lifts_itself=True)


def let_go(hold: Hold, now: datetime) -> None:
    Hold.objects.filter(pk=hold.pk, lifted_on=None).update(lifted_on=day_of(now))
