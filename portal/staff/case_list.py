"""Every case, and the search through them."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cases import clock
from cases.access import STAFF, not_own_case
from cases.models import Case, Parcel
from permits.models import Permit
from portal.case.standing import status_label
from portal.rules import staff_view, user_of
from reviews.models import Application

State = Application.State


@staff_view(STAFF)
def all_cases(request: HttpRequest) -> HttpResponse:
    words = request.GET.get("q", "").replace("\0", "").strip()[:200]
    cases = Case.objects.filter(not_own_case(user_of(request), "pk")).exclude(opened_on=None)
    if words:
        match = Q()
        for word in words.split()[:10]:
            searched = (
                "number",
                "title",
                "address",
                "right_of_way",
                "permits__number",
                "parties__name",
                "parties__organization",
            )
            match &= Q(*((f"{name}__icontains", word) for name in searched), _connector=Q.OR)
        by_tax_key = Q(parcels__parcel__key__contains=Parcel.normalize(words) or words)
        cases = cases.filter(pk__in=Case.objects.filter(match | by_tax_key).values("pk"))
    page = Paginator(cases.order_by("-pk").prefetch_related("parties"), 50).get_page(request.GET.get("page"))
    filed = (
        Application.objects.as_of(clock.today()).filter(case__in=[case.pk for case in page]).exclude(submission=None)
    )
    latest = {application.case_id: application for application in filed.select_related("permit")}
    rows = [(case, _owner(case), *_status(latest.get(case.pk))) for case in page]
    return render(request, "staff/cases.html", {"rows": rows, "paged": page, "words": words})


def _owner(case: Case) -> str:
    return next((str(party) for party in case.parties.all() if party.role == "owner" and not party.ended_on), "")


def _status(application: Any) -> tuple[str, str, str]:
    if application is None:
        return "No application", "", ""
    if permit := application.permit:
        return (
            "Permit",
            "waiting" if permit.state == Permit.State.APPROVED else permit.state,
            permit.get_state_display(),
        )
    label = (
        status_label(application) if application.standing == application.state else State(application.standing).label
    )
    return application.legal_kind.label, application.standing, label
