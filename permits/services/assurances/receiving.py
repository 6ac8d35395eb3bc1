"""Taking in an assurance, asking for more, and sharing one among phases (195-8C(1) to (5))."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import Any

from accounts.models import User
from accounts.refusals import Refused, ask_once, require_text
from cases.access import DESK, working_on
from cases.clock import day_of
from cases.formatting import dollars
from cases.letters.issuing import issue
from cases.models import Case, Document, Letter
from cases.services.fees.account import require_above_zero
from cases.services.fees.payment_checks import date_doubts, refuse_card_numbers, same_number
from cases.timeline import record, true_date
from permits.letters.assurances import assurance_statement, increase_facts, say
from permits.models import Assurance, AssuranceEntry, Permit
from permits.services.assurances import ledger
from permits.services.assurances.ledger import Kind
from permits.services.guards import acting_on
from permits.terms import check_assurance

_MOST_LATER_PHASES = 20  # Times the present ones. More than that is likelier a slip of the decimal point.


def receive(permit: Permit, *, cents: int, actor: User, now: datetime, **instrument: Any) -> Letter:
    """One instrument for one permit. `instrument` is as for `receive_for_phases`."""
    with acting_on(permit, actor=actor, now=now, needs=DESK) as permit:
        ledger.require_amount(cents, _owed(permit), "still required")
        return receive_for_phases(permit.case, shares={permit: cents}, **instrument, actor=actor, now=now)


def receive_for_phases(
    case: Case,
    *,
    shares: Mapping[Permit | None, int],
    on: date | None = None,
    documents: Sequence[Document] = (),
    confirmed: bool = False,
    actor: User,
    now: datetime,
    **instrument: Any,
) -> Letter:
    """One instrument for several permits. The share under None is kept for phases that have no permit yet."""
    with working_on(case, actor=actor, needs=DESK) as case:
        shares = {permit: cents for permit, cents in shares.items() if cents}
        if not any(shares) or min(shares.values()) < 0:
            raise Refused("Enter an amount above zero for at least one permit.")
        for permit in filter(None, shares):
            if shares[permit] > (owed := _owed(_on_case(permit, case))):
                raise Refused(f"Only {dollars(owed)} is still required for {permit.number}.")
        assurance = new_instrument(case, **instrument, now=now)
        doubts = doubts_about(assurance, on, now)
        if (later := shares.get(None, 0)) > _MOST_LATER_PHASES * (now_held := sum(shares.values()) - later):
            doubts.append(f"That keeps {dollars(later)} for later phases, beside only {dollars(now_held)} for now.")
        ask_once(*doubts, confirmed=confirmed)
        return take_in(assurance, shares, Kind.RECEIVED, on=on, documents=documents, actor=actor, now=now)


def new_instrument(
    case: Case,
    *,
    offered_for: Permit | None = None,
    buyer: str = "",
    provider_address: str = "",
    now: datetime,
    **details: Any,
) -> Assurance:
    details = checked_details(**details)
    if details["expires_on"] and details["expires_on"] < day_of(now):
        raise Refused("That instrument has already expired.", field="expires_on")
    state = Assurance.State.OFFERED if offered_for else Assurance.State.HELD
    return case.assurances.create(
        state=state, offered_for=offered_for, buyer=buyer, provider_address=provider_address, **details
    )


def checked_details(
    *,
    form: str,
    provided_by: str,
    issuer: str = "",
    issuer_address: str = "",
    reference: str = "",
    expires_on: date | None = None,
) -> dict[str, Any]:
    if form not in Assurance.Form.values:
        raise Refused("Choose the type of assurance.", field="form")
    require_text(provided_by, "Say who provided it. It is released to them.", field="provided_by")
    refuse_card_numbers(provided_by=provided_by, reference=reference if form == Assurance.Form.CASH else "")
    if form == Assurance.Form.CASH:
        issuer, issuer_address, expires_on = "", "", None  # Left in the form's hidden boxes.
    else:
        require_text(issuer, "Name the bank or surety.", field="issuer")
    return {
        "form": form,
        "provided_by": provided_by,
        "issuer": issuer,
        "issuer_address": issuer_address,
        "reference": reference,
        "expires_on": expires_on,
    }


def doubts_about(new: Assurance, on: date | None, now: datetime) -> list[str]:
    """Its date, and whether it has been entered before."""
    source = {"provided_by__iexact": new.provided_by} if new.is_cash else {"issuer__iexact": new.issuer}
    others = Assurance.objects.filter(**source, form=new.form, state__in=Assurance.OPEN).exclude(pk=new.pk)
    repeats = [each for each in others.select_related("case") if same_number(each.reference, new.reference)]
    return [*date_doubts(new.case, on, now), *(f"{each} is already held on {each.case.number}." for each in repeats)]


def take_in(
    assurance: Assurance,
    shares: Mapping[Permit | None, int],
    kind: AssuranceEntry.Kind,
    *,
    on: date | None,
    documents: Sequence[Document],
    actor: User,
    now: datetime,
) -> Letter:
    """Posts each share and sends the written statement. Call inside the case's lock."""
    on, total = true_date(on, now), dollars(sum(shares.values()))
    entries = [ledger.post(assurance, each, kind, cents, on=on, actor=actor, now=now) for each, cents in shares.items()]
    what = f"increased by {total}" if kind == Kind.INCREASED else f"of {total} received"
    record(
        assurance.case,
        f"assurance_{kind}",
        f"Financial assurance {what}",
        detail=str(assurance),
        documents=documents,
        actor=actor,
        now=now,
        on=on,
        shared=True,
    )
    return ledger.write(entries, assurance_statement(entries), also=ledger.provider_of(assurance), actor=actor, now=now)


def require_more(
    permit: Permit, *, cents: int, reason: str, estimate_cents: int | None = None, actor: User, now: datetime
) -> Letter:
    """Raises the amount required by `cents`, within the cost estimate, which may be revised with it."""
    with acting_on(permit, actor=actor, now=now, needs=DESK) as permit:
        require_above_zero(cents)
        require_text(reason, "Give the reason. The holder will read it.", field="reason")
        before, estimate = permit.assurance_cents or 0, estimate_cents or permit.estimate_cents or 0
        check_assurance(permit.case, before + cents, estimate, field="cents")
        permit.assurance_cents, permit.estimate_cents = before + cents, estimate
        permit.save(update_fields=["assurance_cents", "estimate_cents"])
        summary = f"Assurance required for {permit.number} raised from {dollars(before)} to {dollars(before + cents)}"
        record(permit.case, "assurance_required", summary, detail=reason, actor=actor, now=now, shared=True)
        text = say("assurance_increase", number=permit.number, reason=reason, **increase_facts(permit, before, cents))
        return issue(permit.case, text, about=[permit], actor=actor, now=now)


def add_to(
    assurance: Assurance,
    *,
    permit: Permit,
    cents: int,
    on: date | None = None,
    documents: Sequence[Document] = (),
    actor: User,
    now: datetime,
) -> Letter:
    """A further deposit, or a rider that raises a bond or letter of credit."""
    with ledger.holding(assurance, actor=actor) as assurance:
        permit = _to_be_secured(permit, assurance, cents, now)
        on = true_date(on, now, not_before=ledger.received_on(assurance))
        return take_in(assurance, {permit: cents}, Kind.INCREASED, on=on, documents=documents, actor=actor, now=now)


def allocate(assurance: Assurance, *, permit: Permit, cents: int, actor: User, now: datetime) -> Letter:
    """Gives a permit its share of what was kept for later phases."""
    with ledger.holding(assurance, actor=actor) as assurance:
        permit = _to_be_secured(permit, assurance, cents, now)
        ledger.require_amount(cents, ledger.shares(assurance).get(None, 0), "kept for later phases")
        _, entry = ledger.move(assurance, None, permit, cents, actor=actor, now=now)
        summary = f"{dollars(cents)} of the assurance now secures {permit.number}"
        record(assurance.case, "assurance_moved", summary, detail=str(assurance), actor=actor, now=now, shared=True)
        return ledger.write([entry], assurance_statement([entry]), actor=actor, now=now)


def _to_be_secured(permit: Permit, assurance: Assurance, cents: int, now: datetime) -> Permit:
    if assurance.offered_for_id:
        raise Refused("This is the new owner's assurance. It secures nothing until the transfer takes effect.")
    ledger.require_in_force(assurance, now)
    permit = _on_case(permit, assurance.case)
    ledger.require_amount(cents, _owed(permit), "still required")
    return permit


def _on_case(permit: Permit, case: Case) -> Permit:
    if not (current := case.permits.filter(pk=permit.pk).first()):
        raise Refused(f"Permit {permit.number} is not on this case.")
    return current


def _owed(permit: Permit) -> int:
    if not (owed := permit.assurance_owed_cents):
        raise Refused(f"No assurance is owed on permit {permit.number}. The amount is set in the permit's terms.")
    return owed
