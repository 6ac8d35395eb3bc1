"""Issuing a citation, taking its deposit and recording what the court did (195-13B(7))."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Unpack

from accounts.models import User
from accounts.refusals import NotAllowed, Refused, require_text
from cases.access import CLERK, FIELD
from cases.clock import day_of
from cases.formatting import date_and_time, dollars, long_date
from cases.law import law
from cases.letters.issuing import issue
from cases.letters.layout import Signer
from cases.models import Counter, Document, Letter
from cases.services.fees.payment_checks import refuse_card_numbers
from cases.timeline import Details, record, true_date
from enforcement.letters.citations import Charge, citation, say
from enforcement.models import Citation, CitationAuthority, DepositRate, LegalOffices, Violation
from enforcement.services.guards import acting_on, log, recipient, require_standing

Outcome = Citation.Outcome


def what_is_missing(violation: Violation, today: date) -> str:
    """What the office must put in its settings before this violation can be cited."""
    where = "An administrator adds it in Settings, under Enforcement."
    if not LegalOffices.load().court_name:
        return f"The court is not on file. {where}"
    if violation.practice not in DepositRate.schedule(today):
        return f"The {law().governing_body}'s schedule has no cash deposit for this offense. {where}"
    return ""


def cite(violation: Violation, charge: Charge, *, actor: User, now: datetime) -> Citation:
    with acting_on(violation, actor=actor, now=now, needs=FIELD, even_if_closed=True) as violation:
        if not (authority := CitationAuthority.of(actor)):
            section = law().cite("citation_authority")
            raise NotAllowed(
                f"Only someone whom the {law().governing_body} has authorized can issue a citation ({section})."
            )
        require_standing(violation)
        if missing := what_is_missing(violation, day_of(now)):
            raise Refused(missing)
        _check(violation, charge, now)
        number = Counter.next_number("CIT", day_of(now).year)
        deposit = DepositRate.schedule(day_of(now))[violation.practice]
        # Private, because it may hold a date of birth that others on the case should not see.
        letter = issue(
            violation.case,
            citation(number, violation, charge, deposit, authority),
            to=recipient(charge.defendant),
            signer=Signer(actor.name, authority.title),
            private=True,
            actor=actor,
            now=now,
        )
        violation.letters.add(letter)
        summary = f"Citation {number} written to {charge.defendant}"
        record(violation.case, "citation", summary, letter=letter, actor=actor, now=now)
        return violation.citations.create(
            number=number,
            defendant=charge.defendant,
            offense_at=charge.offense_at,
            court_at=charge.court_at,
            must_appear=charge.must_appear,
            deposit_cents=deposit,
            authority=authority,
            letter=letter,
        )


def take_deposit(
    cited: Citation,
    *,
    cents: int,
    payer: str,
    method: str,
    statement_signed: bool,
    documents: Sequence[Document] = (),
    on: date | None = None,
    actor: User,
    now: datetime,
) -> Letter:
    with acting_on(cited.violation, actor=actor, now=now, needs=CLERK, even_if_closed=True) as violation:
        cited = violation.citations.get(pk=cited.pk)
        on, owed = true_date(on, now, not_before=cited.letter.dated), cited.deposit_cents - cited.deposited_cents
        if cited.outcome or on > day_of(cited.court_at):
            raise Refused("A deposit is made before the court date. After it, payment is a matter for the court.")
        if not 0 < cents <= owed:
            raise Refused(f"Enter an amount above zero and up to the {dollars(owed)} not yet paid.", field="cents")
        require_text(payer, "Say who paid.", field="payer")
        refuse_card_numbers(payer=payer, method=method)
        if not statement_signed:
            raise Refused("The citation's statement must be signed and come with it.", field="statement_signed")
        receipt = Counter.next_number("R", day_of(now).year)
        description = f"{method} from {payer}, receipt {receipt}"
        paid = cited.deposits.create(
            cents=cents, description=description, receipt_number=receipt, happened_on=on, actor=actor
        )
        summary = f"Deposit of {dollars(cents)} received on citation {cited.number}"
        # The signed statement is a page of the citation, so it stays with staff.
        record(violation.case, "deposit", summary, detail=description, documents=documents, on=on, actor=actor, now=now)
        text = say(
            "deposit_receipt",
            receipt=receipt,
            number=cited.number,
            facts=[["Amount", dollars(cents)], ["From", payer], ["Paid by", method], ["Date paid", long_date(on)]],
            short=dollars(owed - cents) if cents < owed else None,
            must_appear=cited.must_appear,
            court_at=date_and_time(cited.court_at),
        )
        return issue(violation.case, text, about=[paid], to=recipient(cited.defendant), actor=actor, now=now)


def reverse_deposit(cited: Citation, *, reason: str, actor: User, now: datetime) -> None:
    """For a mistake, a bad check or a refund."""
    with acting_on(cited.violation, actor=actor, now=now, needs=CLERK, even_if_closed=True) as violation:
        cited = violation.citations.get(pk=cited.pk)
        if not (held := cited.deposited_cents):
            raise Refused("No deposit is held on this citation.")
        require_text(reason, "Give the reason.", field="reason")
        cited.deposits.create(cents=-held, description=f"Reversed: {reason}", happened_on=day_of(now), actor=actor)
        summary = f"Deposit of {dollars(held)} on citation {cited.number} reversed"
        record(violation.case, "deposit", summary, detail=reason, actor=actor, now=now)


def move_court_date(cited: Citation, *, court_at: datetime, actor: User, now: datetime) -> None:
    """The court tells the defendant. This keeps the office's own list right."""
    with acting_on(cited.violation, actor=actor, now=now, needs=FIELD, even_if_closed=True) as violation:
        if court_at <= now:
            raise Refused("The new court date must be in the future.", field="court_on")
        if not violation.citations.filter(pk=cited.pk, outcome="").update(court_at=court_at):
            raise Refused("The court has already dealt with this citation.")
        tell(cited, f"court date moved to {date_and_time(court_at)}", actor=actor, now=now)


def record_outcome(
    cited: Citation,
    *,
    outcome: str,
    judgment_cents: int | None = None,
    note: str = "",
    documents: Sequence[Document] = (),
    on: date | None = None,
    actor: User,
    now: datetime,
) -> None:
    """Recording it again corrects it. The timeline keeps both."""
    with acting_on(cited.violation, actor=actor, now=now, needs=FIELD, even_if_closed=True) as violation:
        if outcome not in Outcome.values:
            raise Refused("Choose what the court did.", field="outcome")
        if outcome in (Outcome.NOT_GUILTY, Outcome.DISMISSED):
            judgment_cents = None
        elif judgment_cents is None:
            raise Refused("Enter the amount that the court imposed.", field="judgment_cents")
        on = true_date(on, now, not_before=cited.letter.dated)
        violation.citations.filter(pk=cited.pk).update(
            outcome=outcome, outcome_on=on, outcome_note=note, judgment_cents=judgment_cents
        )
        amount = "" if judgment_cents is None else f", {dollars(judgment_cents)}"
        news = f"{Outcome(outcome).label.lower()}{amount}"
        tell(cited, news, detail=note, documents=documents, on=on, actor=actor, now=now)


def tell(cited: Citation, news: str, *, documents: Sequence[Document] = (), **details: Unpack[Details]) -> None:
    """A citation that nobody has been served with is the office's own business."""
    letter, summary = Letter.objects.get(pk=cited.letter_id), f"Citation {cited.number}: {news}"
    details["letter"] = letter
    if letter.sent_on:
        log(cited.violation, summary, documents=documents, **details)
    else:
        record(cited.case, "citation", summary, documents=documents, **details)


def _check(violation: Violation, charge: Charge, now: datetime) -> None:
    defendant, day = charge.defendant, day_of(charge.offense_at)
    if not violation.responsible.filter(pk=defendant.pk).exists():
        raise Refused("Name this person as a responsible party on the violation first.", field="defendant")
    require_text(defendant.address, f"Add an address for {defendant} under People first.", field="defendant")
    require_text(charge.allegations, "State the facts that you allege.", field="allegations")
    require_text(charge.place, "Say where the offense took place.", field="place")
    true_date(day, now, field="offense_on", not_before=violation.began_on)
    if charge.offense_at > now:
        raise Refused("That time has not come yet.", field="offense_time")
    if violation.ended_on and day > violation.ended_on:
        raise Refused(f"The violation ended on {long_date(violation.ended_on)}.", field="offense_on")
    if day_of(charge.court_at) <= day_of(now):
        raise Refused("The court date must be after today.", field="court_on")
    true_date(charge.born_on, now, field="born_on")
    if LegalOffices.load().court_is_municipal and not (defendant.organization or charge.born_on):
        raise Refused("A citation for a municipal court needs the person's date of birth.", field="born_on")
    for other in violation.citations.filter(defendant=defendant).exclude(outcome=Outcome.DISMISSED):
        if day_of(other.offense_at) == day:
            raise Refused(f"Citation {other.number} already covers that day.", field="offense_on")
