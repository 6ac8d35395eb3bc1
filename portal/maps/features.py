"""Sites and BMPs as GeoJSON features (RFC 7946), for the map page and for the county's GIS."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from django.db.models import QuerySet

from accounts.models import User
from cases.clock import day_of
from cases.models import Case, CaseParcel, Pin
from office.standing.reading import Lists
from office.standing.statuses import OPEN, Status
from portal.shared.lists import matching, statuses
from portal.shared.lists.listing import Filters, pick
from portal.shared.lists.paging import keys_of, with_keys
from portal.shared.lists.visible import for_the_office, office_cases

Feature = dict[str, Any]
_Land = Callable[[Sequence[int]], dict[int, list[str]]]
_SITES, _BMPS = "sites", "bmps"
_AT_ONCE = 900
_FINISHED = ("terminated", "void", "disapproved", "reversed", "withdrawn", "removed")


class MapFilters(Filters):
    show = pick("Show", [(_SITES, "Sites only"), (_BMPS, "BMPs only")], blank="Everything")
    status = pick(
        "Status",
        [
            ("current", "All but the finished"),
            ("Sites", statuses.choices(statuses.CASES)),
            ("BMPs", statuses.choices(statuses.BMPS)),
        ],
    )


def features(user: User, filters: MapFilters, lists: Lists, *, most: int) -> tuple[list[Feature], bool]:
    """Up to `most` sites and as many BMPs, and whether more were left off. The page has no use for tax keys."""
    sites, bmps = (keys_of(runs(user, filters, lists), limit=most + 1) for runs in (_sites, _bmps))
    found = [*_site_features(sites[:most], lists, _no_land), *_bmp_features(bmps[:most], lists, _no_land)]
    return found, max(len(sites), len(bmps)) > most


def every_feature(user: User, filters: MapFilters, lists: Lists) -> Iterator[Feature]:
    """A few at a time, so that a large office's are never all in memory."""
    for runs, describe in ((_sites, _site_features), (_bmps, _bmp_features)):
        keys = [key for run in runs(user, filters, lists) for key in run.values_list("pk", flat=True)]
        for start in range(0, len(keys), _AT_ONCE):
            yield from describe(keys[start : start + _AT_ONCE], lists, _land)


def _sites(user: User, filters: MapFilters, lists: Lists) -> list[QuerySet[Any]]:
    """Those with open work, then the rest. The newest of each come first."""
    chosen, status = filters.chosen, filters.chosen.get("status", "")
    if not filters.is_valid() or chosen.get("show") == _BMPS or status in statuses.BMPS:
        return []
    cases = office_cases(user).filter(matching.office_cases_matching(chosen.get("q", ""))).order_by("-opened_on", "-pk")
    cases = cases.alias(status=lists.of_case("status"), rank=lists.of_case("rank"))
    if status:
        cases = cases.exclude(status__in=_FINISHED) if status == "current" else cases.filter(status=status)
    still_open = Case.objects.alias(rank=lists.of_case("rank")).filter(rank__lt=len(OPEN))
    # Asked for by rank, the rest would all be read and sorted.
    return [cases.filter(rank__lt=len(OPEN)), cases.exclude(pk__in=still_open)]


def _bmps(user: User, filters: MapFilters, lists: Lists) -> list[QuerySet[Any]]:
    chosen, status = filters.chosen, filters.chosen.get("status", "")
    if not filters.is_valid() or chosen.get("show") == _SITES or status in statuses.CASES:
        return []
    found = statuses.bmps_as_of(day_of(lists.now)).filter(for_the_office(user, "case__")).order_by("-pk")
    found = found.filter(matching.rows_matching(chosen.get("q", ""), "number", "name"))
    if status:
        found = found.exclude(status__in=_FINISHED) if status == "current" else found.filter(status=status)
    return [found]


def _site_features(keys: Sequence[int], lists: Lists, land_of: _Land) -> list[Feature]:
    """A feature with no pin has no geometry."""
    land, pins = land_of(keys), _pins(keys)
    return [
        _feature("site", case, case, statuses.CASES[case.status], land[case.pk], pins, opened_on=case.opened_on)
        for case in with_keys(Case.objects.annotate(status=lists.of_case("status")), keys)
    ]


def _bmp_features(keys: Sequence[int], lists: Lists, land_of: _Land) -> list[Feature]:
    """A BMP with no pin of its own takes its site's."""
    own, site = ("number", "name", "kind", "tax_keys", "next_inspection_on"), ("number", "address", "right_of_way")
    bmps = statuses.bmps_as_of(day_of(lists.now)).select_related("case")
    found = with_keys(bmps.only(*own, *(f"case__{field}" for field in site)), keys)
    cases = [bmp.case_id for bmp in found]
    land, pins = land_of(cases), _pins(cases)
    return [_bmp(bmp, bmp.tax_keys or land[bmp.case_id], pins) for bmp in found]


def _land(cases: Sequence[int]) -> dict[int, list[str]]:
    tax_keys = defaultdict(list)
    current = CaseParcel.objects.filter(case__in=cases, removed_on=None).order_by("pk")
    for case, tax_key in current.values_list("case", "parcel__tax_key"):
        tax_keys[case].append(tax_key)
    return tax_keys


def _no_land(cases: Sequence[int]) -> dict[int, list[str]]:
    return defaultdict(list)


def _pins(cases: Sequence[int]) -> dict[str, list[float]]:
    pins = Pin.objects.filter(case__in=cases).values_list("marks", "longitude", "latitude")
    return {marks: [longitude, latitude] for marks, longitude, latitude in pins}


def _bmp(bmp: Any, tax_keys: list[str], pins: dict[str, list[float]]) -> Feature:
    own = {"bmp_type": bmp.kind_entry.title, "next_inspection_on": bmp.next_inspection_on}
    return _feature("bmp", bmp, bmp.case, statuses.BMPS[bmp.status], tax_keys, pins, **own)


def _feature(
    kind: str, record: Any, case: Any, status: Status, tax_keys: list[str], pins: dict[str, Any], **own: Any
) -> Feature:
    """Every feature has the same flat properties, which a GIS reads as one table."""
    position = pins.get(record.number) or pins.get(case.number)
    return {
        "type": "Feature",
        "id": record.number,
        "geometry": position and {"type": "Point", "coordinates": position},
        "properties": {
            "kind": kind,
            "number": record.number,
            "name": record.name,
            "case": case.number,
            "status": status.key,
            "status_label": status.label,
            "place": case.place,
            "tax_keys": ", ".join(tax_keys),
            "own_pin": record.number in pins,
            "opened_on": None,
            "bmp_type": None,
            "next_inspection_on": None,
            **own,
            "path": record.get_absolute_url(),
        },
    }
