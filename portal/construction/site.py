"""A case's Construction tab."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from django.db.models import prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from cases import clock
from cases.access import ANYONE_ON_CASE
from cases.clock import day_of
from cases.formatting import count, long_date
from cases.law import law
from cases.models import Case
from office.standing.reading import standing_for
from office.standing.shapes import Alert
from ordinance.site_duties import duty_text
from permits.construction.record import final_passes, site_of, span_of
from permits.construction.schedule import Schedule
from permits.construction.shortfalls import due_text, owed_text
from permits.construction.strip import strip
from permits.models import Permit
from permits.models.construction import Work
from permits.services.construction.guards import HOLDER_OR_FIELD, RAIN_READER
from permits.services.construction.notices import MEETING, WAIVER, lead_time
from portal.shared.parameters import whole_number
from portal.shared.rules import about, can_of

_WEEKS, _ENTRIES = 5, 8


def site_url(case: Case) -> str:
    return reverse("construction", args=[case.number])


@dataclass(frozen=True)
class Stage:
    """How far the work under one permit has come."""

    permit: Permit
    work: Work | None
    key: str
    label: str


def stage_of(permit: Permit, today: date) -> Stage:
    work = max(permit.stretches.all(), key=lambda each: each.pk, default=None)
    if work and (last := span_of(work).last) <= today:
        return Stage(permit, work, "stabilized", f"Stabilized {long_date(last)}")
    if not permit.is_open or not permit.issued_on:
        return Stage(permit, work, "none", permit.get_state_display())
    if not work and (passed := final_passes(permit)):
        return Stage(permit, work, "finished", f"Passed its final inspection {long_date(passed[-1])}")
    if not work:
        return Stage(permit, work, "unstarted", "No notice of start yet")
    if work.start_on > today:
        return Stage(permit, work, "coming", f"Work starts {long_date(work.start_on)}")
    return Stage(permit, work, "working", f"Work {'resumed' if work.resumed else 'began'} {long_date(work.start_on)}")


def _inspection_notes(schedule: Schedule) -> Iterator[Alert]:
    if behind := schedule.behind:
        more = f" {count(len(behind), 'inspection')} in a row were missed." if behind[1:] else ""
        yield Alert(f"{owed_text(behind[-1])} is not in the log.{more}", None, "error")
    for owed in schedule.due:
        pressing = owed.rain or day_of(owed.due_at) <= schedule.today + timedelta(days=1)
        yield Alert(due_text(owed), None, "warning" if pressing else "info")
    for owed in schedule.due_unlogged:
        yield Alert(due_text(owed), None, "warning")


@about(Case, ANYONE_ON_CASE)
def construction(request: HttpRequest, case: Case) -> HttpResponse:
    site, can = site_of(case, clock.now()), can_of(request)
    back = whole_number(request.GET.get("back", ""), digits=3) or 0
    through = site.today + timedelta(weeks=1 - back * _WEEKS)
    days = strip(site, weeks=_WEEKS, through=through)
    permits = [permit for permit in site.case.permits.all() if permit.state != Permit.State.VOID]
    prefetch_related_objects(permits, "site_notices__event__documents", "notice_points__notices")
    standing = standing_for(case, site.now)
    context = {
        "case": case,
        "stops": standing.stops,
        "site": site,
        "acts": can.do(HOLDER_OR_FIELD),
        "reads_rain": can.do(RAIN_READER),
        "notes": list(_inspection_notes(site.schedule)),
        "days": days,
        "back": back,
        "has_earlier": any(span.first < days[0].day for span in site.spans),
        "entries": site.entries[::-1][:_ENTRIES],
        "stages": [
            {
                "stage": stage_of(permit, site.today),
                "item": standing.item(permit),
                "notices": permit.site_notices.all(),
                "points": [(point, lead_time(point)) for point in permit.notice_points.all()],
            }
            for permit in permits
        ],
        "duties": sorted(
            (duty for permit in permits for duty in permit.site_duties.all()),
            key=lambda duty: (bool(duty.done_on), duty.due_on or date.max),
        ),
        "duty_rules": [(entry, duty_text(key, law())) for key, entry in law().lists["site_duties"].items()],
        "oversight": case.events.filter(kind__in=[MEETING, WAIVER], struck_on=None).prefetch_related("documents"),
    }
    return render(request, "construction/site.html", context)
