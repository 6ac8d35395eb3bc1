"""An instrument's renewal or lapse, its details, and who gets its refunds."""

from collections.abc import Sequence
from datetime import date, datetime

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases.clock import day_of
from cases.letters.issuing import issue
from cases.models import Document, Letter
from cases.timeline import record, true_date
from cases.words import dollars, long_date
from permits.letters.assurance import say
from permits.models import Assurance
from permits.services.assurances import ledger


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
        _change(assurance, on, expires_on=expires_on)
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
    assurance: Assurance,
    *,
    issuer: str,
    issuer_address: str,
    reference: str,
    expires_on: date | None,
    on: date | None = None,
    actor: User,
    now: datetime,
) -> None:
    """Statements for days before `on` keep the former details."""
    with ledger.holding(assurance, actor=actor) as assurance:
        if assurance.is_cash:
            raise Refused("Cash has no bank, surety or expiry date.")
        require_text(issuer, "Name the bank or surety.", field="issuer")
        was = assurance.expires_on
        rows = [
            ("Bank or surety", assurance.issuer, issuer),
            ("Its address", assurance.issuer_address, issuer_address),
            ("Number", assurance.reference, reference),
            ("Expiry date", was and long_date(was), expires_on and long_date(expires_on)),
        ]
        if not (changes := [f"{label} was: {old or 'blank'}" for label, old, new in rows if old != new]):
            return
        on = true_date(on, now, not_before=ledger.received_on(assurance))
        assurance.issuer_address = issuer_address
        _change(assurance, on, issuer=issuer, reference=reference, expires_on=expires_on)
        summary, detail = "Details of the financial assurance corrected", "\n".join([str(assurance), *changes])
        record(assurance.case, "assurance_corrected", summary, detail=detail, actor=actor, now=now, shared=True)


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


def _change(assurance: Assurance, on: date, **details: str | date | None) -> None:
    for name, value in details.items():
        if (was := getattr(assurance, name)) == value:
            continue
        setattr(assurance, name, value)
        if name == "expires_on":
            assurance.former_details.create(name=name, day=was, changed_on=on)
            assurance.warned_at_days = None
            ledger.take_back_warnings(assurance)
        else:
            assurance.former_details.create(name=name, text=was, changed_on=on)
    assurance.save()
