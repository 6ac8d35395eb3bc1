"""The office's list of sites."""

from datetime import date, timedelta
from typing import Any

from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cases import clock
from cases.access import STAFF, not_own_case
from cases.models import Case
from cases.together import attach_all, together
from permits.models import Permit, ReleaseFinding
from permits.models.construction import Rainfall, Work
from permits.services.site_acting import RAIN_READER
from permits.site.record import Site, cases_under_permit, sites
from permits.site.schedule import UNDER_PERMIT
from permits.site.strip import strip
from portal.construction.site import Stage, stage_of
from portal.finding.paging import page_of
from portal.rules import staff_view, user_of

_WEEKS_IN_A_STRIP, _WEEKS_OF_RAIN = 2, 5


@staff_view(STAFF)
def site_list(request: HttpRequest) -> HttpResponse:
    user, now, today = user_of(request), clock.now(), clock.today()
    cases = cases_under_permit().filter(not_own_case(user, "pk"))
    begun = Work.objects.filter(permit__case=OuterRef("pk"), start_on__lte=today).exclude(stabilized_on__lt=today)
    active = [site for site in sites(cases.filter(Exists(begun)), now) if site.is_active(today)]
    paged = page_of(request, [cases.exclude(pk__in=[site.case.pk for site in active])], shown=Case.objects.all())
    since = today - timedelta(weeks=_WEEKS_OF_RAIN)
    rain = {each.day: each for each in Rainfall.objects.filter(case=None, day__gte=since).select_related("recorded_by")}
    context = {
        "active": [_row(site) for site in active],
        "others": _with_stages(list(paged), today),
        "paged": paged,
        "rain": [rain[day] for day in sorted(rain, reverse=True)],
        "records_rain": user.holds(*RAIN_READER.staff),
    }
    return render(request, "construction/sites.html", context)


def _row(site: Site) -> dict[str, Any]:
    return {
        "site": site,
        "days": strip(site, weeks=_WEEKS_IN_A_STRIP),
        "overdue": any(repair.is_overdue(site.now) for repair in site.open_repairs),
        "visit": next((entry for entry in reversed(site.entries) if entry.by_village), None),
    }


def _with_stages(cases: list[Case], today: date) -> list[tuple[Case, list[Stage]]]:
    found = together(
        permits=Permit.objects.filter(case__in=cases, state__in=UNDER_PERMIT),
        stretches=Work.objects.filter(permit__case__in=cases),
        findings=ReleaseFinding.objects.filter(permit__case__in=cases),
    )
    for name in ("stretches", "findings"):
        attach_all(found["permits"], name, found[name])
    return [(case, [stage_of(each, today) for each in found["permits"] if each.case_id == case.pk]) for case in cases]
