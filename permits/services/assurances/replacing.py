"""One instrument in place of another: a new owner's (195-8B(4)(a)), or the same holder's from another bank."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any

from django.db import transaction
from django.db.models import Sum

from accounts.models import User
from accounts.refusals import Refused, ask_once
from cases.access import DESK
from cases.formatting import dollars
from cases.law import law
from cases.models import Document, Letter
from cases.timeline import record
from permits.models import Assurance, AssuranceEntry, Permit
from permits.models.permit import assurance_owed
from permits.services.assurances import attorney, draws, ledger
from permits.services.assurances.ledger import Kind
from permits.services.assurances.receiving import doubts_about, new_instrument, take_in
from permits.services.assurances.releases import give_back, tell_issuer
from permits.services.guards import acting_on


def replacement_cents(permit: Permit) -> int:
    """What a new owner has put up for a pending transfer. It is no part of `Permit.held_cents` until then."""
    offered = AssuranceEntry.objects.filter(assurance__offered_for=permit, assurance__state=Assurance.State.OFFERED)
    return offered.aggregate(cents=Sum("cents"))["cents"] or 0


def replacement_owed_cents(permit: Permit) -> int:
    return assurance_owed(permit.assurance_cents, replacement_cents(permit))


def receive_replacement(
    permit: Permit,
    *,
    cents: int,
    on: date | None = None,
    documents: Sequence[Document] = (),
    confirmed: bool = False,
    actor: User,
    now: datetime,
    **instrument: Any,
) -> Letter:
    """The new owner is not on the case yet, so their copy of the statement goes to `provider_address`."""
    with acting_on(permit, actor=actor, now=now, needs=DESK) as permit:
        if not (owed := replacement_owed_cents(permit)):
            raise Refused(f"A new owner owes no further assurance on permit {permit.number}.")
        ledger.require_amount(cents, owed, "still required of the new owner")
        assurance = new_instrument(permit.case, **instrument, offered_for=permit, now=now)
        ask_once(*doubts_about(assurance, on, now), confirmed=confirmed)
        return take_in(assurance, {None: cents}, Kind.RECEIVED, on=on, documents=documents, actor=actor, now=now)


def require_no_notice(permit: Permit) -> None:
    """The former owner's assurance is about to be released."""
    if noticed := draws.noticed_cents(permit):
        raise Refused(
            f"{dollars(noticed)} is under notice of a draw on {permit.number}. Draw it or withdraw the notice."
        )


@transaction.atomic
def complete_replacement(permit: Permit, *, on: date | None = None, actor: User, now: datetime) -> list[AssuranceEntry]:
    """Puts the new owner's assurance in force. Returns the former owner's release. Call inside the case's lock."""
    permit.refresh_from_db(fields=["assurance_cents"])
    if owed := replacement_owed_cents(permit):
        section = law().cite("assurance_new_owner")
        raise Refused(f"The new owner must first provide {dollars(owed)} of financial assurance ({section}).")
    require_no_notice(permit)
    reason = "The permit was transferred."
    released = give_back(permit, ledger.securing(permit), Kind.RELEASED, reason=reason, on=on, actor=actor, now=now)
    for assurance in permit.offered_assurances.filter(state=Assurance.State.OFFERED):
        ledger.require_in_force(assurance, now)
        assurance.accept()
        day = ledger.day_for(assurance, on, now)
        if cents := min(assurance.held_cents, permit.assurance_owed_cents):
            ledger.move(assurance, None, permit, cents, on=day, actor=actor, now=now)
            summary = f"{dollars(cents)} from {assurance.provided_by} now secures {permit.number}"
            record(
                permit.case,
                "assurance_moved",
                summary,
                detail=str(assurance),
                actor=actor,
                now=now,
                on=day,
                shared=True,
            )
        if spare := ledger.shares(assurance).get(None):  # Less is required than when it was put up.
            why = "More than the permit requires."
            give_back(
                None, [(assurance, spare)], Kind.RELEASED, reason=why, withhold=False, on=day, actor=actor, now=now
            )
    return released


def substitute(
    old: Assurance,
    *,
    on: date | None = None,
    documents: Sequence[Document] = (),
    confirmed: bool = False,
    actor: User,
    now: datetime,
    **instrument: Any,
) -> Letter:
    """The new instrument takes over every share of the old. Nothing is withheld, since no less is held."""
    with ledger.holding(old, actor=actor) as old:
        attorney.require_clear(old.case)
        if old.state == Assurance.State.RETURNABLE:
            raise Refused("Its transfer did not go ahead, so return it instead.")
        kept = {name: getattr(old, name) for name in ("offered_for", "buyer", "provider_address")}
        new, shares = new_instrument(old.case, **instrument, **kept, now=now), ledger.shares(old)
        ask_once(*doubts_about(new, on, now), confirmed=confirmed)
        released = [
            ledger.post(
                old, permit, Kind.RELEASED, -cents, payee=old.payee, reason=f"Replaced by: {new}", actor=actor, now=now
            )
            for permit, cents in shares.items()
        ]
        summary = f"{dollars(sum(shares.values()))} of the assurance replaced, and released to {old.payee}"
        record(old.case, "assurance_released", summary, detail=str(old), actor=actor, now=now, shared=True)
        tell_issuer(released, actor=actor, now=now)
        return take_in(new, shares, Kind.RECEIVED, on=on, documents=documents, actor=actor, now=now)
