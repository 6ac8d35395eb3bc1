"""Letters about maintenance agreements, the upkeep of practices, and special charges."""

from datetime import date, datetime

from accounts.models import User
from cases.letters.rules import checked, restate, stays_true, when_sent
from cases.letters.wording import Text
from cases.models import Letter
from cases.timeline import record
from cases.words import count, long_date
from permits.letters.waiting import time_waited
from permits.models.practices import (
    Modification,
    Responsibility,
    SpecialCharge,
    SpecialChargeStep,
    UpkeepEntry,
    UpkeepNotice,
)
from permits.models.practices.agreement import AgreementStep

stays_true("modification_adopted", "modification_dropped", "upkeep_accepted", "upkeep_withdrawn")
stays_true("special_charge_canceled")


@checked("agreement_returned", "agreement_approved")
def review_of_an_agreement(letter: Letter, now: datetime) -> Text | None:
    step = AgreementStep.objects.get(letter=letter)
    return restate(letter) if step == step.agreement.steps.last() else None


@checked("modification_notice")
def notice_of_a_change(letter: Letter, now: datetime) -> Text | None:
    return restate(letter) if Modification.objects.get(notices=letter).is_pending else None


@checked("upkeep_notice")
def notice_to_maintain(letter: Letter, now: datetime) -> Text | None:
    notice = UpkeepNotice.objects.filter(letter=letter, state=UpkeepNotice.State.WAITING).first()
    if not notice or notice.sent_to != notice.practice.responsible:
        return None
    return restate(letter, due=notice.due_on + time_waited(letter, _written_on(letter), now))


@when_sent("upkeep_notice")
def give_the_whole_time(letter: Letter, *, on: date, actor: User | None, now: datetime) -> None:
    notice = UpkeepNotice.objects.open().filter(letter=letter).first()
    if notice and letter.facts is not None and (waited := on - _written_on(letter)):
        notice.due_on += waited
        notice.save()
        why = f"since the notice waited {count(waited.days, 'day')}"
        summary = f"{notice.practice}. Now due {long_date(notice.due_on)}, {why}"
        record(letter.case, "upkeep", summary, actor=actor, now=now, on=on, shared=not letter.private)


def _written_on(letter: Letter) -> date:
    return UpkeepEntry.objects.get(letter=letter).happened_on


@checked("upkeep_handed_over")
def handed_over(letter: Letter, now: datetime) -> Text | None:
    if not (responsible := letter.subject(Responsibility)):
        return restate(letter)  # An earlier release did not keep whom it was about.
    practice = responsible.practice
    if not practice.in_service or practice.responsible != responsible:
        return None
    return restate(letter, open_notice=practice.notices.open().exists())


@checked("special_charge")
def statement(letter: Letter, now: datetime) -> Text | None:
    step = SpecialCharge.objects.get(statement=letter).last_step
    return restate(letter) if not step or step.outcome == SpecialChargeStep.Outcome.ON_TAX_ROLL else None
