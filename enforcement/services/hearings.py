"""The record, the notice and the hearing of an appeal, and the Board's decision (195-13C(2), (3))."""

from collections.abc import Sequence
from datetime import date, datetime

from accounts.models import User
from accounts.refusals import NeedsConfirmation, Refused, require_text
from cases.access import DESK, working_on
from cases.clock import day_of
from cases.law import law
from cases.letters.issuing import cancel_unsent
from cases.models import Document, Letter
from cases.timeline import true_date
from cases.words import date_and_time, long_date
from enforcement.letters import appeals as letters
from enforcement.models import Appeal
from enforcement.services import appeal_effects
from enforcement.services.appeal_effects import Ruling
from enforcement.services.appeals import acting_on, log, write
from ordinance.enforcement import is_class_2_notice, last_day_to_publish

State = Appeal.State


def send_record(appeal: Appeal, *, on: date | None = None, actor: User, now: datetime) -> None:
    with acting_on(appeal, actor=actor, now=now, needs=DESK) as appeal:
        appeal.record_sent_on = true_date(on, now, not_before=appeal.filed_on)
        appeal.save()
        log(appeal, "the record sent to the Board of Appeals", on=appeal.record_sent_on, actor=actor, now=now)


def set_hearing(
    appeal: Appeal, *, at: datetime, place: str, confirmed: bool = False, actor: User, now: datetime
) -> Letter | None:
    """A hearing that has already been held is recorded without a notice."""
    with acting_on(appeal, actor=actor, now=now, needs=DESK) as appeal:
        require_text(place, "Say where the hearing is.", field="place")
        if day_of(at) < appeal.filed_on:
            raise Refused(f"The appeal was not filed until {long_date(appeal.filed_on)}.", field="hearing_on")
        second = last_day_to_publish(day_of(at), law())
        if (second - day_of(now)).days < int(law().figures["hearing_notice"]) and not confirmed:
            raise NeedsConfirmation(
                f"The public notice must run in two consecutive weeks, the second time by {long_date(second)}. "
                "Go ahead only if it has run or still can."
            )
        moved = appeal.hearing_at is not None
        cancel_unsent(appeal.letters.filter(kind="hearing_notice"))
        appeal.set_hearing(at, place)
        appeal.save()
        log(appeal, f"hearing set for {date_and_time(at)}", detail=place, actor=actor, now=now)
        if at < now:
            return None
        text = letters.say("hearing_notice", **letters.about(appeal), at=date_and_time(at), place=place, moved=moved)
        return write(appeal, text, actor=actor, now=now)


def record_publication(
    appeal: Appeal,
    *,
    newspaper: str,
    first_on: date,
    second_on: date,
    documents: Sequence[Document] = (),
    confirmed: bool = False,
    actor: User,
    now: datetime,
) -> None:
    with acting_on(appeal, actor=actor, now=now, needs=DESK) as appeal:
        if not appeal.hearing_at:
            raise Refused("Set the hearing first.")
        require_text(newspaper, "Name the newspaper.", field="newspaper")
        true_date(first_on, now, field="first_on", not_before=appeal.filed_on)
        true_date(second_on, now, field="second_on", not_before=first_on)
        if not (confirmed or is_class_2_notice(first_on, second_on, day_of(appeal.hearing_at), law())):
            last_day = long_date(last_day_to_publish(day_of(appeal.hearing_at), law()))
            raise NeedsConfirmation(
                f"A class 2 notice runs in two consecutive weeks, the second time by {last_day}. "
                "These dates fall short, so the hearing may need to be moved."
            )
        appeal.newspaper, appeal.first_published_on, appeal.last_published_on = newspaper, first_on, second_on
        appeal.save()
        detail = f"{newspaper}, {long_date(first_on)} and {long_date(second_on)}"
        log(appeal, "notice of hearing published", detail=detail, documents=documents, actor=actor, now=now)


def decide(
    appeal: Appeal,
    ruling: Ruling,
    *,
    documents: Sequence[Document] = (),
    on: date | None = None,
    confirmed: bool = False,
    actor: User,
    now: datetime,
) -> Letter:
    """Records what the Board decided, and carries it out on the case."""
    with acting_on(appeal, actor=actor, now=now, needs=DESK) as appeal:
        if not appeal.hearing_at or appeal.hearing_at > now:
            raise Refused("The Board decides after its hearing, which has not been held yet.")
        on = true_date(on, now, not_before=day_of(appeal.hearing_at))
        require_text(ruling.text, "Enter the Board's decision and its reasons.", field="text")
        _rule(appeal, ruling)
        if not (appeal.last_published_on or confirmed):
            raise NeedsConfirmation("No published notice of the hearing is on file. A court could set this aside.")
        appeal.ended_on, appeal.ruling, appeal.conditions = on, ruling.text, list(ruling.conditions)
        appeal.save()
        outcome = appeal.get_state_display().lower()
        log(appeal, outcome, detail=ruling.text, documents=documents, on=on, actor=actor, now=now)
        appeal_effects.carry_out(appeal, ruling, actor=actor, now=now)
        return write(appeal, letters.decision(appeal), actor=actor, now=now)


def note_carried_out(appeal: Appeal, *, note: str, actor: User, now: datetime) -> None:
    """For an outcome that needed a change which only a person could make."""
    if not appeal.case:
        raise Refused("Nothing is waiting to be done on this appeal.")
    with working_on(appeal.case, actor=actor, needs=DESK) as case:
        require_text(note, "Say what was done.", field="note")
        if not case.appeals.filter(pk=appeal.pk, left_to_staff=True).update(left_to_staff=False):
            raise Refused("Nothing is waiting to be done on this appeal.")
        log(appeal, "the Board's decision carried out", detail=note, actor=actor, now=now)
        appeal_effects.follow_stay(case.appeals.get(pk=appeal.pk), actor=actor, now=now)


def _rule(appeal: Appeal, ruling: Ruling) -> None:
    match ruling.outcome:
        case State.AFFIRMED:
            appeal.affirm()
        case State.MODIFIED:
            appeal.modify()
        case State.REVERSED:
            appeal.reverse()
        case State.VARIANCE:
            tests = law().lists["variance_findings"].values()
            for test in tests:
                require_text(ruling.findings.get(test.key, ""), "A variance needs this finding.", field=test.key)
            appeal.grant_variance([[test.title, ruling.findings[test.key]] for test in tests])
        case _:
            raise Refused("Choose what the Board decided.", field="outcome")
