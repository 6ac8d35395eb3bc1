"""The office's lists of cases and permits, and the search through them."""

from datetime import date
from typing import Any

from django.db.models import Exists, F, OuterRef, Prefetch, QuerySet
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cases import clock
from cases.access import STAFF
from cases.models import Case, Parcel
from ordinance.review import Kind
from portal.finding import matching, statuses
from portal.finding.listing import Column, Filters, day, listing, pick
from portal.finding.visible import for_the_office, office_cases, owner_of, with_land, with_owner
from portal.rules import staff_view, user_of
from reviews.models import Application
from reviews.models.application import OPEN

_PARCELS_SHOWN = 8

CASE_COLUMNS = (
    Column("Case", "name", Lower("title")),
    Column("Landowner", "owner", F("card__owner")),
    Column("Status", "status", runs=lambda: statuses.cases_by_status(clock.today())),
    Column("Opened", "opened", F("opened_on")),
)
PERMIT_COLUMNS = (
    Column("Permit", "number", F("number")),
    Column("Landowner", "owner", F("case__card__owner")),
    Column("Status", "status", runs=statuses.permits_by_status),
    Column("Issued", "issued", F("issued_on")),
    Column("Expires", "expires", F("expires_on")),
)


class CaseFilters(Filters):
    status = pick("Status", statuses.choices(statuses.CASES))
    kind = pick("Applied for", [(kind.value, kind.label) for kind in Kind], blank="Anything")
    since = day("Opened from")
    until = day("Opened through")


class PermitFilters(Filters):
    status = pick("Status", statuses.choices(statuses.PERMITS))
    since = day("Issued from")
    until = day("Issued through")
    expires_by = day("Expires by")


def ready_to_list(cases: QuerySet[Case], today: date) -> QuerySet[Any]:
    """With all that `case_row` needs."""
    under_review = statuses.filed_as_of(today).filter(standing__in=OPEN)
    reviews = Prefetch("applications", under_review, to_attr="under_review")
    return statuses.cases_as_of(cases, today).prefetch_related(with_land(), with_owner(), reviews)


def case_row(case: Any) -> dict[str, Any]:
    return {"case": case, "owner": owner_of(case), "status": statuses.CASES[case.status]}


@staff_view(STAFF)
def all_cases(request: HttpRequest) -> HttpResponse:
    filters, today = CaseFilters(request), clock.today()
    words = filters.chosen.get("q", "")
    cases = filters.narrow(office_cases(user_of(request)), since="opened_on__gte", until="opened_on__lte")
    cases = cases.filter(matching.cases_matching(words))
    if status := filters.chosen.get("status"):
        cases = cases.filter(statuses.with_status(status, today))
    if kind := filters.chosen.get("kind"):
        applied = Application.objects.filter(case=OuterRef("pk"), kind=kind).exclude(submission=None)
        cases = cases.filter(Exists(applied))
    found = listing(request, cases, CASE_COLUMNS, "-opened", shown=ready_to_list(Case.objects.all(), today))
    theirs = Parcel.objects.filter(cases__case__in=found.paged.object_list).distinct()
    parcels = list(theirs.filter(matching.parcels_matching(words)).order_by("key")[: _PARCELS_SHOWN + 1])
    context = {
        "filters": filters,
        "listing": found,
        "rows": [case_row(case) for case in found.paged],
        "words": words,
        "parcels": parcels[:_PARCELS_SHOWN],
        "more_parcels": len(parcels) > _PARCELS_SHOWN,
    }
    return render(request, "staff/cases.html", context)


@staff_view(STAFF)
def all_permits(request: HttpRequest) -> HttpResponse:
    filters, today = PermitFilters(request), clock.today()
    every = statuses.permits_as_of(today)
    permits = filters.narrow(
        every, since="issued_on__gte", until="issued_on__lte", expires_by="expires_on__lte"
    ).filter(
        for_the_office(user_of(request), "case__"),
        statuses.permit_with_status(filters.chosen.get("status", ""), today),
        matching.rows_matching(filters.chosen.get("q", ""), "number"),
    )
    shown = every.select_related("case").prefetch_related(with_owner("case__"))
    found = listing(request, permits, PERMIT_COLUMNS, "-issued", shown=shown)
    rows = [(permit, owner_of(permit.case), statuses.PERMITS[permit.status]) for permit in found.paged]
    return render(request, "finding/permits.html", {"filters": filters, "listing": found, "rows": rows})
