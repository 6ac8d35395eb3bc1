"""Citations, and receipts for their deposits."""

from datetime import date, datetime

from accounts.models import User
from accounts.refusals import Refused
from cases.clock import day_of
from cases.formatting import date_and_time, dollars
from cases.letters.rules import checked, receipts, restate, when_redated, when_sent, when_taken_out
from cases.letters.wording import Text
from cases.models import Letter
from enforcement.letters.citations import TIME_TO_APPEAR
from enforcement.models import Citation, Deposit, Violation
from enforcement.services import citations

receipts("deposit_receipt")


@checked("citation")
def citation(letter: Letter, now: datetime) -> Text | None:
    cited = Citation.objects.get(letter=letter)
    if cited.outcome == Citation.Outcome.DISMISSED or cited.violation.state == Violation.State.DISMISSED:
        return None
    when, rows = date_and_time(cited.court_at), (letter.facts or {}).get("court", [])
    return restate(letter, court_at=when, court=[[name, when if name == TIME_TO_APPEAR else was] for name, was in rows])


@when_sent("citation")
def serve(letter: Letter, *, on: date, actor: User, now: datetime) -> None:
    cited = Citation.objects.get(letter=letter)
    court = f"Court date: {date_and_time(cited.court_at)}"
    citations.tell(cited, f"served on {cited.defendant}", detail=court, on=on, actor=actor, now=now)


@when_redated("citation")
def redate(letter: Letter, *, was: date, confirmed: bool, actor: User, now: datetime) -> None:
    cited = Citation.objects.get(letter=letter)
    if not letter.sent_on and (cited.outcome or cited.deposited_cents):
        raise Refused("It has a deposit or an outcome on record, so it was served. Correct that first.")


@when_taken_out("citation")
def withdraw(letter: Letter, now: datetime) -> None:
    Citation.objects.filter(letter=letter, outcome="").update(
        outcome=Citation.Outcome.DISMISSED, outcome_on=day_of(now), outcome_note="It was never served."
    )


@checked("deposit_receipt")
def receipt(letter: Letter, now: datetime) -> Text | None:
    if not (paid := letter.subject(Deposit)):
        return restate(letter)
    cited = paid.citation
    if cited.deposits.filter(pk__gt=paid.pk, cents__lt=0).exists():
        return None
    short, before_court = cited.deposit_cents - cited.deposited_cents, not cited.outcome
    return restate(
        letter,
        short=dollars(short) if short and before_court else None,
        must_appear=cited.must_appear and before_court,
        court_at=date_and_time(cited.court_at),
    )
