from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cases import clock
from cases.access import places_of
from cases.models import Case
from portal.case.standing import standings
from portal.rules import signed_in, user_of
from reviews.models import Application
from reviews.services.lapses import settle


@signed_in
def my_cases(request: HttpRequest) -> HttpResponse:
    """Every case that this person is on, with those that wait on them first."""
    mine = Case.objects.filter(pk__in=places_of(user_of(request)).values("case"))
    alive = mine.filter(Q(opened_on__isnull=False) | Q(applications__state=Application.State.DRAFT)).distinct()
    now, rows = clock.now(), []
    for case in alive.order_by("-pk"):
        settle(case, now)
        found = standings(case, clock.day_of(now), for_staff=False)
        rows.append((case, [each for each in found if each.turn] or found[:1]))
    rows.sort(key=lambda row: not any(each.yours for each in row[1]))
    return render(request, "applicant/my_cases.html", {"rows": rows})
