"""The office's list of sites."""

from dataclasses import replace
from datetime import date, timedelta

from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cases import clock
from cases.access import STAFF, not_own_case
from cases.models import Case
from office.standing.reading import standings_for
from permits.construction.record import cases_being_worked, cases_under_permit
from permits.construction.schedule import UNDER_PERMIT
from permits.models import Permit
from permits.models.construction import Rainfall
from permits.services.construction.guards import RAIN_READER
from portal.construction.site import stage_of
from portal.shared.lists.paging import Paged, page_of
from portal.shared.rules import staff_view, user_of

_WEEKS_OF_RAIN = 5


@staff_view(STAFF)
def site_list(request: HttpRequest) -> HttpResponse:
    user, now, today = user_of(request), clock.now(), clock.today()
    cases = cases_under_permit().filter(not_own_case(user, "pk"))
    worked = cases_being_worked(today).filter(not_own_case(user, "pk"))
    standings = standings_for((case.pk for case in worked), now)
    active = [(case, site) for case in worked if (site := standings[case.pk].site)]
    recent = Rainfall.objects.filter(case=None, day__gte=today - timedelta(weeks=_WEEKS_OF_RAIN))
    rain = {each.day: each for each in recent.select_related("recorded_by")}
    context = {
        "active": sorted(active, key=lambda row: not (row[1].behind or row[1].repair_overdue)),
        "others": _others(request, cases.exclude(pk__in=[case.pk for case, _ in active]), today),
        "rain": [rain[day] for day in sorted(rain, reverse=True)],
        "records_rain": user.holds(*RAIN_READER.staff),
    }
    return render(request, "construction/sites.html", context)


def _others(request: HttpRequest, cases: QuerySet[Case], today: date) -> Paged:
    """A page of the cases where no work is under way, each with how far its permits have come."""
    permits = Permit.objects.filter(state__in=UNDER_PERMIT).prefetch_related("stretches", "findings")
    paged = page_of(request, [cases], shown=Case.objects.prefetch_related(Prefetch("permits", permits)))
    return replace(
        paged, object_list=[(case, [stage_of(each, today) for each in case.permits.all()]) for case in paged]
    )
