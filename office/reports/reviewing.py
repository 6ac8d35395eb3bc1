"""How long reviews took, and where time ran out."""

from collections.abc import Callable
from datetime import date
from functools import cache

from cases.calendar import office_calendar
from office.reports.figures import Entry, Figure, Period, Section
from ordinance.working_days import WorkingCalendar
from reviews import kinds
from reviews.models import Application, ReviewPeriod

State, EndedBy = Application.State, ReviewPeriod.EndedBy
_OUTCOMES = {
    State.APPROVED: "Applications approved",
    State.DISAPPROVED: "Applications disapproved",
    State.DEEMED_APPROVED: "Approved by law, because time ran out",
    State.LAPSED: "Went on without our letter, because time ran out",
    State.WITHDRAWN: "Applications withdrawn",
    State.REVERSED: "Approved, then reversed on appeal",
}


def review_sections(period: Period) -> list[Section]:
    standing = Application.objects.filter(received_on__lte=period.last, struck_on=None).exclude(
        decided_on__lt=period.first
    )
    answered = ReviewPeriod.objects.filter(
        ended_on__range=period.days, ended_by__in=[EndedBy.DECISION, EndedBy.REQUEST]
    )
    filed, rounds = list(standing), list(answered.select_related("application"))
    received = [each for each in filed if each.received_on in period]
    decided = [each for each in filed if each.decided_on in period]
    undecided = [each for each in filed if each.decided_on not in period]
    outcomes = [Figure("received", "Applications received", [_entry(each, each.received_on) for each in received])]
    for state, label in _OUTCOMES.items():
        found = [_entry(each, each.decided_on) for each in decided if each.state == state]
        outcomes.append(Figure(state.replace("_", "-"), label, found))
    outcomes.append(Figure("open", "Still open at the end", [_entry(each, each.received_on) for each in undecided]))

    first = min((each.due_on for each in rounds), default=period.last)
    calendar = cache(lambda: office_calendar(first, years_ahead=max(period.last.year - first.year, 0)))
    took = {each: _round(each, calendar) for each in rounds}
    by_staff = [each for each in decided if each.state in (State.APPROVED, State.DISAPPROVED)]
    on_time = [each for each in rounds if each.ended_on and each.ended_on <= each.due_on]
    times = [
        Figure("rounds", "Reviews ended by a decision or a request", [took[each] for each in rounds]),
        Figure("on-time", "Of these, by the due date", [took[each] for each in on_time]),
        Figure(
            "last-day", "Of these, on the last day", [took[each] for each in rounds if each.ended_on == each.due_on]
        ),
        Figure("working-days", "Median working days for one review", [took[each] for each in rounds], "days"),
        Figure("calendar-days", "Median days from first receipt to decision", list(map(_whole, by_staff)), "days"),
    ]
    by_kind = [
        Figure(f"days-{kind.replace('_', '-')}", label, found, "days")
        for kind, label in kinds.choices()
        if (found := [took[each] for each in rounds if each.application.kind == kind])
    ]
    note = "A request for information ends one review, and its answer starts the next."
    return [
        Section("Applications", outcomes, chart=True),
        Section("Review times", times, note),
        *([Section("Median working days, by kind", by_kind, chart=True)] if by_kind else []),
    ]


def _entry(application: Application, on: date | None, days: int = 0) -> Entry:
    assert on
    return Entry(application.case_id, on, application.name.capitalize(), days)


def _whole(application: Application) -> Entry:
    assert application.decided_on and application.received_on
    return _entry(application, application.decided_on, (application.decided_on - application.received_on).days)


def _round(period: ReviewPeriod, calendar: Callable[[], WorkingCalendar]) -> Entry:
    assert period.ended_on
    days = period.calendar.working_days_left(period.received_on, min(period.ended_on, period.due_on))
    if period.ended_on > period.due_on:  # A period keeps only the holidays up to its due date.
        days += calendar().working_days_left(period.due_on, period.ended_on)
    what = f"{period.application.name.capitalize()}: {period.get_ended_by_display().lower()}"
    return Entry(period.application.case_id, period.ended_on, what, days)
