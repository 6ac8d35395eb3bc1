"""The map, its export, and the pages that place a pin or choose the background."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.clickjacking import xframe_options_sameorigin

from accounts.refusals import Refused
from cases import clock
from cases.access import ADMINISTRATOR, FIELD, STAFF
from cases.coordinates import Point
from cases.law import local_label
from cases.models import BaseMap, Case
from cases.services import maps
from office.standing.reading import Lists
from office.standing.statuses import Status
from permits.models.bmps import Practice
from portal.maps.features import Feature, MapFilters, every_feature, features
from portal.shared.actions import Page, act
from portal.shared.forms import fields
from portal.shared.forms.base import Form
from portal.shared.forms.merging import edits
from portal.shared.forms.pins import Coordinates, with_picker
from portal.shared.lists import statuses
from portal.shared.lists.paging import page_among
from portal.shared.middleware import POLICY
from portal.shared.rules import about, by, signed_in, staff_view, user_of

MOST_ON_MAP = 500


def _with_map(request: HttpRequest, template: str, context: dict[str, Any], policy: str = POLICY) -> HttpResponse:
    """The only pages that may load anything from another site, and then only images from the tile server."""
    base = BaseMap.load()
    settings = {name: getattr(base, name) for name in ("tile_url", "attribution", "attribution_url", "center")}
    response = render(request, template, {**context, "base_map": settings})
    if origin := maps.tile_origin(base.tile_url):
        policy = policy.replace("img-src", f"img-src {origin}")
    response["Content-Security-Policy"] = policy
    return response


def _status_of(feature: Feature) -> Status:
    about_it = feature["properties"]
    return (statuses.CASES if about_it["kind"] == "site" else statuses.BMPS)[about_it["status"]]


@staff_view(STAFF)
def site_map(request: HttpRequest) -> HttpResponse:
    filters = MapFilters(request)
    found, left_off = features(user_of(request), filters, Lists(clock.now()), most=MOST_ON_MAP)
    rows = [{**each["properties"], "status": _status_of(each), "geometry": each["geometry"]} for each in found]
    pinned = [row for row in rows if row["geometry"]]
    counts = Counter((row["kind"], row["status"]) for row in pinned)
    legend = [
        (kind, status, counts[kind, status])
        for kind, table in (("site", statuses.CASES), ("bmp", statuses.BMPS))
        for status in table.values()
        if counts[kind, status]
    ]
    pins = [
        {
            **{name: row[name] for name in ("kind", "number", "name", "place", "path", "status_label")},
            "tone": row["status"].tone,
            "at": row["geometry"]["coordinates"][::-1],
        }
        for row in pinned
    ]
    context = {
        "filters": filters,
        "pins": pins,
        "legend": legend,
        "unpinned": len(rows) - len(pinned),
        "most": MOST_ON_MAP if left_off else 0,
        "paged": page_among(request, sorted(rows, key=lambda row: bool(row["geometry"]))),
        "may_pin": user_of(request).holds(*FIELD.staff),
    }
    return _with_map(request, "maps/map.html", context)


@staff_view(STAFF)
def geojson(request: HttpRequest) -> StreamingHttpResponse:
    filters, today = MapFilters(request), clock.today()
    if not filters.is_valid():
        raise Refused("The map's filters could not be read. Go back and choose them again.")
    collection = _collection(every_feature(user_of(request), filters, Lists(clock.now())))
    disposition = {"Content-Disposition": f'attachment; filename="sites-and-bmps-{today}.geojson"'}
    return StreamingHttpResponse(collection, content_type="application/geo+json", headers=disposition)


def _collection(found: Iterator[Feature]) -> Iterator[str]:
    yield '{"type": "FeatureCollection", "features": ['
    for place, feature in enumerate(found):
        yield f"{',' if place else ''}\n{json.dumps(feature, cls=DjangoJSONEncoder)}"
    yield "]}"


@signed_in
@xframe_options_sameorigin
def picker(request: HttpRequest) -> HttpResponse:
    """Framed by forms, so that they keep the strict policy and load no tile until someone opens the map."""
    policy = POLICY.replace("frame-ancestors 'none'", "frame-ancestors 'self'")
    return _with_map(request, "maps/picker.html", {}, policy)


class PinForm(Form):
    pin = Coordinates(required=False)


def _move_pin(request: HttpRequest, case: Case, title: str, back: str, bmp: str = "") -> HttpResponse:
    form = PinForm(request, case=case, initial={"pin": maps.pin_of(bmp or case.number)})
    form.layout = with_picker(near=maps.pin_of(case.number))
    form.expected.add("pin")
    if request.GET.get("from") == "map":
        back = reverse("map")
    intro = "Empty the box to take the pin away." if form.initial["pin"] else ""
    if not BaseMap.load().tile_url:
        intro = f"There is no map to tap until the office chooses a map background, so type the place. {intro}".strip()
    page = Page(title, "Save the pin", back, intro, "Saved.")
    return act(request, page, form, lambda data: maps.move_pin(case, data["pin"], bmp=bmp, **by(request)))


@edits
@about(Case, maps.MAY_PIN)
def site_pin(request: HttpRequest, case: Case) -> HttpResponse:
    return _move_pin(request, case, "Where is the site?", case.get_absolute_url())


@edits
@about(Practice, maps.MAY_PIN)
def bmp_pin(request: HttpRequest, bmp: Practice) -> HttpResponse:
    return _move_pin(request, bmp.case, f"Where is {bmp}?", bmp.get_absolute_url(), bmp.number)


class BaseMapForm(Form):
    tile_url = fields.Text(
        "Tile address",
        f"Ask the county's GIS office or a map provider for an XYZ address, like {maps.TILE_EXAMPLE}. "
        "Leave it empty for no background.",
        limit=500,
        required=False,
    )
    attribution = fields.Text("Credit", "The words that the provider asks maps to show.", limit=300, required=False)
    attribution_url = fields.WebAddress("Link for the credit", limit=290, required=False)
    center = Coordinates(local_label("Middle of the Village"), "The pin picker opens here.", required=False)


@edits
@staff_view(ADMINISTRATOR)
def base_map(request: HttpRequest) -> HttpResponse:
    base = BaseMap.load()
    form = BaseMapForm(request, initial={**vars(base), "center": base.center and Point(*base.center)})
    form.expected |= {"attribution", "center"}
    intro = (
        "With a background, each browser that opens a map asks that server for pictures, so the provider learns its "
        "internet address and the place in view. Check that the provider's terms allow this use."
    )
    page = Page("Map background", "Save", reverse("settings"), intro, "The map's settings are saved.")
    return act(request, page, form, lambda data: maps.choose_base_map(**data, actor=user_of(request)))
