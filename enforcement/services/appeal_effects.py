"""What the decision of the Board of Appeals does to the case, from the day it was made. Call inside the case's lock."""

from collections.abc import Sequence
from datetime import date, datetime

from django.db import transaction

from accounts.models import User
from accounts.refusals import Refused
from cases.formatting import long_date
from cases.models import Letter
from enforcement.models import Appeal, Consequence, Cost, EmergencyWork, Order, Violation
from enforcement.models.violation import NOTICE
from enforcement.services import emergencies, orders, reversed_grants, stays, violations
from reviews.models import Application, Decision
from reviews.services.appeal_effects import close_as_moot, is_granted, other_tries, reverse_disapproval

Kind = Consequence.Kind
LEFT_TO_STAFF = "The office will put the decision into effect and write to you."


def carry_out(appeal: Appeal, *, on: date, actor: User, now: datetime) -> None:
    effect: str | None = None
    if appeal.sets_aside:
        effect = _set_aside(appeal, on, actor, now)
    elif appeal.state == Appeal.State.AFFIRMED:
        effect = stays.what_remains(appeal)
    elif appeal.letter:
        effect = _modify(appeal, appeal.letter, on)
    conclude(appeal, effect, actor=actor, now=now)


def conclude(appeal: Appeal, effect: str | None, *, actor: User, now: datetime) -> None:
    """Without an effect, only a person can bring it about."""
    appeal.effect = effect or LEFT_TO_STAFF
    appeal.left_to_staff = appeal.effect.endswith(LEFT_TO_STAFF)
    appeal.save()
    stays.follow_stay(appeal, actor=actor, now=now)


def why(appeal: Appeal) -> str:
    by = "a court" if appeal.state == Appeal.State.OVERTURNED else "the Board of Appeals"
    return f"Set aside by {by} in appeal {appeal.number}."


def _set_aside(appeal: Appeal, on: date, actor: User, now: datetime) -> str | None:
    letter, reason = appeal.letter, why(appeal)
    if appeal.opposes_a_grant:
        return reversed_grants.reverse(appeal, reason, on=on, actor=actor, now=now)
    if not letter:
        return None
    if order := Order.objects.filter(letter=letter).first():
        if not order.lifted_on:
            orders.end(order, reason, on=on, actor=actor, now=now)
            appeal.consequences.create(kind=Kind.ORDER_LIFTED, order=order, happened_on=on)
        effect = f"The {order.get_kind_display().lower()} is lifted."
        if order.permit and orders.board_took_away(order.permit):
            effect += f" Permit {order.permit.number} stays revoked, because its approval has been set aside."
        return effect
    if letter.kind == NOTICE:
        return _dismiss(appeal, letter.violations.get(), on, actor, now)
    if work := EmergencyWork.objects.filter(letter=letter).first():
        work.set_aside = True
        work.save()
        appeal.consequences.create(kind=Kind.WORK_SET_ASIDE, happened_on=on)
        return _cancel(appeal, list(work.costs.all()), on, actor, now)
    if costs := list(Cost.objects.filter(letter=letter)):
        return _cancel(appeal, costs, on, actor, now)
    decision = Decision.objects.filter(letter=letter, approves=False).first()
    if not decision or decision.application.state != Application.State.DISAPPROVED:
        return None
    changed = decision.application.about_permit
    if changed and changed.versions.filter(letter__gt=letter).exists():
        return None  # What was asked for then could undo a later amendment or transfer.
    try:
        with transaction.atomic():
            return _approve(appeal, decision.application, on, actor, now)
    except Refused:  # The permit has changed since it was asked for. The decision must still be recorded.
        return None


def _dismiss(appeal: Appeal, violation: Violation, on: date, actor: User, now: datetime) -> str | None:
    if violation.state != Violation.State.DISMISSED:
        before = {"ended_on": violation.ended_on, "closed_on": violation.closed_on, "finding": violation.finding}
        for order in violations.set_aside(violation, why(appeal), on=on, actor=actor, now=now):
            appeal.consequences.create(kind=Kind.ORDER_LIFTED, order=order, happened_on=on)
        appeal.consequences.create(kind=Kind.DISMISSED, before=before, happened_on=on)
    effect = f"Violation {violation.number} is dismissed, and every order under it is lifted."
    # Nobody has said who bears the cost of work already done.
    return None if Cost.objects.filter(work__violation=violation).exists() else effect


def _approve(appeal: Appeal, application: Application, on: date, actor: User, now: datetime) -> str:
    """One project has one grant, so a later filing of the same thing either ends here or is the one that stands."""
    others, before = other_tries(application), {"decided_on": application.decided_on}
    rival = next(filter(is_granted, others), None)
    effect = f"The {application.name} is approved."
    for each in others:
        if each.is_open and each.received_on:
            effect += f" The one filed again on {long_date(each.received_on)} is closed."
        if each.is_open or each.state == Application.State.DRAFT:
            close_as_moot(each, f"The earlier one was approved in appeal {appeal.number}.", on=on, actor=actor, now=now)
    reverse_disapproval(application, conditions=appeal.conditions, grants=not rival, on=on, actor=actor, now=now)
    appeal.consequences.create(kind=Kind.APPROVED, application=application, before=before, happened_on=on)
    if rival:
        grant = f"Permit {rival.permit.number}" if rival.permit else "An approval"
        return f"{effect} {grant} was already granted for the same project, and there is no second one. {LEFT_TO_STAFF}"
    if application.permit_id:
        effect += " The permit will be issued once its terms are set and its requirements are met."
    return effect


def _cancel(appeal: Appeal, costs: Sequence[Cost], on: date, actor: User, now: datetime) -> str | None:
    settled = [emergencies.cancel_cost(cost, why(appeal), actor=actor, now=now) for cost in costs]
    if costs:
        appeal.consequences.create(kind=Kind.CHARGES_CANCELED, happened_on=on)
    return "Nothing is owed for it. Any payment already made will be refunded on request." if all(settled) else None


def _modify(appeal: Appeal, letter: Letter, on: date) -> str | None:
    due_on = appeal.due_on
    later = f" The date to comply is now {long_date(due_on)}." if due_on else ""
    if order := Order.objects.filter(letter=letter).first():
        if order.lifted_on:
            return stays.already_lifted(order)
        before = {"modification": order.modification, "due_on": order.due_on}
        appeal.consequences.create(kind=Kind.ORDER_CHANGED, order=order, before=before, happened_on=on)
        order.modification, order.due_on = "\n".join([appeal.ruling, *appeal.conditions]), due_on or order.due_on
        order.save()
        return f"The {order.get_kind_display().lower()} stands as the Board of Appeals has changed it.{later}"
    # The dates of a notice that has been replaced are no longer the ones that count.
    if letter.kind == NOTICE and due_on and letter.violations.get().notice == letter:
        actions = letter.violations.get().actions.outstanding()
        appeal.consequences.create(
            kind=Kind.DATES_CHANGED, before=dict(actions.values_list("pk", "due_on")), happened_on=on
        )
        actions.update(due_on=due_on, staff_told=False)
        return f"The notice stands as the Board of Appeals has changed it.{later}"
    return None
