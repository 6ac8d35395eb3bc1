"""The office's lists of cases and permits, and the search through them."""

from datetime import date
from typing import Any

from django.db.models import F, OuterRef, Prefetch, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce, Lower, NullIf
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cases import clock
from cases.access import STAFF
from cases.models import Case, CaseParcel, Parcel, Party
from ordinance.review import Kind
from portal.finding import matching, statuses
from portal.finding.listing import Column, Filters, day, listing, pick
from portal.finding.visible import office_cases, owner_of, with_land, with_owner
from portal.rules import staff_view, user_of
from reviews.models import Application
from reviews.models.application import OPEN

_PARCELS_SHOWN = 8


def _owner_name(case: str) -> Lower:
    owners = Party.objects.filter(case=OuterRef(case), role=Party.Role.OWNER, ended_on=None)
    return Lower(Subquery(owners.annotate(shown=Coalesce(NullIf("organization", Value("")), "name")).values("shown")))


CASE_COLUMNS = (
    Column("Case", "name", Lower("title")),
    Column("Landowner", "owner", _owner_name("pk")),
    Column("Status", "status", statuses.rank(statuses.CASES)),
    Column("Opened", "opened", F("opened_on")),
)
PERMIT_COLUMNS = (
    Column("Permit", "number", F("number")),
    Column("Landowner", "owner", _owner_name("case")),
    Column("Status", "status", statuses.rank(statuses.PERMITS)),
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
    filters, today, visible = CaseFilters(request), clock.today(), office_cases(user_of(request))
    words = filters.chosen.get("q", "")
    cases = filters.narrow(ready_to_list(visible, today), since="opened_on__gte", until="opened_on__lte")
    cases = cases.filter(matching.cases_matching(words))
    if status := filters.chosen.get("status"):
        cases = cases.filter(statuses.with_status(status, today))
    if kind := filters.chosen.get("kind"):
        cases = cases.filter(pk__in=Application.objects.filter(kind=kind).exclude(submission=None).values("case"))
    found = listing(request, cases, CASE_COLUMNS, "-opened")
    known = Parcel.objects.filter(pk__in=CaseParcel.objects.filter(case__in=visible).values("parcel"))
    parcels = list(known.filter(matching.parcels_matching(words)).order_by("key")[: _PARCELS_SHOWN + 1])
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
    filters = PermitFilters(request)
    permits = filters.narrow(
        statuses.permits_as_of(clock.today()).filter(case__in=office_cases(user_of(request))),
        status="status",
        since="issued_on__gte",
        until="issued_on__lte",
        expires_by="expires_on__lte",
    ).filter(matching.rows_matching(filters.chosen.get("q", ""), "number"))
    permits = permits.select_related("case").prefetch_related(with_owner("case__"))
    found = listing(request, permits, PERMIT_COLUMNS, "-issued")
    rows = [(permit, owner_of(permit.case), statuses.PERMITS[permit.status]) for permit in found.paged]
    return render(request, "finding/permits.html", {"filters": filters, "listing": found, "rows": rows})
