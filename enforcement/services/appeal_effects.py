"""What a stay, and then the Board's decision, does to the case. Call inside the case's lock."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime

from django.db import transaction
from django.db.models import Q

from accounts.models import User
from accounts.refusals import Refused
from cases.clock import day_of
from cases.models import Case, Hold, Letter
from cases.services import holds
from cases.timeline import record
from cases.words import long_date
from enforcement.models import Appeal, Cost, EmergencyWork, Order, Violation
from enforcement.models.violation import NOTICE
from enforcement.services import emergencies, orders, violations
from permits.models import Permit
from reviews.models import Application, Decision
from reviews.services.appeal_effects import reverse_disapproval

State = Appeal.State
_LEFT_TO_STAFF = "The office will put the Board's decision into effect and write to you."


@dataclass(frozen=True)
class Ruling:
    outcome: str
    text: str
    conditions: Sequence[str] = ()
    findings: Mapping[str, str] = field(default_factory=dict)  # For a variance, by the key of each test.
    # For a modification or a variance: whether the decision falls, and if not, any new date to comply by.
    sets_aside: bool = False
    due_on: date | None = None


def follow_stay(appeal: Appeal, *, actor: User, now: datetime) -> None:
    """Call whenever a stay may have begun or ended. Most stays need no change: lists and guards look for them."""
    if not appeal.letter:
        return
    _mark_stayed_letters(appeal.letter.case)
    if order := Order.objects.filter(letter=appeal.letter).first():
        orders.bring_permit_in_line(order, actor=actor, now=now)
    permit = _permit_opposed(appeal)
    if appeal.stays and permit and permit.state == Permit.State.APPROVED and not appeal.hold:
        reason = f"Appeal {appeal.number} stays the approval."
        appeal.hold = holds.keep(permit.case, Hold.Blocks.ISSUANCE, reason, actor=actor, now=now)
        appeal.save()
    elif appeal.hold and appeal.left_to_staff:
        reason = f"The Board's decision in appeal {appeal.number} has yet to be put into effect."
        Hold.objects.filter(pk=appeal.hold.pk).update(reason=reason)
    elif appeal.hold and not appeal.stays:
        holds.let_go(appeal.hold, now)


def carry_out(appeal: Appeal, ruling: Ruling, *, actor: User, now: datetime) -> None:
    effect: str | None = None
    if appeal.state == State.AFFIRMED:
        effect = what_remains(appeal)
    elif appeal.letter and (appeal.state == State.REVERSED or ruling.sets_aside):
        effect = _set_aside(appeal, appeal.letter, actor, now)
    elif appeal.letter:
        effect = _modify(appeal, appeal.letter, ruling.due_on)
    appeal.effect, appeal.left_to_staff = effect or _LEFT_TO_STAFF, effect is None
    appeal.save()
    follow_stay(appeal, actor=actor, now=now)


def what_remains(appeal: Appeal) -> str:
    """Of a decision whose appeal has ended without changing it."""
    if appeal.letter:
        if order := Order.objects.filter(letter=appeal.letter).exclude(lifted_on=None).first():
            return _already_lifted(order)
        if other := appeal.letter.appeals.staying().first():
            return f"Appeal {other.number} still stays the decision."
    return "The decision stands, and any stay has ended."


def _already_lifted(order: Order) -> str:
    assert order.lifted_on
    return f"The {order.get_kind_display().lower()} was lifted on {long_date(order.lifted_on)}, and stays lifted."


def _mark_stayed_letters(case: Case) -> None:
    """For the work below enforcement, such as a draw on an assurance, which cannot ask about appeals."""
    appealed = case.appeals.staying().exclude(letter=None).values_list("letter", flat=True)
    under = Q(work__letter__in=appealed) | Q(
        work__violation__letters__in=case.letters.filter(pk__in=appealed, kind=NOTICE)
    )
    stayed = [*appealed, *Cost.objects.filter(under).values_list("letter", flat=True)]
    case.letters.filter(stayed=True).exclude(pk__in=stayed).update(stayed=False)
    case.letters.filter(pk__in=stayed).update(stayed=True)


def _set_aside(appeal: Appeal, letter: Letter, actor: User, now: datetime) -> str | None:
    """Returns the effect in words, or None where only a person can bring it about."""
    reason = f"Set aside by the Board of Appeals in appeal {appeal.number}."
    if order := Order.objects.filter(letter=letter).first():
        if not order.lifted_on:
            orders.end(order, reason, actor=actor, now=now)
        effect = f"The {order.get_kind_display().lower()} is lifted."
        if order.permit and orders.board_took_away(order.permit):
            effect += f" Permit {order.permit.number} stays revoked, because the Board has set its approval aside."
        return effect
    if letter.kind == NOTICE:
        violation = letter.violations.get()
        if violation.state != Violation.State.DISMISSED:
            violations.set_aside(violation, reason, actor=actor, now=now)
        effect = f"Violation {violation.number} is dismissed, and every order under it is lifted."
        # The Board has not said who bears the cost of work already done.
        return None if Cost.objects.filter(work__violation=violation).exists() else effect
    if work := EmergencyWork.objects.filter(letter=letter).first():
        work.set_aside = True
        work.save()
        return _cancel(list(work.costs.all()), reason, actor, now)
    if costs := list(Cost.objects.filter(letter=letter)):
        return _cancel(costs, reason, actor, now)
    decision = Decision.objects.filter(letter=letter, approves=False).first()
    if decision and decision.application.state == Application.State.DISAPPROVED:
        changed = decision.application.about_permit
        if changed and changed.versions.filter(letter__gt=letter).exists():
            return None  # What was asked for then could undo a later amendment or transfer.
        return _approve(decision.application, appeal, actor, now)
    permit = _permit_opposed(appeal)
    if not permit:
        return None
    phases = [permit, *(each for each in permit.later_phases.all() if each.is_open)]  # All rest on the one approval.
    effects = [_take_away(each, reason, actor, now) for each in phases]
    return " ".join(filter(None, effects)) if all(effects) else None


def _approve(application: Application, appeal: Appeal, actor: User, now: datetime) -> str | None:
    try:
        with transaction.atomic():
            reverse_disapproval(application, conditions=appeal.conditions, actor=actor, now=now)
    except Refused:  # The permit has changed since it was asked for. The Board's decision must still be recorded.
        return None
    issuance = " The permit will be issued once its terms are set and its requirements are met."
    return f"The {application.name} is approved.{issuance if application.kind == 'permit' else ''}"


def _take_away(permit: Permit, reason: str, actor: User, now: datetime) -> str | None:
    """Once work may have begun, the duties and the assurance must go on, as they do under a revocation."""
    if permit.state in orders.REVOCABLE:
        permit.revoke()
    elif permit.state == Permit.State.APPROVED and not permit.held_cents:
        permit.void(day_of(now))
    elif permit.state != Permit.State.REVOKED:  # One that the office has revoked is now revoked for good.
        return None
    permit.save()
    effect = f"Permit {permit.number} is {permit.get_state_display().lower()}"
    record(permit.case, orders.GRANT_SET_ASIDE, effect, detail=reason, actor=actor, now=now, shared=True)
    return f"{effect}."


def _cancel(costs: Sequence[Cost], reason: str, actor: User, now: datetime) -> str | None:
    settled = [emergencies.cancel_cost(cost, reason, actor=actor, now=now) for cost in costs]
    return "Nothing is owed for it. Any payment already made will be refunded on request." if all(settled) else None


def _modify(appeal: Appeal, letter: Letter, due_on: date | None) -> str | None:
    if due_on and appeal.ended_on and due_on < appeal.ended_on:
        raise Refused("The new date cannot be before the Board's decision.", field="due_on")
    later = f" The date to comply is now {long_date(due_on)}." if due_on else ""
    if order := Order.objects.filter(letter=letter).first():
        if order.lifted_on:
            return _already_lifted(order)
        order.modification, order.due_on = "\n".join([appeal.ruling, *appeal.conditions]), due_on or order.due_on
        order.save()
        return f"The {order.get_kind_display().lower()} stands as the Board has changed it.{later}"
    # The dates of a notice that has been replaced are no longer the ones that count.
    if letter.kind == NOTICE and due_on and letter.violations.get().notice == letter:
        letter.violations.get().actions.outstanding().update(due_on=due_on, staff_told=False)
        return f"The notice stands as the Board has changed it.{later}"
    return None


def _permit_opposed(appeal: Appeal) -> Permit | None:
    """The permit whose grant someone outside the case appeals. A holder appeals only its conditions."""
    letter = appeal.letter
    if not letter or appeal.standing == Appeal.Standing.PARTY:
        return None
    if decision := Decision.objects.filter(letter=letter, approves=True).first():
        return decision.application.permit
    # A later version only amends or transfers the permit, so the grant itself is not in question.
    return letter.case.permits.filter(versions__letter=letter, versions__number=1).first()
