"""Sites and BMPs as GeoJSON features (RFC 7946), for the map page and for the county's GIS."""

from datetime import date
from typing import Any

from accounts.models import User
from cases.models import Pin
from portal.finding import matching, statuses
from portal.finding.listing import Filters, pick
from portal.finding.visible import office_cases, tax_keys_of, with_land

Feature = dict[str, Any]
_SITES, _BMPS = "sites", "bmps"
_FINISHED = ("terminated", "void", "disapproved", "withdrawn", "removed")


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


def features(user: User, filters: MapFilters, today: date) -> list[Feature]:
    """A feature with no pin has no geometry. A BMP with no pin of its own takes its site's."""
    cases, chosen = office_cases(user), filters.chosen
    pins = {pin.marks: [pin.longitude, pin.latitude] for pin in Pin.objects.filter(case__in=cases)}
    words, found = chosen.get("q", ""), []

    def narrow(rows: Any) -> Any:
        if chosen.get("status") == "current":
            return rows.exclude(status__in=_FINISHED).order_by("-pk")
        return filters.narrow(rows, status="status").order_by("-pk")

    if chosen.get("show") != _BMPS:
        sites = statuses.cases_as_of(cases.filter(matching.cases_matching(words)), today)
        found += [_site(case, pins) for case in narrow(sites).prefetch_related(with_land())]
    if chosen.get("show") != _SITES:
        bmps = statuses.bmps_as_of(today).filter(matching.rows_matching(words, "number", "name"), case__in=cases)
        found += [_bmp(bmp, pins) for bmp in narrow(bmps).select_related("case").prefetch_related(with_land("case__"))]
    return found


def _site(case: Any, pins: dict[str, list[float]]) -> Feature:
    status = statuses.CASES[case.status]
    return _feature("site", case, case, status, tax_keys_of(case), pins, opened_on=case.opened_on)


def _bmp(bmp: Any, pins: dict[str, list[float]]) -> Feature:
    status, tax_keys = statuses.BMPS[bmp.status], bmp.tax_keys or tax_keys_of(bmp.case)
    own = {"bmp_type": bmp.kind_entry.title, "next_inspection_on": bmp.next_inspection_on}
    return _feature("bmp", bmp, bmp.case, status, tax_keys, pins, **own)


def _feature(
    kind: str, record: Any, case: Any, status: statuses.Status, tax_keys: list[str], pins: dict[str, Any], **own: Any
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
