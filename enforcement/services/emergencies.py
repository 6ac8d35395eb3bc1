"""Emergency action, the notice that follows it, and getting its cost back (195-13B(6), 195-8A(10))."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any

from django.db.models import QuerySet

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases.access import CLERK, DESK, FIELD
from cases.formatting import dollars, long_date
from cases.law import local
from cases.models import AccountEntry, Document
from cases.services.fees import account
from cases.timeline import true_date
from enforcement.letters.violations import about, say
from enforcement.models import Cost, EmergencyWork, Order, Violation
from enforcement.models.violation import NOTICE
from enforcement.services.guards import acting_on, log, require_no_stay, require_standing, write
from permits.models.bmps import SpecialChargeStep
from permits.services.assurances import draws
from permits.services.bmps import special_charges

Ground, Way = EmergencyWork.Ground, Cost.Way


def record_work(
    violation: Violation,
    *,
    ground: str,
    finding: str,
    work: str,
    photos: Sequence[Document] = (),
    on: date | None = None,
    actor: User,
    now: datetime,
) -> EmergencyWork:
    """Recording it writes the notice that is owed afterward, even if it is remembered once the violation is closed."""
    with acting_on(violation, actor=actor, now=now, needs=FIELD, even_if_closed=True) as violation:
        on = check_work(violation, ground=ground, finding=finding, work=work, on=on, now=now)
        summary = f"Emergency work done under violation {violation.number}"
        log(violation, summary, detail=f"{finding}\n{work}", documents=photos, on=on, actor=actor, now=now)
        facts = {"ground": Ground(ground).label, "finding": finding, "work": work, "done_on": on}
        letter = write(violation, say("emergency_work", **about(violation), **facts), serve=True, actor=actor, now=now)
        return violation.emergency_work.create(ground=ground, finding=finding, work=work, done_on=on, letter=letter)


def check_work(violation: Violation, *, ground: str, finding: str, work: str, on: date | None, now: datetime) -> date:
    """Gives the day of the work."""
    if violation.state == Violation.State.DISMISSED:
        raise Refused(f"Violation {violation.number} is dismissed.")
    on = true_date(on, now, not_before=violation.began_on)
    if violation.ended_on and on > violation.ended_on:
        last = long_date(violation.ended_on)
        raise Refused(
            f"The violation was corrected on {last}. Give the day of the work, or correct that date.", field="on"
        )
    _require_ground(violation, ground, on)
    require_text(finding, "Say what made the work necessary.", field="finding")
    require_text(work, "Say what was done.", field="work")
    return on


def ways_to_recover(violation: Violation) -> list[Cost.Way]:
    """A holder consents to the assurance and a special charge by taking the permit. Others can only be billed."""
    if not (permit := violation.permit) or not permit.issued_on:
        return [Way.BILL]
    return [Way.BILL, *([Way.ASSURANCE] if permit.held_cents else []), Way.SPECIAL_CHARGE]


def recover(
    work: EmergencyWork,
    *,
    way: str,
    cents: int,
    description: str,
    documents: Sequence[Document] = (),
    actor: User,
    now: datetime,
) -> Cost:
    """A cost can be split by recovering each part in its own way. A draw needs its notice to go out first."""
    with acting_on(work.violation, actor=actor, now=now, needs=DESK, even_if_closed=True) as violation:
        work, case = violation.emergency_work.get(pk=work.pk), violation.case
        _require_collectable(work)
        if way not in ways_to_recover(violation):
            raise Refused("That way is not open here. The cost can be billed.", field="way")
        account.require_above_zero(cents)
        require_text(description, "Say what the cost is made up of.", field="description")
        cost = Cost(work=work, way=way, cents=cents, description=description)
        what_for = f"Emergency work under violation {violation.number}: {description}"
        summary = f"Emergency work under violation {violation.number} cost {dollars(cents)}"
        log(violation, summary, detail=description, documents=documents, actor=actor, now=now)
        if way == Way.BILL:
            cost.entry = account.post(case, AccountEntry.Kind.CHARGE, cents, what_for, actor=actor, now=now)
            facts = {"amount": dollars(cents), "done_on": work.done_on, "description": description}
            text = account.with_balance(say("emergency_bill", **facts), case)
            cost.letter = write(violation, text, actor=actor, now=now)
        elif way == Way.ASSURANCE:
            assert violation.permit
            cost.notice = draws.give_draw_notice(
                violation.permit, cents=cents, reason=what_for, ground=draws.Ground.EMERGENCY, actor=actor, now=now
            )
            cost.letter = cost.notice.letter
        else:
            cost.special_charge = special_charges.prepare(case, cents=cents, what_for=what_for, actor=actor, now=now)
            cost.letter = cost.special_charge.statement
        settle_undrawn(work, cents)
        cost.save()
        violation.letters.add(cost.letter)
        return cost


def settle_undrawn(work: EmergencyWork, cents: int | None = None) -> None:
    """Counts `cents`, or all there is, against what closed notices left undrawn. Call inside the case's lock."""
    left: QuerySet[Any] = work.costs.left_behind()  # The type checker cannot see what it annotates.
    for pk, settled, undrawn in left.values_list("pk", "settled_cents", "undrawn_cents"):
        part = undrawn if cents is None else min(undrawn, cents)
        work.costs.filter(pk=pk).update(settled_cents=settled + part)
        cents = cents and cents - part


def draw(cost: Cost, *, actor: User, now: datetime) -> None:
    with acting_on(cost.work.violation, actor=actor, now=now, needs=DESK, even_if_closed=True):
        cost = Cost.objects.get(pk=cost.pk)
        if not (cost.notice and cost.awaits_draw):
            raise Refused("Nothing is waiting to be drawn for this cost.")
        _require_collectable(cost.work)
        draws.draw(cost.notice, cents=cost.notice.left_cents, actor=actor, now=now)


def cancel_cost(cost: Cost, reason: str, *, actor: User, now: datetime) -> bool:
    """Says whether that is the end of it, or the clerk has more to do. Call inside the case's lock."""
    charges = [cost.entry] if cost.entry else []
    if cost.notice:
        if cost.awaits_draw:
            if not cost.notice.permit.is_open:
                return False
            draws.withdraw_notice(cost.notice, reason=reason, actor=actor, now=now)
        settle_undrawn(cost.work)
        drawn = [line for entry in cost.notice.entries.all() for line in entry.account_lines.all()]
        charges += [line for line in drawn if line.kind == AccountEntry.Kind.CHARGE]
    for charge in charges:
        if not hasattr(charge, "reversal"):
            account.undo(charge, reason, actor=actor, now=now)
    if cost.special_charge and not cost.special_charge.is_canceled:
        if not CLERK.allows(actor, cost.case):
            return False
        canceled = SpecialChargeStep.Outcome.CANCELED
        special_charges.record_outcome(cost.special_charge, outcome=canceled, note=reason, actor=actor, now=now)
    return True


def _require_collectable(work: EmergencyWork) -> None:
    require_standing(work.violation)
    if work.struck:
        raise Refused("This work was entered by mistake.")
    if work.set_aside:
        raise Refused("The Board of Appeals has set this work aside, so its cost cannot be recovered.")
    if appeal := work.stay():
        raise Refused(f"Appeal {appeal.number} stays the recovery of this cost.")


def _require_ground(violation: Violation, ground: str, on: date) -> None:
    """A threat cannot wait for an appeal. The other grounds rest on an order, which a stay suspends."""
    if ground not in Ground.values:
        raise Refused(local("Choose why the Village acted."), field="ground")
    if ground == Ground.THREAT:
        return
    require_no_stay(violation)
    served = violation.letters.filter(sent_on__lte=on)
    in_force = violation.orders.filter(letter__in=served, letter__stayed=False).exclude(lifted_on__lt=on)
    if ground == Ground.REFUSAL and not (served.filter(kind=NOTICE).exists() or in_force.exists()):
        raise Refused("No notice or order had been served by that day, so nothing was refused.", field="ground")
    if ground == Ground.REVOKED and not in_force.filter(kind=Order.Kind.REVOCATION).exists():
        raise Refused("No permit stands revoked under this violation.", field="ground")
