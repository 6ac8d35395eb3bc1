"""Letters about maintenance agreements, the upkeep of practices, and special charges."""

from datetime import date, datetime

from accounts.models import User
from cases.formatting import count, long_date
from cases.letters.rules import checked, restate, stays_true, when_redated, when_sent
from cases.letters.wording import Text
from cases.models import Letter
from cases.timeline import record
from permits.letters.special_charges import statement_of
from permits.letters.upkeep import practice_facts, recipient
from permits.letters.waiting import if_from_before, time_waited
from permits.models.bmps import (
    Modification,
    Responsibility,
    SpecialCharge,
    SpecialChargeStep,
    UpkeepEntry,
    UpkeepNotice,
)
from permits.models.bmps.agreement import AgreementStep
from permits.services.bmps.upkeep import require_default

stays_true("modification_adopted", "modification_dropped", "special_charge_canceled")


@checked("agreement_returned", "agreement_approved")
def review_of_an_agreement(letter: Letter, now: datetime) -> Text | None:
    step = AgreementStep.objects.get(letter=letter)
    return restate(letter) if step == step.agreement.steps.last() else None


@checked("modification_notice")
def notice_of_a_change(letter: Letter, now: datetime) -> Text | None:
    change = Modification.objects.get(notices=letter)
    if not change.is_pending or not (recording := change.agreement.recording):
        return None
    return restate(letter, number=recording.document_number, recorded=recording.recorded_on)


@checked("upkeep_notice")
def notice_to_maintain(letter: Letter, now: datetime) -> Text | None:
    notice = UpkeepNotice.objects.filter(letter=letter, state=UpkeepNotice.State.WAITING).first()
    if not notice or not _still_reaches(letter, notice.sent_to):
        return None
    failed = notice.entries.filter(kind=UpkeepEntry.Kind.FAILED).first()
    return restate(
        letter,
        **practice_facts(notice.practice),
        found=failed and failed.note,
        inspected=failed and failed.happened_on,
        repairs=notice.repairs or None,
        needs_report=notice.needs_report,
        due=notice.due_on + time_waited(letter, _written_on(letter), now),
    )


@when_sent("upkeep_notice")
def give_the_whole_time(letter: Letter, *, on: date, actor: User | None, now: datetime) -> None:
    notice = UpkeepNotice.objects.open().filter(letter=letter).first()
    if notice and letter.facts is not None and (waited := on - _written_on(letter)):
        notice.due_on += waited
        notice.save()
        why = f"since the notice waited {count(waited.days, 'day')}"
        summary = f"{notice.practice}. Now due {long_date(notice.due_on)}, {why}"
        record(letter.case, "upkeep", summary, actor=actor, now=now, on=on, shared=not letter.private)


@when_redated("upkeep_notice")
def move_the_time(letter: Letter, *, was: date, confirmed: bool, actor: User, now: datetime) -> None:
    if not (notice := UpkeepNotice.objects.filter(letter=letter).first()):
        return
    if letter.facts is not None:
        notice.due_on += (letter.sent_on or _written_on(letter)) - was
        notice.save()
    for work in notice.entries.filter(kind=UpkeepEntry.Kind.VILLAGE_WORK):
        require_default(notice, work.happened_on)


def _written_on(letter: Letter) -> date:
    return UpkeepEntry.objects.get(letter=letter).happened_on


@checked("upkeep_handed_over")
def handed_over(letter: Letter, now: datetime) -> Text | None:
    if not (responsible := letter.subject(Responsibility)):
        return if_from_before(letter)
    practice = responsible.practice
    if not _still_reaches(letter, responsible):
        return None
    return restate(
        letter, **practice_facts(practice), on=responsible.started_on, open_notice=practice.notices.open().exists()
    )


@checked("upkeep_accepted", "upkeep_withdrawn")
def notice_closed(letter: Letter, now: datetime) -> Text | None:
    entry = UpkeepEntry.objects.filter(letter=letter).first()
    return restate(letter, note=entry.note or None) if entry else None


def _still_reaches(letter: Letter, responsible: Responsibility) -> bool:
    """Someone on the case is readdressed as they move. Anyone else is written to afresh."""
    if not responsible.practice.in_service or responsible.practice.responsible != responsible:
        return False
    return bool(letter.addressed.party_id) or letter.addressed.address == list(recipient(responsible).address)


@checked("special_charge")
def statement(letter: Letter, now: datetime) -> Text | None:
    charge = SpecialCharge.objects.get(statement=letter)
    step = charge.last_step
    return statement_of(charge) if not step or step.outcome == SpecialChargeStep.Outcome.ON_TAX_ROLL else None
