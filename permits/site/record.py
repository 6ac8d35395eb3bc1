"""All that is known of a site, loaded in a fixed number of queries however many sites are asked for."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from itertools import zip_longest

from django.db.models import Prefetch, QuerySet
from django.utils import timezone

from cases.clock import day_of
from cases.law import law
from cases.models import Case
from ordinance import inspections
from ordinance.inspections import Owed, Span
from ordinance.working_days import ONE_DAY
from permits.models import Permit, ReleaseFinding
from permits.models.construction import Duty, Inspection, LogPlace, Rainfall, Repair, SiteNotice, Work
from permits.readiness import FINAL_INSPECTION

# Expired or revoked is not terminated: the site must still be inspected and kept up.
UNDER_PERMIT = (Permit.State.ACTIVE, Permit.State.EXPIRED, Permit.State.REVOKED)


@dataclass(frozen=True)
class Site:
    case: Case
    village_rain: list[Rainfall]
    now: datetime

    @property
    def today(self) -> date:
        return day_of(self.now)

    @cached_property
    def permits(self) -> list[Permit]:
        """Those that have been issued and not closed."""
        return [permit for permit in self.case.permits.all() if permit.state in UNDER_PERMIT]

    @cached_property
    def works(self) -> list[Work]:
        return [work for permit in self.case.permits.all() for work in permit.stretches.all()]

    @cached_property
    def spans(self) -> list[Span]:
        return inspections.joined(map(span_of, self.works))

    def is_active(self, day: date) -> bool:
        return any(span.first <= day < span.last for span in self.spans)

    @property
    def owes_log(self) -> bool:
        return any(work.log_required and self.today < span_of(work).last for work in self.works)

    @property
    def log_place(self) -> LogPlace | None:
        return max(self.case.log_places.all(), key=lambda each: each.pk, default=None)

    @property
    def logs_here(self) -> bool:
        """Until the holder says otherwise."""
        return not self.log_place or self.log_place.place == LogPlace.Place.PORTAL

    @cached_property
    def entries(self) -> list[Inspection]:
        """The holder's and the Village's, oldest first, without those that were struck."""
        return [each for each in self.case.site_inspections.all() if not each.is_struck]

    @cached_property
    def rainfalls(self) -> dict[date, Rainfall]:
        readings = {each.day: each for each in self.village_rain}
        for day, own in {each.day: each for each in self.case.rainfalls.all()}.items():
            # A gauge that was read in the morning says nothing of the evening's storm.
            village = readings.get(day)
            if not (village and village.ended_at > own.recorded_at and village.rain.calls_for_inspection(law())):
                readings[day] = own
        return readings

    @cached_property
    def _owed(self) -> list[Owed]:
        places = list(self.case.log_places.all())
        here = [Span(date.min, places[0].since if places else date.max)] + [
            Span(place.since, following.since if following else date.max)
            for place, following in zip_longest(places, places[1:])
            if place.place == LogPlace.Place.PORTAL
        ]
        logged = [
            Span(max(work.start_on, work.log_from or date.min), span_of(work).last)
            for work in self.works
            if work.log_required
        ]
        return inspections.owed(
            inspections.shared(logged, here),
            [each.rain for each in self.rainfalls.values()],
            [each.inspected_at for each in self.entries if not each.by_village],
            now=self.now,
            zone=timezone.get_current_timezone(),
            law=law(),
        )

    @property
    def due(self) -> list[Owed]:
        return [each for each in self._owed if each.due_at >= self.now]

    @property
    def missed(self) -> list[Owed]:
        return [each for each in self._owed if each.due_at < self.now]

    @property
    def behind(self) -> list[Owed]:
        """Missed on a site that is still being watched, and nobody has inspected since."""
        watched = self.owes_log and self.logs_here
        return [each for each in self.missed if watched and not each.made_up_at]

    @property
    def open_repairs(self) -> list[Repair]:
        repairs = [repair for entry in self.entries for repair in entry.repairs.all() if not repair.done_at]
        return repairs if self.permits else []

    @property
    def duties(self) -> list[Duty]:
        return [duty for permit in self.permits for duty in permit.site_duties.all()]

    @property
    def unanswered(self) -> list[SiteNotice]:
        return [notice for permit in self.permits for notice in permit.site_notices.all() if not notice.answered_on]


def span_of(work: Work) -> Span:
    """From the start until staff find the site stabilized, which a passed final inspection does too."""
    first = work.start_on + ONE_DAY if work.resumed else work.start_on  # Not the pass that resuming undid.
    passed = [day for day in final_passes(work.permit) if day >= first]
    return Span(work.start_on, min(filter(None, [work.stabilized_on, work.permit.ended_on, *passed, date.max])))


def final_passes(permit: Permit) -> list[date]:
    passing = (FINAL_INSPECTION, ReleaseFinding.Status.MET)
    return [each.happened_on for each in permit.findings.all() if (each.condition, each.status) == passing]


def cases_under_permit() -> QuerySet[Case]:
    return Case.objects.filter(pk__in=Permit.objects.filter(state__in=UNDER_PERMIT).values("case")).order_by("number")


def sites(cases: QuerySet[Case], now: datetime) -> list[Site]:
    loaded = list(
        cases.prefetch_related(
            "permits__stretches",
            "permits__findings",
            "permits__site_duties",
            "permits__site_notices",
            "log_places",
            "rainfalls",
            Prefetch("site_inspections", Inspection.objects.select_related("strike")),
            "site_inspections__repairs",
        )
    )
    rain = _village_rain(loaded)
    return [Site(case, rain, now) for case in loaded]


def site_of(case: Case, now: datetime) -> Site:
    return sites(Case.objects.filter(pk=case.pk), now)[0]


def _village_rain(cases: Iterable[Case]) -> list[Rainfall]:
    issued = [permit.issued_on for case in cases for permit in case.permits.all() if permit.issued_on]
    return list(Rainfall.objects.filter(case=None, day__gte=min(issued))) if issued else []
