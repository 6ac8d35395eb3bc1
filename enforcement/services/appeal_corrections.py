"""Putting right what was recorded about an appeal. What the wrong record did to the case is undone with it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

from django.db import transaction
from django.db.models import Max

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases import outbox
from cases.access import DESK, FIELD, Who
from cases.clock import day_of
from cases.corrections import BLANK, Change, change_fields, changes_between, mistaken, record_correction, require_reason
from cases.formatting import long_date
from cases.models import Letter
from cases.services import holds
from cases.settings_log import Subject, record_change
from cases.timeline import true_date
from enforcement.letters.appeals import say
from enforcement.models import Appeal, Consequence, Order, Violation
from enforcement.services import appeal_effects, appeal_undoing, appeals, hearings, stays
from enforcement.services.hearings import Ruling
from enforcement.services.reversed_grants import Grant
from permits.models import Permit
from reviews.models import Application

State, Kind = Appeal.State, Consequence.Kind
_FILING = {
    "filed_on": "Date filed",
    "name": "Appellant",
    "address": "Address",
    "phone": "Phone",
    "grounds": "Reasons",
    "seeks_variance": "Asks for a variance",
}
_OPEN_AGAIN = "The appeal is open, and any stay goes on."


@dataclass
class _Made:
    appeal: Appeal
    changes: list[Change] = field(default_factory=list)
    effect: str = ""


@contextmanager
def _correcting(
    appeal: Appeal, what: str, kinds: list[str], reason: str, actor: User, now: datetime, needs: Who = DESK
) -> Iterator[_Made]:
    """`kinds` are the letters that stated it."""
    with appeals.acting_on(appeal, actor=actor, now=now, needs=needs, even_if_ended=True) as appeal:
        case, made = appeal.case, _Made(appeal)
        assert case
        with hearings.telling_the_holder(appeal, actor=actor, now=now):
            yield made
            stays.follow_stay(appeal, actor=actor, now=now)
            last = case.letters.aggregate(last=Max("pk", default=0))["last"]
            record_correction(
                case,
                f"{what}appeal {appeal.number}",
                made.changes,
                reason=reason,
                told=appeal.letters.filter(kind__in=kinds, case=case),
                effect=made.effect,
                actor=actor,
                now=now,
            )
            appeal.letters.add(*case.letters.filter(pk__gt=last))  # A neighbor reads only the appeal's own.


def correct_filing(
    appeal: Appeal, *, at: Letter | Grant | None, reason: str, actor: User, now: datetime, **details: Any
) -> None:
    """`at` is the decision appealed, which can be changed only until the appeal ends."""
    with _correcting(appeal, "", ["appeal_receipt"], reason, actor, now) as made:
        appeal, filed_on = made.appeal, details.get("filed_on", appeal.filed_on)
        assert appeal.case
        steps = [appeal.peril_on, appeal.record_sent_on, appeal.first_published_on, appeal.ended_on]
        first = min(filter(None, [*steps, appeal.hearing_at and day_of(appeal.hearing_at)]), default=None)
        true_date(filed_on, now, field="filed_on")
        if first and filed_on > first:
            raise Refused(f"The appeal was already under way on {long_date(first)}.", field="filed_on")
        for name in ("name", "grounds", *(() if appeal.party_id else ("address",))):
            require_text(details.get(name, getattr(appeal, name)), "Fill this in.", field=name)
        made.changes, was = change_fields(appeal, details, _FILING), appeal.decision
        if appeal.is_pending:
            appeals.aim(appeal, appeal.case, at)
            appeal.save()
        if appeal.decision != was:
            made.changes.append(Change("Decision appealed", was, appeal.decision))


def unmatch(appeal: Appeal, *, reason: str, actor: User, now: datetime) -> None:
    """It was put on the wrong case, or entered by mistake. It waits to be matched or returned."""
    with _correcting(appeal, "", ["appeal_receipt"], reason, actor, now) as made:
        appeal, case, hold = made.appeal, made.appeal.case, made.appeal.hold
        assert case
        if not appeal.is_pending:
            raise Refused("This appeal has ended. Correct that first.")
        appeal.unmatch()
        appeal.save()
        appeal.documents.exclude(violations__case=case).filter(permits=None).update(case=None)
        stays.follow_stays_on(case, actor=actor, now=now)
        if hold:
            holds.let_go(hold, now)
        made.changes, made.effect = [mistaken("Case", case.number)], "The appeal stays nothing on this case."


def correct_peril(appeal: Appeal, *, facts: str | None, reason: str, actor: User, now: datetime) -> None:
    """Without `facts`, it was certified by mistake."""
    with _correcting(appeal, "the certificate in ", ["peril_certificate"], reason, actor, now, FIELD) as made:
        appeal = made.appeal
        if not (appeal.is_pending and appeal.peril_on):
            raise Refused("No certificate of imminent peril is in force.")
        if facts is None:
            made.changes, made.effect = [mistaken("Imminent peril", appeal.peril)], "The decision is stayed."
            appeal.peril, appeal.peril_on = "", None
            appeal.save()
        else:
            require_text(facts, "State the facts that make a stay dangerous.", field="facts")
            made.changes = change_fields(appeal, {"peril": facts}, {"peril": "Facts"})


def correct_ruling(appeal: Appeal, ruling: Ruling, *, on: date, reason: str, actor: User, now: datetime) -> None:
    with _correcting(appeal, "the decision in ", ["appeal_decision"], reason, actor, now) as made:
        appeal, was = made.appeal, Appeal.objects.get(pk=appeal.pk)
        if not (appeal.is_decided and was.ended_on):
            raise Refused("No decision of the Board of Appeals stands on this appeal.")
        # What fell and still falls is left where it is, so that a new date or word makes no second permit.
        same = was.sets_aside and ruling.decision_falls and was.ground_disturbed == ruling.ground_disturbed
        undone = [] if same else appeal_undoing.undo(appeal, reason, on=was.ended_on, actor=actor, now=now)
        appeal.reopen()
        hearings.enter_ruling(appeal, ruling, on, now)
        if same:
            appeal_effects.conclude(appeal, _restated(appeal, was), actor=actor, now=now)
        else:
            appeal_effects.carry_out(appeal, on=on, actor=actor, now=now)
            if not appeal.sets_aside or not all(undone):
                now_done = None if appeal.left_to_staff else appeal.effect
                appeal_effects.conclude(appeal, hearings.in_words([now_done, *undone]), actor=actor, now=now)
        made.changes, made.effect = changes_between(_stated(was), _stated(appeal)), appeal.effect


def reopen(appeal: Appeal, *, reason: str, actor: User, now: datetime) -> None:
    """It was recorded as decided, overturned, withdrawn or returned, and was not."""
    if not appeal.case:
        _reopen_unmatched(appeal, reason, actor, now)
        return
    kinds = ["appeal_decision", "appeal_withdrawn", "court_order"]
    with _correcting(appeal, "the end of ", kinds, reason, actor, now) as made:
        appeal = made.appeal
        if not appeal.ended_on:
            raise Refused("This appeal has not ended.")
        made.changes = [mistaken("Status", appeal.get_state_display())]
        acted = appeal.is_decided or appeal.sets_aside
        undone = appeal_undoing.undo(appeal, reason, on=appeal.ended_on, actor=actor, now=now) if acted else []
        if appeal.state == State.OVERTURNED:
            appeal.court_on, appeal.court_order = None, ""
        appeal.reopen()
        made.effect = hearings.in_words([_OPEN_AGAIN, *undone])
        appeal_effects.conclude(appeal, made.effect, actor=actor, now=now)


def correct_court_order(appeal: Appeal, *, text: str, reason: str, actor: User, now: datetime) -> None:
    with _correcting(appeal, "the court's order in ", ["court_order"], reason, actor, now) as made:
        require_text(text, "Enter what the court ordered.", field="text")
        if made.appeal.court_on:
            made.changes = change_fields(made.appeal, {"court_order": text}, {"court_order": "The order"})


def strike_remand(appeal: Appeal, *, reason: str, actor: User, now: datetime) -> None:
    """The hearing and the decision that it cleared are then recorded again."""
    with _correcting(appeal, "the court's order in ", ["court_order"], reason, actor, now) as made:
        appeal = made.appeal
        if appeal.court_on and appeal.state != State.OVERTURNED:
            made.changes = [mistaken("Sent back by a court", long_date(appeal.court_on))]
            appeal.court_on, appeal.court_order = None, ""
            appeal.save()


@transaction.atomic
def _reopen_unmatched(appeal: Appeal, reason: str, actor: User, now: datetime) -> None:
    """It has no timeline, so the office's own log keeps this."""
    DESK.require(actor)
    require_reason(reason)
    appeal = Appeal.objects.select_for_update().get(pk=appeal.pk)
    if not appeal.ended_on:
        raise Refused("This appeal has not ended.")
    change = mistaken("Status", f"{appeal.get_state_display()} {long_date(appeal.ended_on)}. {appeal.ruling}".strip())
    record_change(Subject.ENFORCEMENT, f"Appeal {appeal.number} opened again: {reason}", [change], actor=actor, now=now)
    appeal.reopen()
    appeal.save()
    if appeal.user:
        outbox.tell([appeal.user], say("appeal_reopened", number=appeal.number), case=None, now=now, for_staff=False)


def _stated(appeal: Appeal) -> dict[str, str]:
    stated = {
        "Outcome": appeal.get_state_display(),
        "Date": long_date(appeal.ended_on) if appeal.ended_on else "",
        "Decision": appeal.ruling,
        "Conditions": "; ".join(appeal.conditions),
        "Findings": "; ".join(found for _, found in appeal.findings),
        "The decision appealed falls": "Yes" if appeal.sets_aside else "No",
        "Date to comply": long_date(appeal.due_on) if appeal.due_on else "",
        "Ground disturbed": "Yes" if appeal.ground_disturbed else "No",
    }
    return {name: value or BLANK for name, value in stated.items()}


def _restated(appeal: Appeal, was: Appeal) -> str | None:
    """Gives what the decision did its true day and conditions, and returns the effect in words."""
    on, settled = appeal.ended_on, not was.left_to_staff
    assert on and was.ended_on
    for made in appeal.consequences.filter(undone_on=None).exclude(kind=Kind.PERMIT_FELL):
        made.happened_on = on
        made.save()
        if made.kind == Kind.PERMIT_TAKEN and made.permit_id:
            Permit.objects.filter(pk=made.permit_id, state=Permit.State.VOID, approved_on__lte=on).update(ended_on=on)
        elif made.kind == Kind.ORDER_LIFTED and made.order_id:
            Order.objects.filter(pk=made.order_id, issued_on__lte=on).exclude(lifted_on=None).update(lifted_on=on)
        elif made.kind == Kind.DISMISSED:
            Violation.objects.filter(letters=appeal.letter_id, state=Violation.State.DISMISSED).update(closed_on=on)
        elif made.kind == Kind.APPROVED and made.application:
            settled &= _restate_approval(made.application, appeal, was)
    effect = was.effect.removesuffix(appeal_effects.LEFT_TO_STAFF).strip()
    return hearings.in_words([effect.replace(long_date(was.ended_on), long_date(on)), *[None] * (not settled)])


def _restate_approval(application: Application, appeal: Appeal, was: Appeal) -> bool:
    """Says whether that is all. Other conditions for a permit that has been issued need an amendment."""
    on = appeal.ended_on
    assert on
    application.decided_on = on
    application.save()
    application.decisions.filter(approves=True, letter=None).exclude(effective_on=None).update(effective_on=on)
    if not (permit := application.permit):
        return appeal.conditions == was.conditions
    permit.approved_on = min(on, permit.issued_on or on)
    if not permit.issued_on:
        others = [each for each in permit.special_conditions if each not in was.conditions]
        permit.special_conditions = [*appeal.conditions, *others]
    permit.save()
    return not permit.issued_on or appeal.conditions == was.conditions
