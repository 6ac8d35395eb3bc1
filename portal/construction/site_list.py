"""The office's list of sites."""

from datetime import date, timedelta
from typing import Any

from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.models import User
from cases import clock
from cases.access import STAFF, not_own_case
from cases.models import Case
from cases.together import Reads, attach_all, grouped, prepared, together
from permits.models import Permit, ReleaseFinding
from permits.models.construction import Rainfall, Work
from permits.services.site_acting import RAIN_READER
from permits.site.record import Site, cases_under_permit, site_reads, sites_in
from permits.site.schedule import UNDER_PERMIT
from permits.site.strip import strip
from portal.construction.site import Stage, stage_of
from portal.finding.paging import page_among
from portal.rules import staff_view, user_of

_WEEKS_IN_A_STRIP, _WEEKS_OF_RAIN = 2, 5
_FOR_A_STAGE = ("case", "state", "issued_on", "ended_on")


@staff_view(STAFF)
def site_list(request: HttpRequest) -> HttpResponse:
    user, now, today = user_of(request), clock.now(), clock.today()
    found = _reads(user, today)
    active = [site for site in sites_in(found, now) if site.is_active(today)]
    worked = {site.case.pk for site in active}
    paged = page_among(request, [pk for pk in found["under_permit"] if pk not in worked])
    rain = {each.day: each for each in found["recent_rain"]}
    context = {
        "active": sorted(map(_row, active), key=lambda row: not (row["site"].behind or row["overdue"])),
        "others": _with_stages(list(paged), today),
        "paged": paged,
        "rain": [rain[day] for day in sorted(rain, reverse=True)],
        "records_rain": user.holds(*RAIN_READER.staff),
    }
    return render(request, "construction/sites.html", context)


@prepared
def _reads(user: User, today: date) -> Reads:
    cases = cases_under_permit().filter(not_own_case(user, "pk"))
    begun = Work.objects.filter(permit__case=OuterRef("pk"), start_on__lte=today).exclude(stabilized_on__lt=today)
    since = today - timedelta(weeks=_WEEKS_OF_RAIN)
    return {
        **site_reads(cases.filter(Exists(begun))),
        "under_permit": cases.values_list("pk", flat=True),
        "recent_rain": Rainfall.objects.filter(case=None, day__gte=since).select_related("recorded_by"),
    }


def _row(site: Site) -> dict[str, Any]:
    return {
        "site": site,
        "days": strip(site, weeks=_WEEKS_IN_A_STRIP),
        "overdue": any(repair.is_overdue(site.now) for repair in site.open_repairs),
        "visit": next((entry for entry in reversed(site.entries) if entry.by_village), None),
    }


def _with_stages(keys: list[int], today: date) -> list[tuple[Case, list[Stage]]]:
    found = together(
        cases=Case.objects.filter(pk__in=keys).order_by("number").only("number", "title"),
        permits=Permit.objects.filter(case__in=keys, state__in=UNDER_PERMIT).only(*_FOR_A_STAGE),
        stretches=Work.objects.filter(permit__case__in=keys),
        findings=ReleaseFinding.objects.filter(permit__case__in=keys),
    )
    for name in ("stretches", "findings"):
        attach_all(found["permits"], name, found[name])
    permits = grouped(found["permits"], "case_id")
    return [(case, [stage_of(each, today) for each in permits[case.pk]]) for case in found["cases"]]
