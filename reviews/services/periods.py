"""Starts, counts and stops review periods. Call inside the case's lock."""

from datetime import date

from accounts.refusals import NeedsConfirmation, Refused
from cases import outbox
from cases.calendar import office_calendar
from cases.restored import is_held
from cases.words import long_date
from ordinance.law import Figure
from ordinance.working_days import WorkingCalendar
from reviews.models import Application, ReviewPeriod


def due_date(application: Application, received_on: date, length: int, calendar: WorkingCalendar) -> date:
    return max(calendar.add_working_days(received_on, length), application.extended_to or received_on)


def start(application: Application, received_on: date, length: Figure) -> None:
    application.period = ReviewPeriod(application=application, received_on=received_on)
    count(application, length=length)
    application.save()


def count(application: Application, *, length: Figure | None = None) -> None:
    """Counts the current period from its day of receipt, on the office's calendar as it is now."""
    period = application.clock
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


def stop(application: Application, on: date, by: ReviewPeriod.EndedBy) -> None:
    period = application.period
    if period and period.ended_on is None:
        # Only in a restored office can a notice get here late, with no lapse recorded ahead of it.
        if on > period.due_on and by != ReviewPeriod.EndedBy.WITHDRAWAL and application.has_legal_clock and is_held():
            raise Refused(
                f"The review period ended on {long_date(period.due_on)}. The office must first record what it sent "
                "by then, since its records were restored from a backup."
            )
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
