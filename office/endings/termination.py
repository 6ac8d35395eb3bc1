"""Terminating a permit (195-8B(5)), and what that does with everything still open under it."""

from datetime import datetime

from accounts.models import User
from accounts.refusals import Refused
from cases import outbox
from cases.access import CLERK, locked
from cases.clock import day_of
from cases.models import Letter
from enforcement.services import orders, reversed_grants
from office.endings import settling
from office.endings.settling import Close, Keep, Rules, Settlement
from office.standing.facts import Facts
from office.standing.parts import close_out as checklist
from office.standing.parts import construction
from office.standing.tasks import KINDS, Task
from permits.models import Permit
from permits.services.construction.stabilization import reminder_key
from permits.services.correcting import Fixing
from permits.services.guards import acting_on, settle_expiries
from permits.services.permit import close_out, corrections


def obstacles(permit: Permit, now: datetime, *, for_staff: bool = True) -> list[str]:
    return checklist.obstacles(Facts(permit.case, now), permit, for_staff=for_staff)


def foresee(permit: Permit, now: datetime) -> Settlement:
    """The site's own open things, as termination would leave them."""
    return settling.foresee(permit.case, now, _rules(permit, now), among=lambda each: _bears_on(permit, each))


def terminate(permit: Permit, *, in_full_compliance: bool, actor: User, now: datetime) -> Letter:
    with acting_on(permit, actor=actor, now=now, needs=CLERK) as permit:
        if permit.can_close_out and (found := obstacles(permit, now)):
            raise Refused(f"The permit cannot be terminated yet. {' '.join(found)}")
        settling.settle(permit.case, now, _rules(permit, now), among=lambda each: _bears_on(permit, each))
        return close_out.terminate(permit, in_full_compliance=in_full_compliance, actor=actor, now=now)


def _bears_on(permit: Permit, task: Task) -> bool:
    """The permit's own steps and its assurance are what termination itself completes."""
    own_steps = task.kind.subject in ("permits", "close_out", "assurances", "fees", "letters")
    return not own_steps and (task.concerns(permit) or task.kind.subject != "construction")


def _rules(permit: Permit, now: datetime) -> Rules:
    """What must be settled first is among the `obstacles`. Whatever is not the site's work outlives the permit."""
    today = day_of(now)

    def end_duty(task: Task) -> None:
        permit.site_duties.filter(pk=task.about.pk).update(done_on=today, done_note=close_out.ENDED_WITH_PERMIT)
        outbox.take_back(reminder_key(permit.site_duties.get(pk=task.about.pk)))

    return {
        **{kind.subject: Keep() for kind in KINDS.values()},
        "construction": Close(),
        construction.DUTY: Close(end_duty),
        construction.NOTICE: Close(lambda task: permit.site_notices.filter(pk=task.about.pk).update(answered_on=today)),
    }


def undo(permit: Permit, by: Fixing) -> None:
    """For one made by mistake. A revocation that stood before it stands again."""
    with locked(permit.case):
        corrections.strike_termination(permit, by)
        reversed_grants.take_again(permit, actor=by.actor, now=by.now)
        orders.follow_revocations(permit.pk, on=None, actor=by.actor, now=by.now)
        settle_expiries(permit.case, by.now)
