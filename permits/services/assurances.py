"""Receiving and releasing financial assurances (195-8C)."""

from collections.abc import Sequence
from datetime import date, datetime

from django.db.models import Sum

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases.access import DESK
from cases.clock import day_of
from cases.letters.issuing import issue
from cases.models import AccountEntry, Counter, Document, Letter
from cases.services import account
from cases.timeline import record, true_date
from cases.words import dollars
from permits.letters.assurance import assurance_statement
from permits.models import Assurance, AssuranceEntry, Permit
from permits.services.acting import acting_on


def receive(
    permit: Permit,
    *,
    form: str,
    cents: int,
    provided_by: str,
    issuer: str = "",
    reference: str = "",
    expires_on: date | None = None,
    on: date | None = None,
    documents: Sequence[Document] = (),
    actor: User,
    now: datetime,
) -> Letter:
    with acting_on(permit, actor=actor, now=now, needs=DESK) as permit:
        on, owed = true_date(on, now), permit.assurance_owed_cents
        if not owed:
            raise Refused("No assurance is owed on this permit. A reviewer sets the amount in the permit's terms.")
        if not 0 < cents <= owed:
            raise Refused(f"Enter an amount above zero and up to the {dollars(owed)} still required.", field="cents")
        if form not in Assurance.Form.values:
            raise Refused("Choose the type of assurance.", field="form")
        require_text(provided_by, "Say who provided it. It is released to them.", field="provided_by")
        if form != Assurance.Form.CASH:
            require_text(issuer, "Name the bank or surety.", field="issuer")
        if expires_on and expires_on < day_of(now):
            raise Refused("That instrument has already expired.", field="expires_on")
        assurance = permit.case.assurances.create(
            form=form, provided_by=provided_by, issuer=issuer, reference=reference, expires_on=expires_on
        )
        entry = assurance.entries.create(
            permit=permit, kind=AssuranceEntry.Kind.RECEIVED, cents=cents, happened_on=on, recorded_at=now, actor=actor
        )
        record(
            permit.case,
            "assurance_received",
            f"Financial assurance of {dollars(cents)} received",
            detail=str(assurance),
            documents=documents,
            actor=actor,
            now=now,
            on=on,
            shared=True,
        )
        return issue(permit.case, assurance_statement(entry), actor=actor, now=now)


def pay_out(permit: Permit, *, actor: User, now: datetime) -> list[AssuranceEntry]:
    """Releases all that secures this permit, less unpaid fees (195-8C(8)). Call inside the case's lock."""
    case, entries = permit.case, []
    securing = case.assurances.filter(entries__permit=permit).annotate(held=Sum("entries__cents"))
    # Cash first: keeping part of anything else means a claim on a bank or surety.
    for assurance in sorted(securing, key=lambda each: (each.form != Assurance.Form.CASH, each.pk)):
        withheld = min(max(account.balance(case), 0), assurance.held)
        shares = (
            (AssuranceEntry.Kind.WITHHELD, withheld, ""),
            (AssuranceEntry.Kind.RELEASED, assurance.held - withheld, assurance.provided_by),
        )
        for kind, cents, payee in (share for share in shares if share[1]):
            entries.append(
                assurance.entries.create(
                    permit=permit,
                    kind=kind,
                    cents=-cents,
                    payee=payee,
                    happened_on=day_of(now),
                    recorded_at=now,
                    actor=actor,
                )
            )
            summary = (
                f"{dollars(cents)} of the assurance {f'released to {payee}' if payee else 'withheld for unpaid fees'}"
            )
            record(case, f"assurance_{kind}", summary, detail=str(assurance), actor=actor, now=now, shared=True)
        if withheld:
            number = Counter.next_number("R", day_of(now).year)
            description = f"Withheld from the financial assurance, receipt {number}"
            account.post(
                case,
                AccountEntry.Kind.PAYMENT,
                -withheld,
                description,
                actor=actor,
                now=now,
                receipt_number=number,
                from_assurance=True,
            )
        if assurance.is_empty():
            assurance.release()
            assurance.save()
    return entries
