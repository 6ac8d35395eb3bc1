"""All that is known of a site, loaded in the same few queries however many sites are asked for."""

from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property

from django.db.models import Prefetch, QuerySet

from cases.clock import day_of
from cases.models import Case
from ordinance import inspections
from ordinance.inspections import Owed, Span
from ordinance.working_days import ONE_DAY
from permits.construction.schedule import UNDER_PERMIT, Miss, Schedule, Stretch, miss_of, standing_rain
from permits.models import Permit, ReleaseFinding
from permits.models.construction import Duty, Inspection, LogPlace, Rainfall, Repair, Work
from permits.models.construction.log import Excuse
from permits.readiness import FINAL_INSPECTION


@dataclass(frozen=True)
class Site:
    case: Case
    village_rain: list[Rainfall]
    now: datetime

    @cached_property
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

    @cached_property
    def schedule(self) -> Schedule:
        stretches = [Stretch(span_of(work), work.log_required, work.log_from) for work in self.works]
        places, last = list(self.case.log_places.all()), max(self._inspected, default=None)
        return Schedule(stretches, places, self.rainfalls, last, self.now, self.today, self.excuses)

    def is_active(self, day: date) -> bool:
        return self.schedule.is_active(day)

    @property
    def owes_log(self) -> bool:
        return self.schedule.owes_log

    @property
    def log_place(self) -> LogPlace | None:
        return max(self.case.log_places.all(), key=lambda each: each.pk, default=None)

    @property
    def logs_here(self) -> bool:
        return self.schedule.logs_here

    @cached_property
    def entries(self) -> list[Inspection]:
        """The holder's and the Village's, oldest first, without those that were struck."""
        return [each for each in self.case.site_inspections.all() if not each.is_struck]

    @cached_property
    def rainfalls(self) -> dict[date, Rainfall]:
        return standing_rain(self.village_rain, self.case.rainfalls.all())

    @property
    def _inspected(self) -> list[datetime]:
        return [each.inspected_at for each in self.entries if not each.by_village]

    @property
    def due(self) -> list[Owed]:
        return self.schedule.due

    @property
    def behind(self) -> list[Owed]:
        return self.schedule.behind

    @cached_property
    def excuses(self) -> dict[Miss, Excuse]:
        return {each.miss: each for each in self.case.excuses.all()}

    @cached_property
    def not_made(self) -> list[Owed]:
        """Since work began, whether or not it was made up or excused."""
        return [each for each in self.schedule.owed(self._inspected) if each.due_at < self.now]

    @property
    def missed(self) -> list[Owed]:
        return [each for each in self.not_made if miss_of(each) not in self.excuses]

    @property
    def open_repairs(self) -> list[Repair]:
        repairs = [repair for entry in self.entries for repair in entry.repairs.all() if not repair.done_at]
        return repairs if self.permits else []

    @property
    def duties(self) -> list[Duty]:
        return [duty for permit in self.permits for duty in permit.site_duties.all()]


def span_of(work: Work) -> Span:
    """From the start until staff find the site stabilized, which a passed final inspection does too."""
    first = work.start_on + ONE_DAY if work.resumed else work.start_on  # Not the pass that resuming undid.
    passes = (day for day in final_passes(work.permit) if day >= first)
    return Span(work.start_on, min(filter(None, [work.stabilized_on, work.permit.ended_on, *passes, date.max])))


def final_passes(permit: Permit) -> list[date]:
    passing = (FINAL_INSPECTION, ReleaseFinding.Status.MET)
    return [each.happened_on for each in permit.findings.all() if (each.condition, each.status) == passing]


def cases_under_permit() -> QuerySet[Case]:
    return Case.objects.filter(pk__in=Permit.objects.filter(state__in=UNDER_PERMIT).values("case")).order_by("number")


def cases_being_worked(today: date) -> QuerySet[Case]:
    begun = Work.objects.filter(permit__state__in=UNDER_PERMIT, start_on__lte=today).exclude(stabilized_on__lt=today)
    return cases_under_permit().filter(pk__in=begun.values("permit__case"))


def sites(cases: QuerySet[Case], now: datetime) -> list[Site]:
    entries = Inspection.objects.select_related("strike").prefetch_related("repairs")
    of_permits = (f"permits__{name}" for name in ("stretches", "findings", "site_duties"))
    found = list(
        cases.prefetch_related(*of_permits, "log_places", "excuses", "rainfalls", Prefetch("site_inspections", entries))
    )
    issued = [permit.issued_on for case in found for permit in case.permits.all() if permit.issued_on]
    village_rain = list(Rainfall.objects.filter(case=None, day__gte=min(issued))) if issued else []
    return [Site(case, village_rain, now) for case in found]


def site_of(case: Case, now: datetime) -> Site:
    return sites(Case.objects.filter(pk=case.pk), now)[0]
