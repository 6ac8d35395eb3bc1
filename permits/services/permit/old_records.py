"""Records from before the portal. They come in as they stand: no letter, no mail, and no clock is started.

A warning whose day has already passed counts as given. The queue shows the date, and later warnings go out as usual.
"""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from accounts.models import Role, User
from cases.access import Who, working_on
from cases.clock import day_of
from cases.formatting import dollars
from cases.models import Case, Counter, Party
from cases.services.sites import set_tax_keys
from cases.timeline import record
from permits.models import Assurance, AssuranceEntry, Permit
from permits.models.old_permit import OldPermit
from permits.services.assurances import ledger
from permits.services.assurances.reminders import warning_due

RECORD_KEEPER = Who("a clerk or administrator", (Role.CLERK, Role.ADMINISTRATOR))


def open_old_case(
    site: Mapping[str, Any], *, tax_keys: Sequence[str], owner: Mapping[str, str], on: date, actor: User
) -> Case:
    """Call inside a transaction. It is numbered in the year that it began."""
    RECORD_KEEPER.require(actor)
    case = Case.objects.create(number=Counter.next_number("SW", on.year), opened_on=on, **site)
    set_tax_keys(case, tax_keys, on)
    case.parties.create(role=Party.Role.OWNER, started_on=on, **owner)
    return case


def add_old_permit(
    case: Case,
    *,
    number: str,
    status: str | None,
    work: str,
    disturbed_sq_ft: Decimal | None,
    has_stormwater_plan: bool,
    issued_on: date,
    expires_on: date | None,
    ended_on: date | None,
    reminded: str = "",
    actor: User,
    now: datetime,
) -> Permit:
    with working_on(case, actor=actor, needs=RECORD_KEEPER) as case:
        state = status or (Permit.State.TERMINATED if ended_on else Permit.State.ACTIVE)
        if state == Permit.State.ACTIVE and expires_on and expires_on < day_of(now):
            state = Permit.State.EXPIRED
        permit = case.permits.create(
            number=number,
            state=state,
            work=work,
            has_stormwater_plan=has_stormwater_plan,
            assurance_cents=0,
            estimate_cents=0,  # None is on record.
            approved_on=issued_on,
            issued_on=issued_on,
            expires_on=expires_on,
            ended_on=ended_on,
            reminded=reminded,
        )
        OldPermit.objects.create(permit=permit, disturbed_sq_ft=disturbed_sq_ft)
        record(case, "permit_issued", f"Permit {number} issued", actor=None, now=now, on=issued_on, shared=True)
        if ended_on:
            summary = f"Permit {number} {'voided' if state == Permit.State.VOID else 'terminated'}"
            record(case, f"permit_{state}", summary, actor=None, now=now, on=ended_on, shared=True)
        return permit


def add_old_assurance(
    case: Case,
    permit: Permit | None,
    instrument: Mapping[str, Any],
    *,
    cents: int,
    received_on: date,
    released_on: date | None,
    actor: User,
    now: datetime,
) -> Assurance:
    """It may have expired. What the permit requires rises to what is held for it."""
    with working_on(case, actor=actor, needs=RECORD_KEEPER) as case:
        if permit and not permit.is_open and not released_on:
            permit = None  # A closed permit can release nothing, so this is held as securing none.
        assurance = Assurance(case=case, **instrument)
        if assurance.is_cash:
            assurance.expires_on = None
        if assurance.expires_on:
            assurance.warned_at_days = warning_due(assurance.expires_on, day_of(now))
        assurance.save()
        raised = max(cents - permit.assurance_owed_cents, 0) if permit else 0
        steps = [(AssuranceEntry.Kind.RECEIVED, cents, raised, received_on, "")]
        if released_on:
            lowered = raised if permit and permit.is_open else 0  # Or the holder would seem to owe it again.
            steps.append((AssuranceEntry.Kind.RELEASED, -cents, -lowered, released_on, assurance.payee))
        for kind, amount, change, on, payee in steps:
            ledger.post(
                assurance, permit, kind, amount, required_change=change, on=on, payee=payee, actor=actor, now=now
            )
            summary = f"Financial assurance of {dollars(cents)} {kind.value}"
            record(case, f"assurance_{kind}", summary, detail=str(assurance), actor=None, now=now, on=on, shared=True)
        return assurance
