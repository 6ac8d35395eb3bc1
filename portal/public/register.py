"""The public register. It names places, never people: a project's own name is often its owner's, so that stays out."""

from typing import Any

from django.db.models import Exists, F, OuterRef, Q, Value
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cases import clock
from cases.models import Case
from enforcement.models import Order
from office.standing.reading import Lists
from office.standing.statuses import Status
from permits.models import Permit
from portal.shared.lists import statuses
from portal.shared.lists.listing import Column, Filters, day, listing, pick
from portal.shared.lists.matching import rows_matching
from portal.shared.lists.visible import tax_keys_of, with_land
from portal.shared.rules import public

_IN_FORCE = Status("in_force", "In force", "bad")
_STAYED = Status("stayed", "On hold during an appeal", "wait")
_LIFTED = Status("lifted", "Lifted", "plain")


def _site_column(case: str) -> Column:
    return Column("Site", "site", F(f"{case}card__place"))


def _permit_columns(lists: Lists) -> list[Column]:
    return [
        Column("Permit", "number", F("number")),
        _site_column("case__"),
        Column("Status", "status", lists.of_permit("rank"), "stored_standing__pk"),
        Column("Issued", "issued", F("issued_on")),
        Column("Expires", "expires", F("expires_on")),
    ]


_ORDER_COLUMNS = (
    _site_column("violation__case__"),
    Column("Status"),
    Column("Issued", "issued", F("issued_on")),
    Column("Lifted", "lifted", F("lifted_on")),
)


class _PublicFilters(Filters):
    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request)
        self.fields["q"].label = "Address, tax key or number"


class PermitFilters(_PublicFilters):
    status = pick("Status", [each for each in statuses.choices(statuses.PERMITS) if each[0] != Permit.State.APPROVED])
    since = day("Issued from")
    until = day("Issued through")


class OrderFilters(_PublicFilters):
    status = pick("Status", [(each.key, each.label) for each in (_IN_FORCE, _STAYED, _LIFTED)])
    since = day("Issued from")
    until = day("Issued through")


def _site(case: Case) -> dict[str, Any]:
    return {"case_number": case.number, "place": case.place, "tax_keys": tax_keys_of(case)}


@public
def permits(request: HttpRequest) -> HttpResponse:
    filters, lists, every = PermitFilters(request), Lists(clock.now()), Permit.objects.all()
    issued = filters.narrow(
        every.filter(issued_on__isnull=False), since="issued_on__gte", until="issued_on__lte"
    ).filter(
        statuses.permit_with_status(filters.chosen.get("status", ""), lists),
        rows_matching(filters.chosen.get("q", ""), "number", public=True),
    )
    shown = every.select_related("case").prefetch_related(with_land("case__"))
    found = listing(request, issued, _permit_columns(lists), "-issued", shown=shown)
    standings = lists.standings(permit.case_id for permit in found.paged)
    # Plain values only, so that no template can reach a party.
    rows = [
        {
            **_site(permit.case),
            **{name: getattr(permit, name) for name in ("number", "issued_on", "expires_on", "deemed")},
            **statuses.permit_cell(permit, standings),
        }
        for permit in found.paged
    ]
    return render(request, "public/register_permits.html", {"filters": filters, "listing": found, "rows": rows})


@public
def orders(request: HttpRequest) -> HttpResponse:
    filters, case = OrderFilters(request), "violation__case__"
    conditions = {
        _IN_FORCE.key: Exists(Order.objects.in_force().filter(pk=OuterRef("pk"))),
        _STAYED.key: Q(lifted_on=None),
    }
    stops = Order.objects.filter(kind=Order.Kind.STOP_WORK)
    stops = stops.annotate(status=statuses.first_of(conditions, Value(_LIFTED.key)))
    narrowed = filters.narrow(stops, status="status", since="issued_on__gte", until="issued_on__lte")
    words = filters.chosen.get("q", "")
    narrowed = narrowed.filter(rows_matching(words, f"{case}permits__number", case=case, public=True)).distinct()
    shown = stops.select_related("violation__case").prefetch_related(with_land(case))
    found = listing(request, narrowed, _ORDER_COLUMNS, "-issued", shown=shown)
    by_key = {each.key: each for each in (_IN_FORCE, _STAYED, _LIFTED)}
    rows = [
        {
            **_site(order.case),
            "status": by_key[order.status],
            "issued_on": order.issued_on,
            "lifted_on": order.lifted_on,
        }
        for order in found.paged
    ]
    return render(request, "public/register_orders.html", {"filters": filters, "listing": found, "rows": rows})
