"""Putting right what was recorded under a violation, whether or not it is still open."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases.access import DESK, FIELD, Who
from cases.clock import day_of
from cases.corrections import Change, change_fields, mistaken, record_correction
from cases.formatting import dollars, long_date
from cases.models import Letter
from cases.services.fees.account import balance
from cases.timeline import true_date
from enforcement.models import (
    Action,
    Citation,
    Consequence,
    Cost,
    EmergencyWork,
    Fix,
    Order,
    ReceiptCheck,
    Referral,
    Violation,
)
from enforcement.services import emergencies, orders, violations
from enforcement.services.guards import acting_on


@dataclass
class _Made:
    violation: Violation
    changes: list[Change] = field(default_factory=list)
    told: list[Letter] = field(default_factory=list)
    effects: list[str] = field(default_factory=list)


@contextmanager
def _correcting(
    violation: Violation, what: str, reason: str, actor: User, now: datetime, needs: Who = FIELD, shared: bool = True
) -> Iterator[_Made]:
    with acting_on(violation, actor=actor, now=now, needs=needs, even_if_closed=True) as violation:
        made, owed = _Made(violation), balance(violation.case)
        yield made
        record_correction(
            violation.case,
            f"{what} violation {violation.number}",
            made.changes,
            reason=reason,
            told=made.told,
            effect=" ".join(made.effects),
            owed_changed=balance(violation.case) != owed,
            shared=shared,
            actor=actor,
            now=now,
        )


def ended_by_staff(violation: Violation) -> bool:
    """What the Board of Appeals dismissed is put right on its appeal."""
    on_appeal = Consequence.objects.filter(kind=Consequence.Kind.DISMISSED, appeal__letter__violations=violation)
    return not violation.is_open and not on_appeal.filter(undone_on=None).exists()


def lifted_by_staff(order: Order) -> bool:
    on_appeal = Consequence.objects.filter(kind=Consequence.Kind.ORDER_LIFTED, order=order, undone_on=None)
    return bool(order.lifted_on) and not (order.ended_with_violation or order.letter.canceled or on_appeal.exists())


def _ending_letters(violation: Violation) -> list[Letter]:
    if not ended_by_staff(violation):
        raise Refused(f"The office has not closed or dismissed violation {violation.number}.")
    return list(violation.letters.filter(kind__in=["violation_closed", "violation_dismissed"]).reverse()[:1])


def correct_ending(
    violation: Violation, *, finding: str, ended_on: date | None = None, reason: str, actor: User, now: datetime
) -> None:
    with _correcting(violation, "the end of", reason, actor, now) as made:
        violation, made.told = made.violation, _ending_letters(made.violation)
        require_text(finding, "Say what you found.", field="finding")
        values: dict[str, Any] = {"finding": finding}
        if ended_on and violation.state == Violation.State.CORRECTED:
            values["ended_on"] = true_date(ended_on, now, field="ended_on", not_before=violation.began_on)
            violations.require_to_fit(violation, violation.began_on, ended_on)
        made.changes = change_fields(violation, values, {"ended_on": "Day it was corrected", "finding": "Finding"})


def reopen(violation: Violation, *, reason: str, actor: User, now: datetime) -> None:
    """It was closed or dismissed by mistake. The orders that ended with it bind again."""
    with _correcting(violation, "the end of", reason, actor, now) as made:
        violation, made.told = made.violation, _ending_letters(made.violation)
        made.changes = [mistaken("Status", violation.get_state_display())]
        ended = list(violation.orders.filter(ended_with_violation=True))
        if any(each.permit_id for each in ended):
            orders.MAY_REVOKE.require(actor, violation.case)
        violations.reopen(violation, reason, actor=actor, now=now)
        made.effects = [f"Violation {violation.number} is open."]
        made.effects += [orders.restore(each, reason, on=day_of(now), actor=actor, now=now) for each in ended]


def correct_action(action: Action, *, done_on: date | None, reason: str, actor: User, now: datetime) -> None:
    """What an action demands, and by when, is changed by a new notice."""
    with _correcting(action.violation, "a remedial action under", reason, actor, now) as made:
        action = made.violation.actions.get(pk=action.pk)
        if done_on:
            true_date(done_on, now, field="done_on", not_before=made.violation.began_on)
            violations.require_possible(made.violation, [action.pk], field="done_on")
        made.changes = change_fields(action, {"done_on": done_on}, {"done_on": f"Day done ({action.text.rstrip('.')})"})
        made.told = list(
            made.violation.letters.filter(kind__in=["violation_unfixed", "violation_closed"]).reverse()[:1]
        )


def correct_order(
    order: Order, *, reasons: str, work: str, due_on: date | None = None, reason: str, actor: User, now: datetime
) -> None:
    what = f"the {order.get_kind_display().lower()} under"
    with _correcting(order.violation, what, reason, actor, now, orders.who_may_change(order)) as made:
        order = made.violation.orders.get(pk=order.pk)
        require_text(reasons, "Give the reasons.", field="reasons")
        if order.kind == Order.Kind.REPAIR:
            require_text(work, "Say what must be done.", field="work")
        if due_on and due_on < order.issued_on:
            raise Refused(f"The order was not issued until {long_date(order.issued_on)}.", field="due_on")
        values = {"reasons": reasons, "work": work, **({"due_on": due_on} if order.due_on and due_on else {})}
        made.changes = change_fields(order, values, {"reasons": "Reasons", "work": "Work", "due_on": "Date due"})
        made.told = [order.letter]


def undo_lifting(order: Order, *, reason: str, actor: User, now: datetime) -> None:
    what = f"the {order.get_kind_display().lower()} under"
    with _correcting(order.violation, what, reason, actor, now, orders.who_may_change(order)) as made:
        order = made.violation.orders.get(pk=order.pk)
        if not (order.lifted_on and lifted_by_staff(order)):
            raise Refused("The office has not lifted this order by itself.")
        made.changes = [mistaken("Lifted", long_date(order.lifted_on))]
        made.effects = [orders.restore(order, reason, on=day_of(now), actor=actor, now=now)]
        if made.violation.orders.get(pk=order.pk).lifted_on:
            raise Refused(f"{made.effects[0]} Issue a new one if it is needed.")
        made.told = list(made.violation.letters.about(order))


def correct_work(
    done: EmergencyWork, *, ground: str, finding: str, work: str, on: date, reason: str, actor: User, now: datetime
) -> None:
    with _correcting(done.violation, "emergency work under", reason, actor, now) as made:
        done = made.violation.emergency_work.get(pk=done.pk)
        emergencies.check_work(made.violation, ground=ground, finding=finding, work=work, on=on, now=now)
        values = {"ground": ground, "finding": finding, "work": work, "done_on": on}
        labels = {"ground": "Why", "finding": "What made it necessary", "work": "What was done", "done_on": "Date"}
        made.changes, made.told = change_fields(done, values, labels), [done.letter]


def strike_work(done: EmergencyWork, *, reason: str, actor: User, now: datetime) -> None:
    with _correcting(done.violation, "emergency work under", reason, actor, now) as made:
        if not made.violation.emergency_work.filter(pk=done.pk, struck=False).update(struck=True, set_aside=True):
            raise Refused("It has already been struck.")
        made.changes, made.told = [mistaken("Emergency work", long_date(done.done_on))], [done.letter]
        for cost in Cost.objects.filter(work=done, struck=False):
            _cancel(cost, made, reason, actor, now)


def strike_cost(cost: Cost, *, reason: str, actor: User, now: datetime) -> None:
    with _correcting(cost.work.violation, "a cost under", reason, actor, now, DESK) as made:
        if (cost := Cost.objects.get(pk=cost.pk)).struck:
            raise Refused("It has already been struck.")
        _cancel(cost, made, reason, actor, now)


def _cancel(cost: Cost, made: _Made, reason: str, actor: User, now: datetime) -> None:
    DESK.require(actor, cost.case)
    if not emergencies.cancel_cost(cost, reason, actor=actor, now=now):
        raise Refused("A clerk must first cancel the special charge or withdraw the notice for this cost.")
    Cost.objects.filter(pk=cost.pk).update(struck=True)
    made.changes.append(mistaken("Cost", dollars(cost.cents)))
    made.told.append(cost.letter)


def correct_fix(fix: Fix, *, note: str, happened_on: date, reason: str, actor: User, now: datetime) -> None:
    with _correcting(fix.violation, "the report of a fix of", reason, actor, now, DESK) as made:
        require_text(note, "Say what was done.", field="note")
        true_date(happened_on, now, field="happened_on", not_before=made.violation.began_on)
        values, labels = {"note": note, "happened_on": happened_on}, {"note": "What was done", "happened_on": "Date"}
        made.changes = change_fields(Fix.objects.get(pk=fix.pk), values, labels)


def strike_fix(fix: Fix, *, reason: str, actor: User, now: datetime) -> None:
    with _correcting(fix.violation, "the report of a fix of", reason, actor, now, DESK) as made:
        violation = made.violation
        was_latest = violation.fixes.filter(struck=False).last() == fix
        if violation.fixes.filter(pk=fix.pk, struck=False).update(struck=True):
            made.changes = [mistaken("Reported fixed", long_date(fix.happened_on))]
        if was_latest and violation.state == Violation.State.FIX_REPORTED:
            violation.go_back()
            violation.save()


def correct_receipt_check(check: ReceiptCheck, *, reason: str, actor: User, now: datetime, **values: Any) -> None:
    """With `struck`, it was never made."""
    violation = check.letter.violations.get()
    with _correcting(violation, "a check of receipt under", reason, actor, now, shared=False) as made:
        true_date(values.get("happened_on"), now, field="happened_on", not_before=check.letter.sent_on)
        labels = {"how": "How", "received": "Received", "note": "Note", "happened_on": "Date", "struck": "A mistake"}
        made.changes = change_fields(ReceiptCheck.objects.get(pk=check.pk), values, labels)


def strike_outcome(cited: Citation, *, reason: str, actor: User, now: datetime) -> None:
    """The court has not dealt with it after all."""
    with _correcting(
        cited.violation, f"citation {cited.number} under", reason, actor, now, shared=bool(cited.letter.sent_on)
    ) as made:
        cited = made.violation.citations.get(pk=cited.pk)
        if cited.letter.canceled:
            raise Refused("It was taken out before it was served. Issue a new citation.")
        made.changes = [mistaken("Outcome", cited.get_outcome_display())] if cited.outcome else []
        cited.outcome, cited.outcome_on, cited.outcome_note, cited.judgment_cents = "", None, "", None
        cited.save()


def strike_referral(referral: Referral, *, reason: str, actor: User, now: datetime) -> None:
    with _correcting(referral.violation, "the referral of", reason, actor, now, DESK, shared=False) as made:
        if made.violation.referrals.filter(pk=referral.pk, struck=False).update(struck=True):
            made.changes, made.told = [mistaken("Referral", long_date(referral.letter.dated))], [referral.letter]
