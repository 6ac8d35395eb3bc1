"""Notices, orders and the other letters about a violation."""

from datetime import date, datetime
from typing import Any

from accounts.models import User
from accounts.refusals import Refused
from cases.clock import day_of
from cases.formatting import long_date
from cases.letters.rules import checked, restate, when_redated, when_sent, when_taken_out
from cases.letters.wording import Text
from cases.models import Letter
from cases.services.fees.account import with_balance
from enforcement.letters import violations as letters
from enforcement.models import Action, Cost, EmergencyWork, Order, Referral, Violation
from enforcement.models.violation import NOTICE
from enforcement.services import orders
from enforcement.services.guards import log

State = Violation.State


def _about(letter: Letter, violation: Violation) -> dict[str, Any]:
    """The violation as it is now, and any row that is the letter's own."""
    own = [row for row in (letter.facts or {}).get("facts", []) if row[0] == letters.WHERE]
    return letters.about(violation, *own)


def _served(letter: Letter) -> str:
    delivery = letter.deliveries.get(is_addressee=True)
    return f"served on {delivery.name}: {delivery.get_how_display().lower()}"


@checked(NOTICE)
def notice(letter: Letter, now: datetime) -> Text | None:
    violation = letter.violations.get()
    if not violation.is_open or violation.notice != letter:
        return None
    return restate(
        letter, **_about(letter, violation), actions=letters.schedule(violation.actions.filter(notice=letter))
    )


@when_sent(NOTICE)
def serve_notice(letter: Letter, *, on: date, actor: User, now: datetime) -> None:
    """One that comes back stays served, since it went to the last known address. Reaching them is then a task."""
    violation = letter.violations.get()
    if violation.state == State.NOTICE_WRITTEN and violation.notice == letter:
        violation.serve()
        violation.save()
    log(violation, f"Notice of violation {violation.number} {_served(letter)}", on=on, actor=actor, now=now)


@when_redated(NOTICE, *Order.Kind.values)
def redate(letter: Letter, *, was: date, confirmed: bool, actor: User, now: datetime) -> None:
    """Its dates and its force follow the day on the letter, so only one that never went changes anything else."""
    check = letter.receipt_checks.filter(struck=False).order_by("happened_on").first()
    if check and not (letter.sent_on and letter.sent_on <= check.happened_on):
        raise Refused(f"Its receipt was checked on {long_date(check.happened_on)}. Correct that first.")
    violation = letter.violations.get()
    if violation.state == State.SERVED:
        violation.go_back()
        violation.save()
    if order := Order.objects.filter(letter=letter).first():
        orders.bring_permit_in_line(order, actor=actor, now=now)


@when_taken_out(NOTICE)
def restore_earlier_notice(letter: Letter, now: datetime) -> None:
    violation = letter.violations.get()
    unsaid, earlier = Action.objects.filter(notice=letter, done_on=None), violation.notice
    unsaid.update(replaced=True)
    if not earlier or earlier.pk < letter.pk:
        violation.actions.filter(notice=earlier).exclude(notice=None).update(replaced=False)
        if violation.state == State.NOTICE_WRITTEN:
            violation.go_back()
            violation.save()


@checked("violation_unfixed")
def unfixed(letter: Letter, now: datetime) -> Text | None:
    violation = letter.violations.get()
    later = violation.letters.filter(kind=letter.kind, pk__gt=letter.pk, canceled=False)
    if not violation.is_open or later.exists():
        return None
    return restate(letter, actions=letters.schedule(violation.actions.outstanding()))


@checked("violation_closed", "violation_dismissed")
def ending(letter: Letter, now: datetime) -> Text | None:
    violation = letter.violations.get()
    if violation.state == State.CORRECTED and letter.kind == "violation_closed":
        return letters.closing(violation)
    return (
        letters.dismissal(violation)
        if violation.state == State.DISMISSED and letter.kind == "violation_dismissed"
        else None
    )


@checked("forfeiture_statement")
def forfeitures(letter: Letter, now: datetime) -> Text | None:
    """It speaks as of its own date, so a day's passing does not make it untrue."""
    keys = letter.subjects.values("key")
    counted = list(Violation.objects.filter(pk__in=keys) or letter.violations.all())
    if not (counted := [each for each in counted if each.state != State.DISMISSED and not each.stay()]):
        return None
    if not letter.facts or letters.forfeiture_rows(counted, letter.dated) == letter.facts["rows"]:
        return restate(letter)
    return letters.forfeiture_statement(counted, day_of(now))


@checked(*Order.Kind.values)
def order(letter: Letter, now: datetime) -> Text | None:
    order = Order.objects.get(letter=letter)
    if order.lifted_on or (order.permit and not order.permit.is_open):
        return None
    about = _about(letter, order.violation)
    work = order.work.removeprefix(f"{dict(about['facts']).get(letters.WHERE)}: ").strip()
    return restate(letter, **about, reasons=order.reasons, work=work or None, due_on=order.due_on)


@when_sent(*Order.Kind.values)
def serve_order(letter: Letter, *, on: date, actor: User, now: datetime) -> None:
    order = Order.objects.get(letter=letter)
    log(order.violation, f"{order.get_kind_display()} {_served(letter)}", on=on, actor=actor, now=now)
    orders.bring_permit_in_line(order, on=on, actor=actor, now=now)


@when_taken_out(*Order.Kind.values)
def drop_order(letter: Letter, now: datetime) -> None:
    if order := Order.objects.filter(letter=letter, lifted_on=None).first():
        orders.end(order, "It was taken out of the tray before it was served.", actor=None, now=now)


@checked("order_lifted")
def lifting(letter: Letter, now: datetime) -> Text | None:
    if not (order := letter.subject(Order)):
        return restate(letter)
    return orders.lifting(order) if order.lifted_on else None


@checked("emergency_work")
def emergency_work(letter: Letter, now: datetime) -> Text | None:
    if not (work := EmergencyWork.objects.filter(letter=letter, set_aside=False).first()):
        return None
    facts = {"ground": work.get_ground_display(), "finding": work.finding, "work": work.work, "done_on": work.done_on}
    return restate(letter, **_about(letter, work.violation), **facts)


@checked("emergency_bill")
def bill(letter: Letter, now: datetime) -> Text | None:
    if not (cost := Cost.objects.filter(letter=letter, entry__reversal=None).first()):
        return None
    return with_balance(restate(letter, done_on=cost.work.done_on), letter.case)


@checked("referral")
def referral(letter: Letter, now: datetime) -> Text | None:
    referral = Referral.objects.get(letter=letter)
    if referral.struck or referral.violation.state == State.DISMISSED:
        return None
    return restate(letter, **_about(letter, referral.violation))
