"""When a site must be inspected, and which inspections it missed (195-8A(7)(a))."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from decimal import Decimal

from ordinance.law import Law
from ordinance.working_days import ONE_DAY


@dataclass(frozen=True, order=True)
class Span:
    """Days from `first` through `last`."""

    first: date
    last: date = date.max

    def __contains__(self, day: date) -> bool:
        return self.first <= day <= self.last


@dataclass(frozen=True)
class Rain:
    ended_at: datetime
    inches: Decimal
    ran_off: bool = True

    def calls_for_inspection(self, law: Law) -> bool:
        return self.ran_off and self.inches >= law.figures["inspection_rain"].value


@dataclass(frozen=True)
class Owed:
    """An inspection that was not made in time, or whose time is still running."""

    due_at: datetime
    rain: Rain | None = None  # None for the weekly one.
    made_up_at: datetime | None = None  # The first inspection after it was missed.


def owes_log(disturbed_sq_ft: Decimal, has_stormwater_bmp: bool, law: Law) -> bool:
    return has_stormwater_bmp or disturbed_sq_ft >= law.figures["log_area"].value


def hours_after(moment: datetime, hours: int) -> datetime:
    """Elapsed hours, which differ from the clock's on the two nights that it changes."""
    return moment.astimezone(UTC) + timedelta(hours=hours)


def joined(spans: Iterable[Span]) -> list[Span]:
    """Phases that overlap or touch are one stretch of work."""
    stretches: list[Span] = []
    for span in sorted(span for span in spans if span.first <= span.last):
        if stretches and (span.first - stretches[-1].last).days <= 1:
            stretches[-1] = Span(stretches[-1].first, max(span.last, stretches[-1].last))
        else:
            stretches.append(span)
    return stretches


def shared(these: Iterable[Span], those: Sequence[Span]) -> list[Span]:
    return joined(Span(max(a.first, b.first), min(a.last, b.last)) for a in these for b in those)


def owed(
    spans: Iterable[Span],
    rains: Sequence[Rain],
    inspections: Iterable[datetime],
    *,
    now: datetime,
    zone: tzinfo,
    law: Law,
) -> list[Owed]:
    """In order of due time. Those due before `now` were missed. One due on or after a span's last day is not owed."""
    done = sorted(moment.astimezone(UTC) for moment in inspections)
    days = [moment.astimezone(zone).date() for moment in done]
    found: list[tuple[datetime, Rain | None]] = []
    for span in joined(spans):
        for day in _weeks_unmet(span, days, now.astimezone(zone).date(), law):
            found.append((datetime.combine(day, time.max, zone), None))
        for rain in rains:
            due_at = hours_after(rain.ended_at, int(law.figures["rain_inspection"]))
            during = rain.ended_at.astimezone(zone).date() in span and due_at.astimezone(zone).date() < span.last
            if during and rain.calls_for_inspection(law) and not any(rain.ended_at <= at <= due_at for at in done):
                found.append((due_at, rain))
    found.sort(key=lambda each: each[0])
    return [Owed(due_at, rain, next((at for at in done if at > due_at), None)) for due_at, rain in found]


def _weeks_unmet(span: Span, inspected: Sequence[date], today: date, law: Law) -> list[date]:
    """Each inspection starts a new week, and so does each missed due date."""
    week, since, unmet = timedelta(days=int(law.figures["routine_inspection"])), span.first, []
    while (due := since + week) < span.last and since <= today:
        if in_time := [day for day in inspected if since + ONE_DAY <= day <= due]:
            since = in_time[-1]
            continue
        unmet.append(due)
        if due >= today:
            break
        since = due
    return unmet
