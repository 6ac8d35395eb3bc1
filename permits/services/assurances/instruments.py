"""An instrument's renewal or lapse, its details, and who gets its refunds."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases.access import DESK, working_on
from cases.clock import day_of
from cases.corrections import change_fields, record_correction
from cases.formatting import dollars, long_date
from cases.letters.issuing import issue
from cases.models import Document, Letter
from cases.timeline import record, true_date
from permits.letters.assurances import say
from permits.models import Assurance
from permits.services.assurances import ledger
from permits.services.assurances.receiving import checked_details

_DETAILS = {
    "form": "Type",
    "provided_by": "Provided by",
    "issuer": "Bank or surety",
    "issuer_address": "Its address",
    "reference": "Number",
    "expires_on": "Expiry date",
}
_DATED = ("issuer", "reference", "expires_on")


def renew(
    assurance: Assurance,
    *,
    expires_on: date,
    on: date | None = None,
    documents: Sequence[Document] = (),
    actor: User,
    now: datetime,
) -> Letter:
    with ledger.holding(assurance, actor=actor) as assurance:
        if not (before := assurance.expires_on):
            raise Refused("This assurance has no expiry date, so it needs no renewal.")
        if expires_on <= before:
            raise Refused(f"Enter a date after the present expiry, {long_date(before)}.", field="expires_on")
        if expires_on < day_of(now):
            raise Refused("That date has already passed.", field="expires_on")
        on = true_date(on, now, not_before=ledger.received_on(assurance))
        assurance.expires_on = expires_on
        _note_changes(assurance, {"expires_on": before}, on)
        record(
            assurance.case,
            "assurance_renewed",
            f"Financial assurance renewed through {long_date(expires_on)}",
            detail=f"{assurance}. Its expiry date was {long_date(before)}.",
            documents=documents,
            actor=actor,
            now=now,
            on=on,
            shared=True,
        )
        text = say("assurance_renewed", what=assurance, held=dollars(assurance.held_cents), expires_on=expires_on)
        return issue(assurance.case, text, about=[assurance], actor=actor, now=now)


def write_off(assurance: Assurance, *, actor: User, now: datetime) -> Letter:
    """An expired instrument leaves the ledger, and the holder owes its amount again."""
    with ledger.holding(assurance, actor=actor) as assurance:
        if not assurance.has_expired(day_of(now)):
            raise Refused("This assurance has not expired.")
        shares = ledger.shares(assurance)
        entries = [
            ledger.post(assurance, permit, ledger.Kind.LAPSED, -cents, actor=actor, now=now)
            for permit, cents in shares.items()
        ]
        summary = f"Financial assurance of {dollars(sum(shares.values()))} lapsed"
        record(assurance.case, "assurance_lapsed", summary, detail=str(assurance), actor=actor, now=now, shared=True)
        owed = sum(permit.assurance_owed_cents for permit in shares if permit)
        text = say(
            "assurance_lapsed", what=assurance, expires_on=assurance.expires_on, owed=dollars(owed) if owed else None
        )
        return ledger.write(entries, text, actor=actor, now=now)


def correct_details(
    assurance: Assurance, *, on: date | None = None, reason: str, actor: User, now: datetime, **details: Any
) -> None:
    """Without a day they were wrong from the start. With one, statements for earlier days keep what was true then."""
    with working_on(assurance.case, actor=actor, needs=DESK) as case:
        assurance = case.assurances.get(pk=assurance.pk)
        new = {name: details.get(name, getattr(assurance, name)) for name in _DETAILS}
        if (new["form"] == Assurance.Form.CASH) != assurance.is_cash and assurance.entries.filter(cents__lt=0).exists():
            raise Refused("Money has been taken from it as this type. Strike those entries first.", field="form")
        new |= checked_details(**new)
        was = {name: getattr(assurance, name) for name in _DATED}
        changes = change_fields(assurance, new, _DETAILS)
        _note_changes(assurance, was, true_date(on, now, not_before=ledger.received_on(assurance)) if on else None)
        case.demands.filter(entries__assurance=assurance, closed_on=None).update(payer=assurance.issuer)
        # Nobody was told its address, and a change since then leaves what we wrote true.
        misled = not on and any(each.label != _DETAILS["issuer_address"] for each in changes)
        told = case.letters.filter(assurance_entries__assurance=assurance) if misled else []
        what = "the details of a financial assurance"
        record_correction(case, what, changes, reason=reason, told=told, actor=actor, now=now)


def name_payee(
    assurance: Assurance, *, payee: str, reason: str, documents: Sequence[Document] = (), actor: User, now: datetime
) -> None:
    """Refunds go to whoever provided it, even after the land changes hands, unless staff name someone else."""
    with ledger.holding(assurance, actor=actor) as assurance:
        require_text(payee, "Name the person or firm.", field="payee")
        require_text(reason, "Say what entitles them to it.", field="reason")
        detail = f"{assurance}. The payee was {assurance.payee}.\n{reason}"
        assurance.assigned_to = payee
        assurance.save()
        summary = f"Refunds of the assurance now go to {payee}"
        record(
            assurance.case,
            "assurance_payee",
            summary,
            detail=detail,
            documents=documents,
            actor=actor,
            now=now,
            shared=True,
        )


def _note_changes(assurance: Assurance, was: dict[str, Any], on: date | None) -> None:
    for name, value in was.items():
        if on and value != getattr(assurance, name):
            former = {"day" if name == "expires_on" else "text": value}
            assurance.former_details.create(name=name, changed_on=on, **former)
    if was["expires_on"] != assurance.expires_on:
        assurance.warned_at_days = None
        ledger.take_back_warnings(assurance)
    assurance.save()
