"""Corrects what a spreadsheet said of a permit."""

from datetime import date, datetime
from decimal import Decimal

from accounts.models import User
from accounts.refusals import Refused
from cases.access import DESK, working_on
from cases.clock import day_of
from cases.corrections import Change, change_fields, record_correction
from cases.formatting import area, dollars, long_date
from cases.timeline import true_date
from office.endings.settling import Close, Keep, Rules, settle
from permits.models import Permit
from permits.models.old_permit import OldPermit

_ENDINGS = ("permit_terminated", "permit_void")
_LONG_CLOSED: Rules = {
    **dict.fromkeys(("permits", "construction", "close_out"), Close()),
    **dict.fromkeys(("letters", "messages", "fees", "bmps", "audit"), Keep()),
}


def imported_on(old: OldPermit) -> date:
    return day_of(old.imported.run.ran_at)


def ended_here(old: OldPermit) -> bool:
    """Then its closing date is the portal's own record, and not the spreadsheet's."""
    return not old.permit.is_open and old.permit.case.events.filter(kind__in=_ENDINGS).exclude(actor=None).exists()


def correct_old_permit(
    old: OldPermit,
    *,
    disturbed_sq_ft: Decimal | None,
    closed: bool,
    ended_on: date | None,
    reason: str,
    actor: User,
    now: datetime,
) -> None:
    """Nobody was told these facts by the portal, so nobody is written to."""
    with working_on(old.permit.case, actor=actor, needs=DESK) as case:
        old, changes = OldPermit.objects.get(pk=old.pk), []
        if (was := old.disturbed_sq_ft or None) != (size := disturbed_sq_ft or None):
            changes.append(
                Change("Ground disturbed", *("not known" if each is None else area(each) for each in (was, size)))
            )
            old.disturbed_sq_ft = size
            old.save()
        if not ended_here(old):
            changes += _correct_closing(old, closed or bool(ended_on and old.permit.is_open), ended_on, now)
        record_correction(case, f"imported permit {old.permit.number}", changes, reason=reason, actor=actor, now=now)


def _correct_closing(old: OldPermit, closed: bool, ended_on: date | None, now: datetime) -> list[Change]:
    permit, was = old.permit, old.permit.get_state_display()
    ended_on = ended_on if closed else None
    if ended_on and true_date(ended_on, now, field="ended_on", not_before=permit.issued_on) > imported_on(old):
        advice = "A permit that ends after that is closed out from its own page."
        raise Refused(f"It was imported on {long_date(imported_on(old))}. {advice}", field="ended_on")
    if closed != permit.is_open:
        return change_fields(permit, {"ended_on": ended_on}, {"ended_on": "Closed"})
    before = long_date(permit.ended_on) if permit.ended_on else "no date"
    if closed:
        if not ended_on:
            raise Refused("Enter the day that it was closed.", field="ended_on")
        if permit.held_cents:
            raise Refused(f"The office holds {dollars(permit.held_cents)} for it. Close it out from its own page.")
        settle(permit.case, now, _LONG_CLOSED, among=lambda task: task.concerns(permit))
        permit.terminate(ended_on)
        permit.save()
    elif not permit.expires_on:
        raise Refused("It came in with no expiry date, so it cannot be in force.", field="closed")
    else:
        # No transition: it never truly ended.
        state = Permit.State.ACTIVE if permit.expires_on >= day_of(now) else Permit.State.EXPIRED
        Permit.objects.filter(pk=permit.pk).update(state=state, ended_on=None)
    permit = Permit.objects.get(pk=permit.pk)
    after = long_date(ended_on) if ended_on else "no date"
    return [Change("Status", was, permit.get_state_display()), Change("Closed", before, after)]
