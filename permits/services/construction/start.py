"""The start of work: its notice, or finding that there was none (195-8A(4))."""

from datetime import date, datetime
from decimal import Decimal

from accounts.models import User
from accounts.refusals import Refused, ask_once
from cases.access import FIELD
from cases.calendar import office_calendar
from cases.clock import day_of
from cases.formatting import long_date
from cases.law import law
from cases.timeline import record, true_date
from ordinance.inspections import owes_log
from ordinance.site_duties import earliest_start
from permits import unlikely_entries
from permits.letters.construction import about, say
from permits.models import Permit
from permits.models.construction import Work
from permits.services.construction.guards import HOLDER_OR_FIELD, day_told, tell_staff, under_permit


def give_start_notice(
    permit: Permit,
    *,
    start_on: date,
    disturbed_sq_ft: Decimal,
    notified_on: date | None = None,
    confirmed: bool = False,
    actor: User,
    now: datetime,
) -> Work:
    """A second notice moves the date, and keeps the first one's credit. A late one is accepted and marked."""
    with under_permit(permit, actor=actor, now=now, needs=HOLDER_OR_FIELD) as permit:
        work, today = permit.stretches.last(), day_of(now)
        if work and not can_move(work, today):
            raise Refused(
                f"Work is on record as begun {long_date(work.start_on)}. Only a correction by the office changes that."
            )
        _check_start(permit, start_on, today)
        moved = work is not None
        work = work or _new_work(permit, disturbed_sq_ft)
        if not moved:
            work.notified_on = day_told(permit, notified_on, actor, now)
            work.earliest_on = earliest_start(work.notified_on, office_calendar(work.notified_on), law())
        work.start_on = start_on
        late = ""
        if work.lacks_notice and work.earliest_on:
            late = (
                f"The office needs {law().figures['start_notice']} of notice, so work may start on "
                f"{long_date(work.earliest_on)}. With an earlier start, the notice is accepted but marked late."
            )
        ask_once(late, *_doubts(start_on, today), confirmed=confirmed)
        work.save()
        summary = f"{'Start moved' if moved else 'Notice of start'}: work begins {long_date(start_on)}"
        summary += f" under permit {permit.number}{' (late notice)' if work.lacks_notice else ''}"
        on = None if moved else work.notified_on
        record(permit.case, "start_notice", summary, actor=actor, now=now, on=on, shared=True)
        tell_staff(permit.case, say("site_news", **about(permit.case), news=summary, detail=None), now=now, but=actor)
        return work


def record_start_without_notice(
    permit: Permit,
    *,
    start_on: date,
    disturbed_sq_ft: Decimal,
    note: str = "",
    confirmed: bool = False,
    actor: User,
    now: datetime,
) -> Work:
    with under_permit(permit, actor=actor, now=now, needs=FIELD) as permit:
        if permit.stretches.exists():
            raise Refused("A start is already on record. If work began earlier, correct its date.")
        work = _new_work(permit, disturbed_sq_ft)
        work.start_on = true_date(start_on, now, field="start_on")
        _check_start(permit, start_on, day_of(now))
        ask_once(*_doubts(start_on, day_of(now)), confirmed=confirmed)
        work.save()
        summary = f"Work under permit {permit.number} began without notice"
        record(permit.case, "start_found", summary, detail=note, actor=actor, now=now, on=start_on, shared=True)
        return work


def _new_work(permit: Permit, disturbed_sq_ft: Decimal) -> Work:
    return Work(permit=permit, log_required=owes_log(disturbed_sq_ft, permit.has_stormwater_plan, law()))


def can_move(work: Work, today: date) -> bool:
    return not (work.stabilized_on or work.resumed or work.start_on < today)


def _doubts(start_on: date, today: date) -> list[str]:
    return [
        unlikely_entries.long_ago("The start", start_on, today, unlikely_entries.MONTH),
        unlikely_entries.far_off("The start", start_on, today, unlikely_entries.HALF_YEAR),
    ]


def require_in_force_on(permit: Permit, start_on: date) -> None:
    assert permit.issued_on
    if start_on < permit.issued_on:
        raise Refused(f"The permit was not in force until {long_date(permit.issued_on)}.", field="start_on")


def _check_start(permit: Permit, start_on: date, today: date) -> None:
    require_in_force_on(permit, start_on)
    if start_on >= today and permit.state != Permit.State.ACTIVE:
        raise Refused(f"Permit {permit.number} is {permit.get_state_display().lower()}, so no work may start under it.")
    if start_on >= today and permit.expires_on and start_on > permit.expires_on:
        raise Refused(f"The permit expires on {long_date(permit.expires_on)}, before that date.", field="start_on")
