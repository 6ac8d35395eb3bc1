"""Letters about an appeal."""

from datetime import datetime

from cases.formatting import date_and_time
from cases.letters.rules import checked, receipts, restate
from cases.letters.wording import Text
from cases.models import Letter
from cases.services.fees.account import with_balance
from enforcement.letters import appeals as letters
from enforcement.models import Appeal
from enforcement.services import appeals, stays

receipts("appeal_receipt")


def _appeal_of(letter: Letter) -> Appeal | None:
    """Unless a later letter of the same kind has taken its place, or the appeal has left the case."""
    appeal = letter.about_appeals.get()
    later = appeal.letters.filter(kind=letter.kind, pk__gt=letter.pk)
    return appeal if appeal.case_id == letter.case_id and not later.exists() else None


@checked("appeal_receipt")
def receipt(letter: Letter, now: datetime) -> Text | None:
    appeal = _appeal_of(letter)
    return appeals.receipt(appeal) if appeal and appeal.is_pending else None


@checked("peril_certificate")
def peril(letter: Letter, now: datetime) -> Text | None:
    appeal = _appeal_of(letter)
    if not (appeal and appeal.is_pending and appeal.peril_on):
        return None
    return restate(letter, **letters.about(appeal), peril=appeal.peril)


@checked("hearing_notice")
def hearing(letter: Letter, now: datetime) -> Text | None:
    appeal = _appeal_of(letter)
    if not (appeal and appeal.is_pending and appeal.hearing_at and appeal.hearing_at > now):
        return None
    return restate(letter, **letters.about(appeal), at=date_and_time(appeal.hearing_at), place=appeal.hearing_place)


@checked("appeal_decision")
def decision(letter: Letter, now: datetime) -> Text | None:
    appeal = _appeal_of(letter)
    return letters.decision(appeal) if appeal and appeal.is_decided else None


@checked("court_order")
def court_order(letter: Letter, now: datetime) -> Text | None:
    appeal = _appeal_of(letter)
    return letters.court_order(appeal) if appeal and appeal.court_on and not appeal.is_decided else None


@checked("appeal_withdrawn")
def withdrawal(letter: Letter, now: datetime) -> Text | None:
    appeal = _appeal_of(letter)
    if not appeal or appeal.state != Appeal.State.WITHDRAWN:
        return None
    return restate(letter, on=appeal.ended_on, effect=stays.what_remains(appeal))


@checked("appeal_account")
def account(letter: Letter, now: datetime) -> Text:
    return with_balance(restate(letter), letter.case)
