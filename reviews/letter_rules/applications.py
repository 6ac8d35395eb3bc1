"""What keeps the other letters about an application true while they wait."""

from datetime import datetime

from django.db.models import QuerySet

from cases.letters.rules import checked, restate
from cases.letters.wording import Text
from cases.models import Letter
from permits.models import Permit
from reviews.letters.common import facts_of, with_any_balance
from reviews.letters.outcomes import lapse_letter
from reviews.letters.receipts import receipt
from reviews.models import Application, Determination, ReviewPeriod
from reviews.models.application import OPEN
from reviews.services.fees import fee_of, quote_for

State = Application.State


@checked("extension")
def _extension(letter: Letter, now: datetime) -> Text | None:
    if not (application := letter.subject(Application)):
        return restate(letter)
    return restate(letter, until=application.extended_to) if application.extended_to else None


@checked("no_contribution")
def _no_contribution(letter: Letter, now: datetime) -> Text | None:
    application = letter.subject(Application)
    return (
        None if not application or application.contributions.filter(entry__reversal=None).exists() else restate(letter)
    )


@checked("receipt")
def _receipt(letter: Letter, now: datetime) -> Text | None:
    if not (application := letter.subject(Application)):
        return restate(letter)
    return None if application.state == State.WITHDRAWN else receipt(application, quote_for(application))


@checked("answer_receipt")
def _answer_receipt(letter: Letter, now: datetime) -> Text | None:
    """What came in stays true. What it says of the clock holds until the clock next changes."""
    if not (application := letter.subject(Application)) or not letter.facts:
        return _while_any_is_open(letter)
    if application.state == State.WITHDRAWN:
        return None
    facts, is_latest = facts_of(application), not _later(letter, application).exists()
    if not (is_latest and _its_period_runs(letter, application)):
        facts |= {"restarted": False, "extended": False, "unmoved": False}
    if not (is_latest and application.state == State.WAITING):
        facts["awaited"] = None
    return _with_same_balance(restate(letter, **facts), letter)


@checked("recount")
def _recount(letter: Letter, now: datetime) -> Text | None:
    if not (application := letter.subject(Application)) or not letter.facts:
        return _while_any_is_open(letter)
    if not _its_period_runs(letter, application):
        return None
    return _corrected(letter, application, extended=application.clock.is_extended)


@checked("kind_corrected")
def _kind_corrected(letter: Letter, now: datetime) -> Text | None:
    if not (application := letter.subject(Application)) or not letter.facts:
        return _while_any_is_open(letter)
    if not application.is_open or application.name != letter.facts["application"]:
        return None
    return _corrected(letter, application, running=application.state == State.IN_REVIEW)


@checked("application_corrected")
def _application_corrected(letter: Letter, now: datetime) -> Text | None:
    application = letter.subject(Application)
    if not application or application.struck_on:
        return None
    return _corrected(letter, application, running=application.state == State.IN_REVIEW)


@checked("deemed_approval", "may_proceed")
def _lapse(letter: Letter, now: datetime) -> Text | None:
    application = Application.objects.filter(
        lapse_letter=letter, state__in=[State.DEEMED_APPROVED, State.LAPSED]
    ).first()
    if not application or (
        application.permit and application.permit.state not in (Permit.State.ACTIVE, Permit.State.EXPIRED)
    ):
        return None
    return with_any_balance(lapse_letter(application), letter.case) if letter.facts else restate(letter)


@checked("lapse_correction")
def _lapse_correction(letter: Letter, now: datetime) -> Text | None:
    application = letter.subject(Application)
    text = restate(letter, on_hold=application.state == State.WAITING) if application else restate(letter)
    return _with_same_balance(text, letter)


@checked("withdrawal")
def _withdrawal(letter: Letter, now: datetime) -> Text | None:
    if not (application := letter.subject(Application)):
        return restate(letter)
    if application.state != State.WITHDRAWN:
        return None
    text = restate(letter, **facts_of(application), on=application.decided_on, fee=fee_of(application))
    return with_any_balance(text, letter.case)


@checked("determination")
def _determination(letter: Letter, now: datetime) -> Text | None:
    if not (made := letter.subject(Determination)):
        return restate(letter)
    if made.struck_on or letter.case.determinations.filter(need=made.need, pk__gt=made.pk, struck_on=None).exists():
        return None
    return with_any_balance(restate(letter), letter.case)


def _its_period_runs(letter: Letter, application: Application) -> bool:
    return application.state == State.IN_REVIEW and letter.subject(ReviewPeriod) == application.period


def _later(letter: Letter, application: Application) -> QuerySet[Letter]:
    return Letter.objects.about(application).filter(kind=letter.kind, pk__gt=letter.pk, canceled=False)


def _corrected(letter: Letter, application: Application, **facts: object) -> Text:
    fee = (fee_of(application) or "nothing") if letter.facts and letter.facts["fee"] else None
    return _with_same_balance(restate(letter, **facts_of(application), **facts, fee=fee), letter)


def _with_same_balance(text: Text, letter: Letter) -> Text:
    """Brings up to date a balance that the letter gave."""
    return with_any_balance(text, letter.case) if any("balance" in block for block in text.blocks) else text


def _while_any_is_open(letter: Letter) -> Text | None:
    """The first release did not record which application such a letter was about."""
    return restate(letter) if letter.case.applications.filter(state__in=OPEN).exists() else None
