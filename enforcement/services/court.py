"""The forfeiture range, and referral to the attorney (195-13B(1), (4), (5))."""

from collections.abc import Sequence
from datetime import date, datetime

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases.access import DESK, FIELD
from cases.clock import day_of
from cases.letters.issuing import issue
from cases.letters.layout import Recipient
from cases.models import Letter
from cases.timeline import record, true_date
from enforcement.letters import violations as letters
from enforcement.models import LegalOffices, Referral, Violation
from enforcement.services.guards import acting_on, log, require_standing, write


def state_forfeitures(violation: Violation, *, actor: User, now: datetime) -> Letter:
    """Covers this violation and any other that is open on the case, unless an appeal stays it."""
    with acting_on(violation, actor=actor, now=now, needs=FIELD, even_if_closed=True) as violation:
        require_standing(violation)
        on_case = violation.case.violations.all()
        counted = [each for each in on_case if each == violation or (each.is_open and not each.stay())]
        log(violation, "Statement of possible forfeitures written", actor=actor, now=now)
        return write(violation, letters.forfeiture_statement(counted, day_of(now)), about=counted, actor=actor, now=now)


def refer(violation: Violation, *, relief: Sequence[str], reasons: str, actor: User, now: datetime) -> Referral:
    with acting_on(violation, actor=actor, now=now, needs=DESK, even_if_closed=True) as violation:
        require_standing(violation)
        offices = LegalOffices.load()
        if not offices.attorney_name:
            raise Refused("The attorney is not on file. An administrator adds them in Settings, under Enforcement.")
        if not relief or not set(relief) <= set(Referral.Relief.values):
            raise Refused("Choose what to ask for.", field="relief")
        require_text(reasons, "Say why you are referring it.", field="reasons")
        text = letters.referral(violation, relief, reasons, day_of(now))
        attorney = Recipient.at(offices.attorney_name, offices.attorney_address)
        letter = issue(violation.case, text, to=attorney, private=True, actor=actor, now=now)
        summary = f"Violation {violation.number} referred to {offices.attorney_name}"
        record(violation.case, "referral", summary, detail=reasons, letter=letter, actor=actor, now=now)
        return violation.referrals.create(relief=list(relief), letter=letter)


def record_result(referral: Referral, *, outcome: str, on: date | None = None, actor: User, now: datetime) -> None:
    with acting_on(referral.violation, actor=actor, now=now, needs=DESK, even_if_closed=True) as violation:
        require_text(outcome, "Say what happened.", field="outcome")
        on = true_date(on, now, not_before=referral.letter.dated)
        violation.referrals.filter(pk=referral.pk).update(outcome=outcome, outcome_on=on)
        summary = f"News of the referral of violation {violation.number}"
        record(violation.case, "referral", summary, detail=outcome, on=on, actor=actor, now=now)
