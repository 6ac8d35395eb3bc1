"""The one place that writes to an assurance's ledger. Call inside the case's lock.

On no date is an instrument's share for a permit below zero, and an open permit never holds more than it requires.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from itertools import accumulate
from typing import Any

from django.db.models import Max, Sum

from accounts.models import User
from accounts.refusals import Refused
from cases import outbox
from cases.access import DESK, working_on
from cases.clock import day_of
from cases.formatting import dollars, long_date
from cases.letters.issuing import issue
from cases.letters.layout import Recipient
from cases.letters.wording import Text
from cases.models import Demand, Letter
from cases.services.fees import account
from permits.models import Assurance, AssuranceEntry, Permit

Kind = AssuranceEntry.Kind
State = Assurance.State
TO_THE_ISSUER = ("assurance_demand", "issuer_release")

# Where an entry leaves its instrument: with something still held, and with nothing.
_STATE_AFTER: dict[str, tuple[State | None, State | None]] = {
    Kind.INCREASED: (State.INCREASED, None),
    Kind.DRAWN: (State.DRAWN, State.SPENT),
    Kind.WITHHELD: (State.PARTLY_RELEASED, State.SPENT),
    Kind.PARTLY_RELEASED: (State.PARTLY_RELEASED, State.RELEASED),
    Kind.RELEASED: (State.PARTLY_RELEASED, State.RELEASED),
    Kind.LAPSED: (None, State.LAPSED),
}


@contextmanager
def holding(assurance: Assurance, *, actor: User) -> Iterator[Assurance]:
    """Locks the case and yields the instrument as it is now."""
    with working_on(assurance.case, actor=actor, needs=DESK) as case:
        current = case.assurances.get(pk=assurance.pk)
        if not current.is_open:
            raise Refused("The office no longer holds this assurance.")
        yield current


def post(
    assurance: Assurance,
    permit: Permit | None,
    kind: AssuranceEntry.Kind,
    cents: int,
    *,
    required_change: int = 0,
    on: date | None = None,
    actor: User,
    now: datetime,
    **details: Any,
) -> AssuranceEntry:
    entry = assurance.entries.create(
        permit=permit,
        kind=kind,
        cents=cents,
        required_change=required_change,
        happened_on=on or day_of(now),
        recorded_at=now,
        actor=actor,
        **details,
    )
    _settle(assurance, permit, cents, required_change)
    _advance(assurance, kind)
    return entry


def rewrite(
    wrong: Sequence[AssuranceEntry], right: Sequence[AssuranceEntry], *, reason: str, actor: User, now: datetime
) -> None:
    """Reverses entries of one instrument, and saves any new ones in their place. Only the outcome must balance.

    A reversal bears the mistake's date, so that a statement for any day shows what was really held.
    """
    assurance = wrong[0].assurance
    reversals = [
        AssuranceEntry(
            permit=each.permit,
            kind=Kind.REVERSAL,
            cents=-each.cents,
            required_change=-each.required_change,
            happened_on=each.happened_on,
            reason=reason,
            notice=each.notice,
            reverses=each,
        )
        for each in wrong
    ]
    made = [*reversals, *right]
    for entry in made:
        entry.assurance, entry.actor, entry.recorded_at = assurance, actor, now
        entry.save()
    for permit in dict.fromkeys(entry.permit for entry in made):
        its = [entry for entry in made if entry.permit == permit]
        _settle(assurance, permit, sum(each.cents for each in its), sum(each.required_change for each in its))
    _advance(assurance, Kind.REVERSAL)


def _settle(assurance: Assurance, permit: Permit | None, cents: int, required_change: int) -> None:
    daily = assurance.entries.filter(permit=permit).values("happened_on").annotate(net=Sum("cents"))
    if min(accumulate(day["net"] for day in daily.order_by("happened_on"))) < 0:
        raise Refused("That would take out more than was held. Correct the later entries first.")
    if permit:
        permit.refresh_from_db(fields=["assurance_cents"])
        required = (permit.assurance_cents or 0) + required_change
        if cents > 0 and permit.is_open and permit.held_cents > required:
            raise Refused(f"The office would hold more than the {dollars(required)} that {permit.number} requires.")
        if required_change:
            permit.assurance_cents = required
            permit.save(update_fields=["assurance_cents"])


def received_on(assurance: Assurance) -> date:
    return assurance.entries.earliest("happened_on").happened_on


def day_for(assurance: Assurance, on: date | None, now: datetime) -> date:
    """The day that a letter left or a board decided, unless some of the money came in only after that."""
    last_in = assurance.entries.filter(cents__gt=0, reversal=None, reverses=None).aggregate(day=Max("happened_on"))[
        "day"
    ]
    return max(on, last_in or on) if on else day_of(now)


def move(
    assurance: Assurance,
    source: Permit | None,
    target: Permit | None,
    cents: int,
    *,
    on: date | None = None,
    actor: User,
    now: datetime,
) -> list[AssuranceEntry]:
    taken = post(assurance, source, Kind.MOVED, -cents, on=on, actor=actor, now=now)
    return [taken, post(assurance, target, Kind.MOVED, cents, moved_from=taken, on=on, actor=actor, now=now)]


def shares(assurance: Assurance) -> dict[Permit | None, int]:
    """What the instrument holds for each permit."""
    return shares_in(assurance.entries.select_related("permit"))


def shares_in(entries: Iterable[AssuranceEntry]) -> dict[Permit | None, int]:
    held: dict[Permit | None, int] = {}
    for entry in sorted(entries, key=lambda each: (each.permit_id is None, each.permit_id)):
        held[entry.permit] = held.get(entry.permit, 0) + entry.cents
    return {permit: cents for permit, cents in held.items() if cents > 0}


def unused_among(held: Mapping[Permit | None, int]) -> dict[Permit | None, int]:
    """The shares that secure nothing: a later phase's, a buyer's, or what a correction left on a closed permit."""
    return {permit: cents for permit, cents in held.items() if not (permit and permit.is_open)}


def securing(permit: Permit) -> list[tuple[Assurance, int]]:
    """Each instrument with its share for the permit. Cash is first: using any other means a claim on its issuer."""
    found = Assurance.objects.filter(entries__permit=permit).annotate(held=Sum("entries__cents")).filter(held__gt=0)
    return [(each, each.held) for each in sorted(found, key=lambda each: (not each.is_cash, each.pk))]


def demand_on(assurance: Assurance, cents: int, on: date) -> Demand | None:
    """The office already has cash. Anything else it must ask for."""
    if assurance.is_cash or not cents:
        return None
    return assurance.case.demands.create(payer=assurance.issuer or str(assurance)[:200], cents=cents, made_on=on)


def pay_account(entry: AssuranceEntry, *, actor: User, now: datetime) -> None:
    """Cash that the office takes is a payment on the case's account, so that no cost is collected twice."""
    source: dict[str, Any] = {
        "method": entry.get_kind_display(),
        "payer": "the financial assurance",
        "from_assurance": True,
    }
    entry.account_lines.add(
        account.take(entry.case, -entry.cents, **source, on=entry.happened_on, actor=actor, now=now)
    )


def issuer_of(assurance: Assurance) -> Recipient:
    return Recipient.at(assurance.issuer, assurance.issuer_address)


def issuer_was_told(entries: Sequence[AssuranceEntry]) -> bool:
    return Letter.objects.sent().filter(assurance_entries__in=entries, kind__in=TO_THE_ISSUER).exists()


def provider_of(assurance: Assurance) -> list[Recipient]:
    """A buyer is not on the case, so they get copies only if we have their address."""
    return [Recipient.at(assurance.provided_by, assurance.provider_address)] if assurance.provider_address else []


def write(
    entries: Sequence[AssuranceEntry],
    text: Text,
    *,
    to: Recipient | None = None,
    also: Sequence[Recipient] = (),
    actor: User,
    now: datetime,
) -> Letter:
    """A letter about these entries, which is taken back if they are reversed before it goes."""
    letter = issue(entries[0].case, text, to=to, also=also, actor=actor, now=now)
    letter.assurance_entries.set(entries)
    return letter


def require_amount(cents: int, most: int, what: str) -> None:
    if not 0 < cents <= most:
        raise Refused(f"Enter an amount above zero and up to the {dollars(most)} {what}.", field="cents")


def require_in_force(assurance: Assurance, now: datetime) -> None:
    if assurance.expires_on and assurance.has_expired(day_of(now)):
        raise Refused(f"{assurance} expired on {long_date(assurance.expires_on)}. Record its renewal first.")


def warning_key(assurance: Assurance) -> str:
    return f"assurance-expiry:{assurance.pk}:"


def take_back_warnings(assurance: Assurance) -> None:
    outbox.take_back(warning_key(assurance))


def _advance(assurance: Assurance, kind: str) -> None:
    if kind == Kind.REVERSAL:
        _recount(assurance)
    elif target := _STATE_AFTER.get(kind, (None, None))[not assurance.held_cents]:
        {
            State.INCREASED: assurance.increase,
            State.DRAWN: assurance.draw,
            State.PARTLY_RELEASED: assurance.release_part,
            State.RELEASED: assurance.release,
            State.SPENT: assurance.spend,
            State.LAPSED: assurance.lapse,
        }[target]()
    assurance.save()
    if not assurance.is_open:
        take_back_warnings(assurance)


def _recount(assurance: Assurance) -> None:
    standing = assurance.entries.filter(reversal=None).exclude(kind=Kind.REVERSAL).values_list("kind", flat=True)
    empty = not assurance.held_cents
    reached = [state for kind in standing if (state := _STATE_AFTER.get(kind, (None, None))[empty])]
    if empty and not reached and assurance.is_open:
        assurance.void()
    elif empty and not reached:
        assurance.correct(State.VOID)
    elif assurance.offered_for_id and not empty:
        assurance.correct(State.OFFERED)
    else:
        assurance.correct(reached[-1] if reached else State.HELD)
