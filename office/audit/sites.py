"""Missed inspections that the first release let a holder erase. Only sites still under a permit are looked at."""

from collections.abc import Iterator
from dataclasses import replace

from django.db.models import Exists, F, OuterRef, Subquery

from cases.formatting import count, long_date
from cases.models import Event, Party
from office.audit.faults import Fault, Scope
from ordinance.inspections import Owed
from permits.construction.record import Site, site_of
from permits.construction.schedule import UNDER_PERMIT, Schedule, inspect_by, miss_of
from permits.models.construction import LogPlace, Work
from permits.models.construction.log import Rainfall


def _logged() -> Exists:
    return Exists(Work.objects.filter(permit__case=OuterRef("case"), permit__state__in=UNDER_PERMIT, log_required=True))


def _erased(site: Site, truly: Schedule) -> list[Owed]:
    """What the true schedule shows as missed by then, and the log neither shows nor excuses."""
    made = [each.inspected_at for each in site.entries if not each.by_village]
    shown = set(map(miss_of, site.not_made))
    return [each for each in truly.owed(made) if each.due_at < site.now and miss_of(each) not in shown]


def misses_erased_by_moving_the_log(scope: Scope) -> Iterator[Fault]:
    """The first word on where the log is kept used to count from the permit's first day."""
    said = Event.objects.filter(case=OuterRef("case"), kind="log_place").order_by("pk")
    earlier = LogPlace.objects.filter(case=OuterRef("case"), pk__lt=OuterRef("pk"))
    places = LogPlace.objects.filter(scope(), _logged(), ~Exists(earlier)).exclude(place=LogPlace.Place.PORTAL)
    dated = places.annotate(
        said_at=Subquery(said.values("recorded_at")[:1]), said_on=Subquery(said.values("happened_on")[:1])
    )
    for place in dated.filter(since__lt=F("said_on")).select_related("case"):
        site = site_of(place.case, place.said_at)
        if erased := _erased(site, replace(site.schedule, places=[])):
            yield Fault(
                place.case_id,
                place.pk,
                f"The log lacked {count(len(erased), 'inspection')} when the holder said, on "
                f"{long_date(place.said_on)}, that it is kept elsewhere. None shows as missed. Ask to see that log.",
            )


def miss_erased_by_a_late_reading(scope: Scope) -> Iterator[Fault]:
    holders = Party.objects.filter(case=OuterRef("case"), user=OuterRef("recorded_by"))
    village = Rainfall.objects.filter(case=None, day=OuterRef("day"), recorded_at__lt=OuterRef("recorded_at"))
    readings = Rainfall.objects.filter(scope(), _logged(), Exists(holders)).annotate(
        theirs=Subquery(village.order_by("-pk").values("pk")[:1])
    )
    for reading in readings.exclude(theirs=None).select_related("case"):
        heavy = Rainfall.objects.get(pk=reading.theirs)
        assert reading.case
        # A reading that was made in time stands, and a later one for that day erases nothing more.
        first = reading.case.rainfalls.filter(day=reading.day).first()
        if reading != first or reading.recorded_at <= inspect_by(heavy):
            continue
        site = site_of(reading.case, reading.recorded_at)
        if _erased(site, replace(site.schedule, rainfalls={**site.rainfalls, heavy.day: heavy})):
            yield Fault(
                reading.case.pk,
                reading.pk,
                f"No inspection followed the {heavy.inches} inches of rain on {long_date(heavy.day)}. It does not "
                f"show as missed, because the holder entered {reading.inches} inches on "
                f"{long_date(reading.recorded_at)}.",
            )


CHECKS = (misses_erased_by_moving_the_log, miss_erased_by_a_late_reading)
