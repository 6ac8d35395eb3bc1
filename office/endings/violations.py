"""Closing a violation as corrected, or dismissing it, and what each does with whatever is still open under it."""

from collections.abc import Callable, Sequence
from datetime import date, datetime

from accounts.models import User
from accounts.refusals import ask_once, require_text
from cases.access import FIELD
from cases.clock import day_of
from cases.formatting import long_date
from cases.models import Document, Letter
from cases.timeline import true_date
from enforcement.letters import violations as letters
from enforcement.models import Order, Violation
from enforcement.services import orders, violations
from enforcement.services.guards import acting_on, log, write
from office.endings import settling
from office.endings.settling import Close, Keep, Rule, Rules
from office.standing.parts import violations as part
from office.standing.tasks import Task
from permits.models import Permit


def _service(*outliving: str) -> Callable[[Task], Rule]:
    """A notice or an order is never served once its violation is over. These kinds of letter still are."""
    return lambda task: Keep() if Letter.objects.filter(pk=task.about.pk, kind__in=outliving).exists() else Close()


CLOSING: Rules = {
    "violations": Close(),
    part.SERVE: _service("citation", "emergency_work", Order.Kind.REVOCATION),
    part.RECOVER: Keep(),
    part.COURT: Keep(),
    part.COURT_OUTCOME: Keep(),
    part.REFERRED: Keep(),
}
DISMISSING: Rules = {**CLOSING, part.SERVE: _service("emergency_work"), part.RECOVER: Close(), part.REFERRED: Close()}


def what_stays_open(violation: Violation, rules: Rules, now: datetime) -> list[Task]:
    return settling.foresee(violation.case, now, rules, among=lambda task: task.concerns(violation)).kept


def close(
    violation: Violation,
    *,
    finding: str,
    done: Sequence[int] = (),
    ended_on: date | None = None,
    photos: Sequence[Document] = (),
    confirmed: bool = False,
    actor: User,
    now: datetime,
) -> Letter | None:
    """Only the actions in `done` count as done. Any other is no longer required.

    Orders last until compliance, so they end here. A revocation does not: reinstating is its own decision.
    """
    with acting_on(violation, actor=actor, now=now, needs=FIELD) as violation:
        require_text(finding, "Say what you found.", field="finding")
        ended_on = true_date(ended_on, now, field="ended_on", not_before=violation.began_on)
        violations.require_to_fit(violation, violation.began_on, ended_on)
        violations.mark_done(violation, done, ended_on)
        kept = settling.settle(violation.case, now, CLOSING, among=lambda task: task.concerns(violation)).kept
        ask_once(*_doubts(violation, kept), confirmed=confirmed)
        violation.close(ended_on, finding, day_of(now))
        violation.save()
        summary = f"Violation {violation.number} closed as corrected on {long_date(ended_on)}"
        log(violation, summary, detail=finding, documents=photos, actor=actor, now=now)
        ending = violation.orders.filter(lifted_on=None).exclude(kind=Order.Kind.REVOCATION)
        violations.wind_up(violation, list(ending), actor=actor, now=now)
        if not (violation.case.owner or violation.responsible.exists()):
            return None
        return write(violation, letters.closing(violation), actor=actor, now=now)


def dismiss(violation: Violation, *, reason: str, actor: User, now: datetime) -> Letter | None:
    """Nobody is written to about a violation that they never heard of."""
    with acting_on(violation, actor=actor, now=now, needs=FIELD) as violation:
        require_text(reason, "Give the reason.", field="reason")
        if violation.orders.filter(kind=Order.Kind.REVOCATION, lifted_on=None).exists():
            orders.MAY_REVOKE.require(actor, violation.case)
        settling.settle(violation.case, now, DISMISSING, among=lambda task: task.concerns(violation))
        violations.set_aside(violation, reason, actor=actor, now=now)
        if not (violation.letters.sent().exists() or violation.emergency_work.exists()):
            return None
        return write(violation, letters.dismissal(violation), actor=actor, now=now)


def _doubts(violation: Violation, kept: list[Task]) -> list[str]:
    doubts = []
    if violation.practice == "no_permit" and not violation.case.permits.filter(state=Permit.State.ACTIVE).exists():
        doubts.append("This site still has no permit in force. Close the violation only if it no longer needs one.")
    if any(task.kind == part.RECOVER for task in kept):
        doubts.append("The cost of emergency work is not recovered yet, and closing lets any assurance be released.")
    return doubts
