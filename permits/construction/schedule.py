"""The inspections that a site owes."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from django.utils import timezone

from cases.clock import day_of
from cases.law import law
from ordinance import inspections
from ordinance.inspections import Owed, Span, hours_after
from permits.models import Permit
from permits.models.construction import LogPlace, Rainfall

# Expired or revoked is not terminated: the site must still be inspected and kept up.
UNDER_PERMIT = (Permit.State.ACTIVE, Permit.State.EXPIRED, Permit.State.REVOKED)
Miss = tuple[date, bool]  # The day that it was due, and whether it was after rain.


class Stretch(NamedTuple):
    span: Span
    log_required: bool
    log_from: date | None


def standing_rain(village: Iterable[Rainfall], own: Iterable[Rainfall]) -> dict[date, Rainfall]:
    """The reading that counts for each day."""
    readings = {each.day: each for each in village}
    for day, reading in {each.day: each for each in own}.items():
        # A gauge that was read in the morning says nothing of the evening's storm.
        theirs = readings.get(day)
        if not (theirs and theirs.ended_at > reading.recorded_at and theirs.rain.calls_for_inspection(law())):
            readings[day] = reading
    return readings


def miss_of(owed: Owed) -> Miss:
    return day_of(owed.due_at), owed.rain is not None


def inspect_by(rainfall: Rainfall) -> datetime:
    return hours_after(rainfall.ended_at, int(law().figures["rain_inspection"]))


def repair_due(told_at: datetime) -> datetime:
    return hours_after(told_at, int(law().figures["site_repair"]))


@dataclass(frozen=True)
class Schedule:
    """Where a site stands now. An inspection makes up for all before it, so only the holder's last one matters."""

    stretches: list[Stretch]
    places: list[LogPlace]
    rainfalls: dict[date, Rainfall]
    last_inspected_at: datetime | None
    now: datetime
    today: date
    excused: Collection[Miss] = ()

    def is_active(self, day: date) -> bool:
        return any(span.first <= day < span.last for span in inspections.joined(each.span for each in self.stretches))

    @property
    def owes_log(self) -> bool:
        return any(each.log_required and self.today < each.span.last for each in self.stretches)

    @property
    def logs_here(self) -> bool:
        """Until the holder says otherwise."""
        return not self.places or self.places[-1].place == LogPlace.Place.PORTAL

    def owed(self, inspected: Iterable[datetime], since: date = date.min) -> list[Owed]:
        """On the days when the log was required, and kept here."""
        here = [Span(date.min, self.places[0].since if self.places else date.max)] + [
            Span(place.since, following.since if following else date.max)
            for place, following in zip_longest(self.places, self.places[1:])
            if place.place == LogPlace.Place.PORTAL
        ]
        logged = [
            Span(max(each.span.first, each.log_from or since, since), each.span.last)
            for each in self.stretches
            if each.log_required
        ]
        rains = [each.rain for day, each in self.rainfalls.items() if day >= since]
        spans, zone = inspections.shared(logged, here), timezone.get_default_timezone()
        return inspections.owed(spans, rains, inspected, now=self.now, zone=zone, law=law())

    @cached_property
    def _outstanding(self) -> list[Owed]:
        last = self.last_inspected_at
        return self.owed([last], since=day_of(last)) if last else self.owed([])

    @property
    def due(self) -> list[Owed]:
        return [each for each in self._outstanding if each.due_at >= self.now]

    @property
    def behind(self) -> list[Owed]:
        """Missed on a site that is still being watched, and nobody has inspected since, wherever the log is now."""
        passed = (each for each in self._outstanding if each.due_at < self.now and not each.made_up_at)
        return [each for each in passed if miss_of(each) not in self.excused] if self.owes_log else []

    def calls_for_inspection(self, rainfall: Rainfall) -> bool:
        """Every active site must inspect, whether or not it keeps a log here."""
        stands = self.rainfalls.get(rainfall.day) == rainfall
        looked = self.last_inspected_at is not None and self.last_inspected_at >= rainfall.ended_at
        active = self.is_active(rainfall.day) and self.is_active(self.today)
        return stands and active and not looked and rainfall.rain.calls_for_inspection(law())

    @property
    def due_unlogged(self) -> list[Owed]:
        """After rain, on a site whose log we do not keep and so never find behind."""
        if self.owes_log and self.logs_here:
            return []
        running = (each for each in self.rainfalls.values() if inspect_by(each) >= self.now)
        return [Owed(inspect_by(each), each.rain) for each in running if self.calls_for_inspection(each)]
