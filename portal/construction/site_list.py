"""The office's list of sites."""

from dataclasses import replace
from datetime import date, timedelta
from itertools import chain
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.models import User
from cases import clock
from cases.access import STAFF, not_own_case
from cases.models import Case
from cases.together import Reads, attach_all, grouped, prepared
from permits.models import Permit
from permits.models.construction import Rainfall, Work
from permits.services.site_acting import RAIN_READER
from permits.site.record import Site, site_reads, sites_in
from permits.site.schedule import UNDER_PERMIT, passed_final_inspections
from permits.site.strip import strip
from portal.construction.site import stage_of
from portal.finding.paging import Paged, page_among
from portal.rules import staff_view, user_of

_WEEKS_IN_A_STRIP, _WEEKS_OF_RAIN = 2, 5
_FOR_A_STAGE = ("case__number", "case__title", "state", "issued_on", "ended_on")


@staff_view(STAFF)
def site_list(request: HttpRequest) -> HttpResponse:
    user, now, today = user_of(request), clock.now(), clock.today()
    found = _reads(user, today)
    active = [site for site in sites_in(found, now) if site.is_active(today)]
    rain = {each.day: each for each in found["recent_rain"]}
    context = {
        "active": sorted(map(_row, active), key=lambda row: not (row["site"].behind or row["overdue"])),
        "others": _others(request, active, today),
        "rain": [rain[day] for day in sorted(rain, reverse=True)],
        "records_rain": user.holds(*RAIN_READER.staff),
    }
    return render(request, "construction/sites.html", context)


@prepared
def _reads(user: User, today: date) -> Reads:
    permits = Permit.objects.filter(state__in=UNDER_PERMIT)
    begun = Work.objects.filter(permit__in=permits, start_on__lte=today).exclude(stabilized_on__lt=today)
    cases = Case.objects.filter(not_own_case(user, "pk"), pk__in=begun.values("permit__case")).order_by("number")
    since = today - timedelta(weeks=_WEEKS_OF_RAIN)
    return {
        **site_reads(cases),
        "recent_rain": Rainfall.objects.filter(case=None, day__gte=since).select_related("recorded_by"),
    }


def _row(site: Site) -> dict[str, Any]:
    return {
        "site": site,
        "days": strip(site, weeks=_WEEKS_IN_A_STRIP),
        "overdue": any(repair.is_overdue(site.now) for repair in site.open_repairs),
        "visit": next((entry for entry in reversed(site.entries) if entry.by_village), None),
    }


@prepared
def _open_permits(user: User) -> Reads:
    permits = Permit.objects.filter(not_own_case(user), state__in=UNDER_PERMIT)
    return {
        "permits": permits.select_related("case").only(*_FOR_A_STAGE).order_by("case__number", "pk"),
        "stretches": Work.objects.filter(permit__in=permits),
        "findings": passed_final_inspections().filter(permit__in=permits),
    }


def _others(request: HttpRequest, active: list[Site], today: date) -> Paged:
    """A page of the cases where no work is under way, each with how far its permits have come."""
    found, worked = _open_permits(user_of(request)), {site.case.pk for site in active}
    by_case = grouped((each for each in found["permits"] if each.case_id not in worked), "case_id")
    paged = page_among(request, list(by_case.values()))
    for name in ("stretches", "findings"):
        attach_all(chain.from_iterable(paged), name, found[name])
    return replace(paged, object_list=[(of[0].case, [stage_of(each, today) for each in of]) for of in paged])
