"""Starts, counts and stops review periods. Call inside the case's lock."""

from datetime import date

from django.db.models import F

from accounts.refusals import NeedsConfirmation, Refused
from cases import outbox
from cases.calendar import office_calendar
from cases.formatting import long_date
from cases.restore_pause import is_held
from ordinance.law import Figure
from ordinance.working_days import WorkingCalendar
from reviews.assessment import assess
from reviews.models import Application, ReviewPeriod


def due_date(application: Application, received_on: date, length: int, calendar: WorkingCalendar) -> date:
    return max(calendar.add_working_days(received_on, length), application.extended_to or received_on)


def start(application: Application, received_on: date, length: Figure) -> None:
    application.period = ReviewPeriod(application=application, received_on=received_on)
    count(application, length=length)
    application.save()


def count(application: Application, *, length: Figure | None = None, period: ReviewPeriod | None = None) -> None:
    """Counts a period, or else the current one, from its day of receipt, on the office's calendar as it is now."""
    period = period or application.clock
    if length:
        period.length, period.section = int(length), length.section
    calendar, was_due = office_calendar(period.received_on), period.pk and period.due_on
    period.due_on = due_date(application, period.received_on, period.length, calendar)
    period.open_weekdays = sorted(calendar.open_weekdays)
    period.holidays = {
        day.isoformat(): name for day, name in calendar.holidays_between(period.received_on, period.due_on).items()
    }
    period.save()
    if was_due != period.due_on:
        outbox.take_back(reminder_key(period))


def follow_requests(application: Application, *, until: date = date.max) -> bool:
    """Lays the periods out from the days that requests left and were answered, whatever order they were keyed in.

    Returns whether a new period is now running. Facts after `until` are left out.
    """
    was, (period, *spare) = application.period_id, application.periods.all()
    told = application.requests.filter(told_on__lte=until).values_list("told_on", "answered_on")
    waits = sorted((asked, answer if answer and answer <= until else date.max) for asked, answer in told if asked)
    # Only one may run at a time, and the one that does is saved last.
    application.periods.filter(ended_on=None).update(ended_on=F("received_on"), ended_by=ReviewPeriod.EndedBy.REQUEST)
    waiting = False
    while waits and not (application.has_legal_clock and waits[0][0] > period.due_on):
        asked, answered = waits.pop(0)
        while waits and _overlaps(waits[0], answered, spare):
            answered = max(answered, waits.pop(0)[1])
        _end(period, asked, ReviewPeriod.EndedBy.REQUEST)
        if waiting := answered == date.max:
            break
        period = _period_from(application, answered, spare)
    if not waiting:
        period.ended_on, period.ended_by = None, ""
        period.save()
    if waiting != (application.state == Application.State.WAITING):
        (application.wait_for_information if waiting else application.restart)()
    application.period = period
    application.save()
    for never_ran in spare:
        outbox.take_back(reminder_key(never_ran))
        never_ran.delete()
    return not waiting and period.pk != was


def _overlaps(wait: tuple[date, date], answered: date, spare: list[ReviewPeriod]) -> bool:
    """Of a request and an answer on one day, the order that they were keyed in stands."""
    ran = next((each for each in spare if each.received_on == answered), None)
    came_after = ran is not None and (ran.ended_on == answered or wait[1] != answered)
    return wait[0] < answered or (wait[0] == answered and not came_after)


def _period_from(application: Application, day: date, spare: list[ReviewPeriod]) -> ReviewPeriod:
    """One that was counted before keeps its length and calendar."""
    if counted := next((each for each in spare if each.received_on == day), None):
        spare.remove(counted)
        return counted
    version = application.submissions.filter(received_on__lte=day).last()
    start(application, day, assess(application, filed=version).review_length)
    return application.clock


def stop(application: Application, on: date, by: ReviewPeriod.EndedBy) -> None:
    """For good. Whatever was keyed in first but happened later has no part in the clock."""
    if application.period is None:
        return
    if on < (application.clock.ended_on or application.clock.received_on):
        follow_requests(application, until=on)
    if application.clock.ended_on is None:
        if by != ReviewPeriod.EndedBy.WITHDRAWAL:
            require_in_time(application, on)
        _end(application.clock, on, by)


def require_in_time(application: Application, on: date) -> None:
    """Only in a restored office can a notice be late with no lapse recorded ahead of it."""
    period = application.clock
    if period.ended_on is None and on > period.due_on and application.has_legal_clock and is_held():
        raise Refused(
            f"The review period ended on {long_date(period.due_on)}. The office must first record what it sent "
            "by then, since its records were restored from a backup."
        )


def _end(period: ReviewPeriod, on: date, by: ReviewPeriod.EndedBy) -> None:
    period.ended_on, period.ended_by = max(on, period.received_on), by
    period.save()
    outbox.take_back(reminder_key(period))


def confirm_if_past(application: Application, today: date, *, confirmed: bool) -> None:
    due = application.clock.due_on
    running = application.state == Application.State.IN_REVIEW and application.has_legal_clock
    if running and due < today and not confirmed:
        result = (
            "the application will be approved by law at once"
            if application.silence_approves()
            else "the applicant may at once proceed without our letter"
        )
        if is_held():
            result = "it will lapse when the office is released, unless a timely notice is recorded first"
        raise NeedsConfirmation(f"Counted that way, the review period ended on {long_date(due)}, so {result}.")


def reminder_key(period: ReviewPeriod) -> str:
    return f"reminder:{period.pk}:"
