"""The office's lists of cases and permits, and the search through them."""

from collections.abc import Collection
from typing import Any

from django.db.models import Exists, F, OuterRef, QuerySet
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cases import clock
from cases.access import STAFF
from cases.models import Case, Parcel
from office.standing.reading import Lists
from permits.models import Permit
from portal.search import explaining
from portal.shared.lists import matching, spelling, statuses
from portal.shared.lists.listing import Column, Filters, Listing, day, listing, pick
from portal.shared.lists.terms import terms_of
from portal.shared.lists.visible import for_the_office, office_cases, owner_of, tax_keys_of, with_land, with_owner
from portal.shared.rules import staff_view, user_of
from reviews import kinds
from reviews.models import Application

_PARCELS_SHOWN = 8


def _case_columns(lists: Lists) -> list[Column]:
    return [
        Column("Case", "name", Lower("title")),
        Column("Landowner", "owner", F("card__owner")),
        Column("Status", "status", lists.of_case("rank"), "stored_standing__pk"),
        Column("Opened", "opened", F("opened_on")),
    ]


def _permit_columns(lists: Lists) -> list[Column]:
    return [
        Column("Permit", "number", F("number")),
        Column("Landowner", "owner", F("case__card__owner")),
        Column("Status", "status", lists.of_permit("rank"), "stored_standing__pk"),
        Column("Issued", "issued", F("issued_on")),
        Column("Expires", "expires", F("expires_on")),
    ]


class CaseFilters(Filters):
    status = pick("Status", statuses.choices(statuses.CASES))
    kind = pick("Applied for", kinds.choices(), blank="Anything")
    since = day("Opened from")
    until = day("Opened through")

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request)
        self.fields["q"].label = "Name, address, phone, email or any number"


class PermitFilters(Filters):
    status = pick("Status", statuses.choices(statuses.PERMITS))
    since = day("Issued from")
    until = day("Issued through")
    expires_by = day("Expires by")


def ready_to_list(cases: QuerySet[Case]) -> QuerySet[Case]:
    """With all that `case_rows` needs."""
    return cases.prefetch_related(with_land(), with_owner())


def case_rows(cases: Collection[Case], lists: Lists) -> list[dict[str, Any]]:
    standings = lists.standings(case.pk for case in cases)
    return [
        {
            "case": case,
            "owner": owner_of(case),
            "status": standings[case.pk].status,
            "under_review": [each for each in standings[case.pk].items if each.state in statuses.UNDER_REVIEW],
        }
        for case in cases
    ]


def _in_plain_sight(row: dict[str, Any]) -> list[str]:
    case = row["case"]
    return [case.name, case.number, case.place, row["owner"], *tax_keys_of(case)[:1]]


@staff_view(STAFF)
def all_cases(request: HttpRequest) -> HttpResponse:
    filters, lists = CaseFilters(request), Lists(clock.now())
    words = filters.chosen.get("q", "")
    cases = filters.narrow(office_cases(user_of(request)), since="opened_on__gte", until="opened_on__lte")
    cases = cases.filter(statuses.case_with_status(filters.chosen.get("status", ""), lists))
    if kind := filters.chosen.get("kind"):
        applied = Application.objects.filter(case=OuterRef("pk"), kind=kind).exclude(submission=None)
        cases = cases.filter(Exists(applied))

    def look(near: dict[str, list[str]]) -> Listing:
        matched = cases.filter(matching.office_cases_matching(words, near))
        return listing(request, matched, _case_columns(lists), "-opened", shown=ready_to_list(Case.objects.all()))

    terms, found, near = terms_of(words), look({}), {}
    if not found.paged and (near := spelling.near_spellings(terms, cases)):
        found = look(near)
    rows = case_rows(found.paged.object_list, lists)
    why = explaining.reasons(
        {row["case"].pk: _in_plain_sight(row) for row in rows}, [[term, *near.get(term, [])] for term in terms]
    )
    theirs = Parcel.objects.filter(cases__case__in=found.paged.object_list).distinct()
    parcels = list(theirs.filter(matching.parcels_matching(words)).order_by("key")[: _PARCELS_SHOWN + 1])
    context = {
        "filters": filters,
        "listing": found,
        "rows": [{**row, "why": why.get(row["case"].pk)} for row in rows],
        "words": words,
        "only_near": bool(near and rows),
        "draft": explaining.about_a_draft(words),
        "parcels": parcels[:_PARCELS_SHOWN],
        "more_parcels": len(parcels) > _PARCELS_SHOWN,
    }
    return render(request, "search/cases.html", context)


@staff_view(STAFF)
def all_permits(request: HttpRequest) -> HttpResponse:
    filters, lists, every = PermitFilters(request), Lists(clock.now()), Permit.objects.all()
    permits = filters.narrow(
        every, since="issued_on__gte", until="issued_on__lte", expires_by="expires_on__lte"
    ).filter(
        for_the_office(user_of(request), "case__"),
        statuses.permit_with_status(filters.chosen.get("status", ""), lists),
        matching.rows_matching(filters.chosen.get("q", ""), "number"),
    )
    shown = every.select_related("case").prefetch_related(with_owner("case__"))
    found = listing(request, permits, _permit_columns(lists), "-issued", shown=shown)
    standings = lists.standings(permit.case_id for permit in found.paged)
    rows = [
        {"permit": permit, "owner": owner_of(permit.case), **statuses.permit_cell(permit, standings)}
        for permit in found.paged
    ]
    return render(request, "search/permits.html", {"filters": filters, "listing": found, "rows": rows})
