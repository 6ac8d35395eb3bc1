"""The record, the notice and the hearing of an appeal, and the Board's decision (195-13C(2), (3))."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, datetime

from accounts.models import User
from accounts.refusals import NeedsConfirmation, Refused, require_text
from cases.access import DESK
from cases.clock import day_of
from cases.formatting import date_and_time, dollars, long_date
from cases.law import law
from cases.letters.issuing import issue
from cases.models import Case, Document, Letter
from cases.services.fees.account import balance, with_balance
from cases.timeline import true_date
from enforcement.letters import appeals as letters
from enforcement.models import Appeal
from enforcement.services import appeal_effects, appeal_undoing, reversed_grants, stays
from enforcement.services.appeals import acting_on, log, write
from ordinance.enforcement import is_class_2_notice, last_day_to_publish

State = Appeal.State


@dataclass(frozen=True)
class Ruling:
    outcome: str
    text: str
    conditions: Sequence[str] = ()
    findings: Mapping[str, str] = field(default_factory=dict)  # For a variance, by the key of each test.
    # For a modification or a variance: whether the decision falls, and if not, any new date to comply by.
    sets_aside: bool = False
    due_on: date | None = None
    ground_disturbed: bool = False  # Under a permit that falls, though no start of work is on record.

    @property
    def decision_falls(self) -> bool:
        return self.outcome == State.REVERSED or (self.sets_aside and self.outcome != State.AFFIRMED)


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
        moved = appeal.letters.sent().filter(kind="hearing_notice").exists()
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
        on = enter_ruling(appeal, ruling, on, now)
        if not (appeal.last_published_on or confirmed):
            raise NeedsConfirmation("No published notice of the hearing is on file. A court could set this aside.")
        outcome = appeal.get_state_display().lower()
        log(appeal, outcome, detail=ruling.text, documents=documents, on=on, actor=actor, now=now)
        with telling_the_holder(appeal, actor=actor, now=now):
            appeal_effects.carry_out(appeal, on=on, actor=actor, now=now)
            return write(appeal, letters.decision(appeal), actor=actor, now=now)


def note_carried_out(appeal: Appeal, *, note: str, actor: User, now: datetime) -> None:
    """For an outcome that needed a change which only a person could make. A reversed grant must really be gone."""
    with acting_on(appeal, actor=actor, now=now, needs=DESK, even_if_ended=True) as appeal:
        if not appeal.left_to_staff:
            raise Refused("Nothing is waiting to be done on this appeal.")
        require_text(note, "Say what was done.", field="note")
        effect: str | None = note
        with telling_the_holder(appeal, actor=actor, now=now):
            if appeal.sets_aside and appeal.opposes_a_grant:
                on = appeal.court_on if appeal.state == State.OVERTURNED else appeal.ended_on
                assert on
                effect = reversed_grants.reverse(appeal, appeal_effects.why(appeal), on=on, actor=actor, now=now)
            if effect is None:
                raise Refused(
                    "The permit cannot be made void while its assurance cannot be released. First settle any "
                    "violation, hold or question for the attorney."
                )
            appeal_effects.conclude(appeal, effect, actor=actor, now=now)
        log(appeal, "the decision carried out", detail=note, actor=actor, now=now)


def record_court_order(
    appeal: Appeal,
    *,
    remanded: bool,
    text: str,
    ground_disturbed: bool = False,
    documents: Sequence[Document] = (),
    on: date | None = None,
    actor: User,
    now: datetime,
) -> Letter:
    """A court has overturned the Board of Appeals, or sent the appeal back to it (Wis. Stat. 59.694(10))."""
    with acting_on(appeal, actor=actor, now=now, needs=DESK, even_if_ended=True) as appeal:
        if not appeal.is_decided:
            raise Refused("A court reviews a decision of the Board of Appeals, and none stands on this appeal.")
        on = true_date(on, now, not_before=appeal.ended_on)
        require_text(text, "Enter what the court ordered.", field="text")
        affirmed, news = appeal.state == State.AFFIRMED, "sent back by a court" if remanded else "overturned by a court"
        appeal.ground_disturbed |= ground_disturbed
        log(appeal, news, detail=text, documents=documents, on=on, actor=actor, now=now)
        with telling_the_holder(appeal, actor=actor, now=now):
            reason = f"A court undid the decision in appeal {appeal.number}."
            effects = appeal_undoing.undo(appeal, reason, on=on, actor=actor, now=now)
            if remanded:
                appeal.remand(text, on)
            else:
                appeal.overturn(text, on)
                appeal.sets_aside = affirmed  # What the Board let stand now falls.
            appeal.save()
            if appeal.sets_aside:
                appeal_effects.carry_out(appeal, on=on, actor=actor, now=now)
            else:
                rest = "The Board of Appeals will hear the appeal again." if remanded else stays.what_remains(appeal)
                appeal_effects.conclude(appeal, in_words([rest, *effects]), actor=actor, now=now)
            return write(appeal, letters.court_order(appeal), to_board=True, actor=actor, now=now)


def in_words(effects: Sequence[str | None]) -> str:
    return " ".join([*filter(None, effects), *[appeal_effects.LEFT_TO_STAFF] * (not all(effects))])


@contextmanager
def telling_the_holder(appeal: Appeal, *, actor: User, now: datetime) -> Iterator[None]:
    """Of any change to their money, apart from the decision, which a neighbor may read."""
    case = appeal.case
    assert case
    owed, held = balance(case), _held_on(case)
    yield
    released = held - _held_on(case)
    if case.owner and (released or balance(case) != owed):
        text = letters.say("appeal_account", number=appeal.number, released=dollars(released) if released else None)
        issue(case, with_balance(text, case), about=[appeal], actor=actor, now=now)


def _held_on(case: Case) -> int:
    return sum(each.held_cents for each in case.permits.all())


def enter_ruling(appeal: Appeal, ruling: Ruling, on: date | None, now: datetime) -> date:
    """Gives the day of the decision. Call inside the case's lock."""
    if not appeal.hearing_at or appeal.hearing_at > now:
        raise Refused("The Board of Appeals decides after its hearing, which has not been held yet.")
    on = true_date(on, now, not_before=day_of(appeal.hearing_at))
    require_text(ruling.text, "Enter the decision and its reasons.", field="text")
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
            raise Refused("Choose what the Board of Appeals decided.", field="outcome")
    appeal.ended_on, appeal.ruling, appeal.conditions = on, ruling.text, list(ruling.conditions)
    appeal.sets_aside, appeal.ground_disturbed = ruling.decision_falls, ruling.ground_disturbed
    appeal.due_on = None if ruling.decision_falls or ruling.outcome == State.AFFIRMED else ruling.due_on
    if appeal.due_on and appeal.due_on < on:
        raise Refused("The new date cannot be before the decision.", field="due_on")
    appeal.save()
    return on
