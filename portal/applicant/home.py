from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cases import clock
from cases.access import places_of
from cases.models import Case, Party
from cases.together import together
from permits.models import Permit
from portal.case.standing import standing_reads, standings_in
from portal.rules import signed_in, user_of
from reviews.models import Application
from reviews.services.lapses import settle


@signed_in
def my_cases(request: HttpRequest) -> HttpResponse:
    """Every case that this person is on, with those that wait on them first."""
    now, mine = clock.now(), places_of(user_of(request)).values("case")
    today, cases = clock.day_of(now), Case.objects.filter(pk__in=mine)
    lapsed, expired = Application.objects.past_due(today), Permit.objects.past_expiry(today)
    for case in cases.filter(Exists(lapsed.filter(case=OuterRef("pk"))) | Exists(expired.filter(case=OuterRef("pk")))):
        settle(case, now)
    drafts = Application.objects.filter(case=OuterRef("pk"), state=Application.State.DRAFT)
    alive = cases.filter(Q(opened_on__isnull=False) | Exists(drafts)).order_by("-pk")
    owners = Party.objects.filter(case__in=mine, role=Party.Role.OWNER, ended_on=None)
    found = together(cases=alive, owners=owners, **standing_reads(mine))
    landowners = {each.case_id: each for each in found["owners"]}
    for case in found["cases"]:
        case.landowner = landowners.get(case.pk)
    standings = standings_in(found, today, for_staff=False)
    rows = [
        (case, [each for each in standings[case.pk] if each.turn] or standings[case.pk][:1]) for case in found["cases"]
    ]
    rows.sort(key=lambda row: (not any(each.yours for each in row[1]), all(each.status == "draft" for each in row[1])))
    return render(request, "applicant/my_cases.html", {"rows": rows})
