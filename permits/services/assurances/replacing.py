"""One instrument in place of another: a new owner's (195-8B(4)(a)), or the same holder's from another bank."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any

from django.db import transaction
from django.db.models import Sum

from accounts.models import User
from accounts.refusals import Refused
from cases.access import DESK
from cases.law import law
from cases.letters.layout import Recipient
from cases.models import Document, Letter
from cases.timeline import record
from cases.words import dollars
from permits.models import Assurance, AssuranceEntry, Permit
from permits.models.permit import assurance_owed
from permits.services.acting import acting_on
from permits.services.assurances import attorney, draws, ledger
from permits.services.assurances.ledger import Kind
from permits.services.assurances.receiving import new_instrument, take_in
from permits.services.assurances.releases import give_back, tell_issuer


def replacement_cents(permit: Permit) -> int:
    """What a new owner has put up for a pending transfer. It is no part of `Permit.held_cents` until then."""
    return AssuranceEntry.objects.filter(assurance__offered_for=permit).aggregate(cents=Sum("cents"))["cents"] or 0


def replacement_owed_cents(permit: Permit) -> int:
    return assurance_owed(permit.assurance_cents, replacement_cents(permit))


def receive_replacement(
    permit: Permit,
    *,
    cents: int,
    provider_address: str = "",
    on: date | None = None,
    documents: Sequence[Document] = (),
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
        also = [Recipient.at(assurance.provided_by, provider_address)] if provider_address else []
        return take_in(
            assurance, {None: cents}, Kind.RECEIVED, also=also, on=on, documents=documents, actor=actor, now=now
        )


@transaction.atomic
def complete_replacement(permit: Permit, *, actor: User, now: datetime) -> list[AssuranceEntry]:
    """Puts the new owner's assurance in force. Returns the former owner's release. Call inside the case's lock."""
    permit.refresh_from_db(fields=["assurance_cents"])
    if owed := replacement_owed_cents(permit):
        section = law().cite("assurance_new_owner")
        raise Refused(f"The new owner must first provide {dollars(owed)} of financial assurance ({section}).")
    draws.close_notices(permit, now)
    reason = "The permit was transferred."
    released = give_back(permit, ledger.securing(permit), Kind.RELEASED, reason=reason, actor=actor, now=now)
    for assurance in permit.offered_assurances.filter(state=Assurance.State.OFFERED):
        ledger.require_in_force(assurance, now)
        assurance.accept()
        if cents := min(assurance.held_cents, permit.assurance_owed_cents):
            ledger.move(assurance, None, permit, cents, actor=actor, now=now)
            summary = f"{dollars(cents)} from {assurance.provided_by} now secures {permit.number}"
            record(permit.case, "assurance_moved", summary, detail=str(assurance), actor=actor, now=now, shared=True)
        if spare := ledger.shares(assurance).get(None):  # Less is required than when it was put up.
            why = "More than the permit requires."
            give_back(None, [(assurance, spare)], Kind.RELEASED, reason=why, withhold=False, actor=actor, now=now)
    return released


def substitute(
    old: Assurance,
    *,
    on: date | None = None,
    documents: Sequence[Document] = (),
    actor: User,
    now: datetime,
    **instrument: Any,
) -> Letter:
    """The new instrument takes over every share of the old. Nothing is withheld, since no less is held."""
    with ledger.holding(old, actor=actor) as old:
        attorney.require_clear(old.case)
        new, shares = new_instrument(old.case, **instrument, offered_for=old.offered_for, now=now), ledger.shares(old)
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
