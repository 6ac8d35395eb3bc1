"""Stop-work orders, revocations and orders to repair (195-13B(2), (3), 195-8A(9))."""

from datetime import date, datetime

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases.access import FIELD, REVIEWER, Who
from cases.clock import day_of
from cases.formatting import long_date
from cases.letters.wording import Text
from cases.models import Letter
from cases.timeline import record
from enforcement.letters.violations import WHERE, about, order_items, say
from enforcement.models import Consequence, Order, Violation
from enforcement.services.guards import acting_on, log, require_no_stay, write
from permits.models import Permit
from permits.services.guards import settle_expiries

Kind = Order.Kind
MAY_REVOKE = REVIEWER
REVOCABLE = [Permit.State.ACTIVE, Permit.State.EXPIRED]


def stop_work(violation: Violation, *, reasons: str, work: str = "", actor: User, now: datetime) -> Order:
    with acting_on(violation, actor=actor, now=now, needs=FIELD) as violation:
        if violation.orders.filter(kind=Kind.STOP_WORK, lifted_on=None).exists():
            raise Refused("This violation already has a stop-work order.")
        text = say(Kind.STOP_WORK.value, **about(violation), reasons=reasons, work=work.strip() or None)
        return _issue(violation, text, Order(reasons=reasons, work=work), actor, now)


def revoke(
    violation: Violation, permit: Permit, *, reasons: str, work: str = "", due_on: date, actor: User, now: datetime
) -> Order:
    with acting_on(violation, actor=actor, now=now, needs=MAY_REVOKE) as violation:
        if not violation.case.permits.filter(pk=permit.pk, state__in=REVOCABLE).exists():
            raise Refused("Only an issued permit on this case can be revoked.", field="permit")
        if Order.objects.filter(permit=permit, lifted_on=None).exists():
            raise Refused(
                f"The revocation of permit {permit.number} is waiting to be served, or is under appeal.", field="permit"
            )
        facts = {"permit": permit.number, "reasons": reasons, "work": work.strip() or None, "due_on": due_on}
        text = say(Kind.REVOCATION.value, **about(violation), **facts)
        return _issue(violation, text, Order(permit=permit, reasons=reasons, work=work, due_on=due_on), actor, now)


def order_repair(
    violation: Violation,
    *,
    place: str,
    is_public: bool,
    consent: str = "",
    reasons: str,
    work: str,
    due_on: date,
    actor: User,
    now: datetime,
) -> Order:
    with acting_on(violation, actor=actor, now=now, needs=FIELD) as violation:
        require_text(place, "Say where the damage is.", field="place")
        require_text(work, "Say what must be done.", field="work")
        if not is_public:
            require_text(consent, "Work on private land needs its owner's approval. Say who gave it.", field="consent")
        text = say(
            Kind.REPAIR.value,
            **about(violation, [WHERE, place]),
            reasons=reasons,
            work=work,
            due_on=due_on,
            consent=None if is_public else consent,
        )
        return _issue(violation, text, Order(reasons=reasons, work=f"{place}: {work}", due_on=due_on), actor, now)


def who_may_change(order: Order) -> Who:
    return MAY_REVOKE if order.kind == Kind.REVOCATION else FIELD


def lift(order: Order, *, reason: str, actor: User, now: datetime) -> Letter | None:
    """One that was never served just leaves the tray."""
    with acting_on(
        order.violation, actor=actor, now=now, needs=who_may_change(order), even_if_closed=True
    ) as violation:
        order = violation.orders.get(pk=order.pk)
        if order.lifted_on:
            raise Refused("This order has already been lifted.")
        if order.permit and not order.permit.is_open:
            raise Refused(f"Permit {order.permit.number} is {order.permit.get_state_display().lower()}.")
        require_text(reason, "Give the reason.", field="reason")
        end(order, reason, actor=actor, now=now)
        if not order.letter.sent_on:
            return None
        return write(violation, lifting(order), about=[order], actor=actor, now=now)


def lifting(order: Order) -> Text:
    stays_revoked = order.permit and board_took_away(order.permit)
    return say(
        "order_lifted",
        order=order.get_kind_display(),
        issued_on=order.issued_on,
        lifted_on=order.lifted_on,
        reason=order.lifted_because,
        placard=order.kind == Kind.STOP_WORK,
        permit=order.permit.number if order.permit and not stays_revoked else None,
        set_aside=order.permit.number if order.permit and stays_revoked else None,
        others=order_items(Order.objects.in_force().filter(violation__case=order.case)),
        number=order.violation.number,
        still_open=order.violation.is_open,
    )


def end(order: Order, reason: str, *, on: date | None = None, actor: User | None, now: datetime) -> None:
    """Call inside the case's lock."""
    order.lifted_on, order.lifted_because = max(on or day_of(now), order.issued_on), reason
    order.save()
    log(order.violation, f"{order.get_kind_display()} lifted", detail=reason, on=order.lifted_on, actor=actor, now=now)
    bring_permit_in_line(order, on=order.lifted_on, actor=actor, now=now)


def restore(order: Order, reason: str, *, on: date, actor: User, now: datetime) -> str:
    """Puts a lifted order back, unless the case has moved past it, and says which. Call inside the case's lock."""
    order = Order.objects.get(pk=order.pk)
    name, violation = order.get_kind_display().lower(), order.violation
    later = violation.orders.filter(kind=order.kind, permit=order.permit, lifted_on=None).exclude(kind=Kind.REPAIR)
    has_a_cause = violation.is_open
    if order.permit:
        has_a_cause = order.permit.is_open and violation.state != Violation.State.DISMISSED
    if order.letter.canceled or later.exists() or not has_a_cause:
        return f"The {name} of {long_date(order.issued_on)} stays lifted, because the case has moved on."
    order.lifted_on, order.lifted_because, order.ended_with_violation = None, "", False
    order.save()
    log(violation, f"{order.get_kind_display()} back in force", detail=reason, on=on, actor=actor, now=now)
    bring_permit_in_line(order, on=on, actor=actor, now=now)
    return f"The {name} of {long_date(order.issued_on)} is no longer lifted."


def bring_permit_in_line(order: Order, *, on: date | None = None, actor: User | None, now: datetime) -> None:
    if order.permit_id:
        follow_revocations(order.permit_id, on=on, actor=actor, now=now)


def follow_revocations(permit_id: int, *, on: date | None, actor: User | None, now: datetime) -> None:
    """A permit is revoked while a revocation is in force, so not during a stay. Call inside the case's lock."""
    permit = Permit.objects.get(pk=permit_id)
    revoked = Order.objects.in_force().filter(permit=permit).exists()
    if revoked and permit.state in REVOCABLE:
        permit.revoke()
    elif not revoked and permit.state == Permit.State.REVOKED and not board_took_away(permit):
        permit.reinstate()
        if _was_told_of_expiry(permit):
            permit.expire()
    else:
        return
    permit.save()
    change = "revoked" if revoked else "reinstated"
    summary = f"Permit {permit.number} {change}"
    record(permit.case, f"permit_{change}", summary, on=on, actor=actor, now=now, shared=True)
    settle_expiries(permit.case, now)


def board_took_away(permit: Permit) -> bool:
    """No order of the office lies behind that, so the end of none can undo it."""
    return Consequence.objects.taking_permits().filter(permit=permit).exists()


def _was_told_of_expiry(permit: Permit) -> bool:
    notices = Letter.objects.about(permit).filter(kind="expiry", canceled=False)
    return permit.expires_on is not None and notices.filter(dated__gt=permit.expires_on).exists()


def _issue(violation: Violation, text: Text, order: Order, actor: User, now: datetime) -> Order:
    require_no_stay(violation)
    require_text(order.reasons, "Give the reasons. They go in the order.", field="reasons")
    if order.due_on and order.due_on < day_of(now):
        raise Refused("That date has passed. Choose today or later.", field="due_on")
    order.violation, order.kind, order.issued_on = violation, text.kind, day_of(now)
    order.letter = write(violation, text, serve=True, actor=actor, now=now)
    order.save()
    summary = f"{order.get_kind_display()} issued under violation {violation.number}"
    log(violation, summary, detail=order.reasons, actor=actor, now=now)
    return order
