import json
from datetime import date

import pytest

from accounts.refusals import NotAllowed, Refused
from cases.coordinates import Point, read_point
from cases.models import BaseMap, Case
from cases.parsing import Unreadable
from cases.services import maps
from ordinance.review import Kind
from portal.shared.middleware import POLICY
from tests.search.steps import HERE, THERE, TILES, bmp_on, choose_tiles, imported_permit, open_case, pin
from tests.shared.visitor import Visitor


# 8 minutes 42 seconds is 522/3600 = 0.145 of a degree, and 18 minutes 27 seconds is 1107/3600 = 0.3075.
@pytest.mark.parametrize(
    "typed",
    [
        "43.145, -88.3075",
        " (43.1450000,-88.3075000) ",
        "43.145 \u221288.3075",
        "43.145° N, 88.3075° W",
        "n43.145 w88.3075",
        "43°08'42.0\"N 88°18'27.0\"W",
        "43° 8.7\u2032 N 88° 18.45\u2032 W",
    ],
)
def test_coordinates_are_read_as_people_paste_them(typed):
    assert read_point(typed) == Point(43.145, -88.3075)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("43.145", "Enter both"),
        ("43,145 -88,3075", "Enter both"),
        ("nan, nan", "Enter both"),
        ("43.145, 88.3075", "minus sign"),
        ("-88.3075, 43.145", "latitude first"),
        ("93, -88", "between 0 and 90"),
        ("43, -188", "between -180 and 0"),
        ("43°75' N 88°18' W", "under 60"),
    ],
)
def test_a_slip_in_coordinates_is_named(typed, cause):
    with pytest.raises(Unreadable, match=cause):
        read_point(typed)


def test_a_pin_typed_on_the_site_form_reaches_the_case_when_it_is_filed(village):
    draft = village.draft()
    page = Visitor(village.owner).open(draft, "steps/site/")
    refused = page.send(pin="43.1467, 88.3068")
    assert "minus sign" in refused.problems and refused.value("pin") == "43.1467, 88.3068"
    page.save(pin="43.1467 N 88.3068 W")
    assert Visitor(village.owner).open(draft, "steps/site/").value("pin") == "43.146700, -88.306800"
    assert maps.pin_of(draft.case.number) is None
    village.submit(draft)
    assert maps.pin_of(draft.case.number) == HERE
    assert "43.146700, -88.306800" in Visitor(village.owner).open(draft.case)


def test_a_clerk_can_pin_a_site_from_paper(village):
    typed = {"title": "Shed", "tax_keys": "MRTT 0336.011", "owner_name": "Pete Paper", "owner_address": "1 Elm St"}
    Visitor(village.clerk).open("/office/open-case/").save(**typed, pin="43.16, -88.29")
    assert maps.pin_of(Case.objects.get().number) == THERE


def test_a_later_filing_moves_the_pin_only_if_it_gives_a_new_one(village):
    case = village.file(pin=HERE).case
    pin(village, case, THERE)
    village.file(Kind.TECHNICAL_EXEMPTION, case=case)
    assert maps.pin_of(case.number) == THERE
    village.file(Kind.CERTIFICATION, case=case, pin=[43.2, -88.2])
    assert maps.pin_of(case.number) == (43.2, -88.2)


def test_moving_and_removing_a_pin_are_on_the_timeline(village):
    case, inspector = open_case(village, pin=HERE), Visitor(village.inspector)
    moved = inspector.open(case, "pin/").save(pin="43.16, -88.29")
    assert "set to 43.160000, -88.290000" in moved and "It was at 43.146700, -88.306800." in moved
    inspector.open(case, "pin/").save()
    assert "Map pin of the site removed" in inspector.open(case, "pin/").save(pin="")
    assert case.events.filter(kind="pin").count() == 2 and not case.pins.exists()
    with pytest.raises(NotAllowed):
        maps.move_pin(case, HERE, **village.by(village.owner))


def exported(village, query=""):
    page = Visitor(village.inspector).open(f"/office/map.geojson{query}")
    assert page.response["Content-Type"] == "application/geo+json"
    collection = json.loads(page.body)
    assert collection["type"] == "FeatureCollection"
    return {feature["properties"]["name"]: feature for feature in collection["features"]}


def test_geojson_puts_longitude_first_and_keeps_what_has_no_pin(village):
    case = open_case(village, "Ridge", pin=HERE, tax_keys=["0123.010"])
    imported_permit(case)
    pond, _ = bmp_on(case, next_inspection_on=date(2027, 3, 1)), bmp_on(case, name="Swale")
    Visitor(village.inspector).open(pond, "pin/?from=map").save(pin=str(THERE))
    imported_permit(open_case(village, "Unpinned"), "terminated")

    found = exported(village)
    assert found["Ridge"]["geometry"] == {"type": "Point", "coordinates": [-88.3068, 43.1467]}  # RFC 7946, 3.1.1.
    assert found["Pond 1"]["geometry"]["coordinates"] == [-88.29, 43.16]
    assert found["Swale"]["geometry"] == found["Ridge"]["geometry"] and not found["Swale"]["properties"]["own_pin"]
    assert found["Unpinned"]["geometry"] is None
    statuses = {name: each["properties"]["status"] for name, each in found.items()}
    assert statuses == {"Ridge": "active", "Pond 1": "inspection_due", "Swale": "in_service", "Unpinned": "terminated"}
    assert found["Swale"]["properties"]["tax_keys"] == "0123.010"
    assert "Olive" not in json.dumps(found)
    assert set(exported(village, "?show=bmps")) == {"Pond 1", "Swale"}
    assert set(exported(village, "?status=current&show=sites")) == {"Ridge"}
    assert set(exported(village, "?status=inspection_due")) == {"Pond 1"}
    assert set(exported(village, "?q=swale")) == {"Ridge", "Swale"}
    assert Visitor(village.inspector).open("/office/map.geojson?status=nope").status == 409
    assert "3 on the map, and 1 with no pin yet" in Visitor(village.clerk).open("/office/map/")


def test_only_map_pages_allow_the_tile_server_and_only_once_it_is_set(village):
    step = f"{village.draft().get_absolute_url()}steps/site/"
    case = open_case(village, pin=HERE)
    clerk, owner = Visitor(village.clerk), Visitor(village.owner)

    def policy(page):
        return page.response["Content-Security-Policy"]

    assert policy(clerk.open("/office/map/")) == POLICY
    assert b"<iframe" not in owner.open(step).body
    choose_tiles(village, tile_url="https://{s}.Tiles.example:8443/{z}/{x}/{-y}{r}.png?key=a;b")
    allowed = "img-src https://*.tiles.example:8443 'self' data:;"
    assert allowed in policy(clerk.open("/office/map/")) and allowed in policy(owner.open("/map/picker/"))
    assert b"<iframe" in owner.open(step).body
    for page in (owner.open(step), clerk.open(case), clerk.open(case, "pin/"), clerk.open("/office/cases/")):
        assert policy(page) == POLICY and b"leaflet" not in page.body
    Visitor(village.administrator).open("/settings/map/").save(tile_url="")
    assert policy(clerk.open("/office/map/")) == POLICY


def test_the_pin_page_says_why_it_has_no_map(village):
    case, clerk = open_case(village), Visitor(village.clerk)
    assert "no map to tap" in clerk.open(case, "pin/")
    choose_tiles(village)
    assert "no map to tap" not in clerk.open(case, "pin/")


def test_a_tile_source_that_cannot_work_is_refused(village):
    for change, cause in (
        ({"tile_url": "tiles.example/{z}/{x}/{y}"}, "Enter a tile server's address"),
        ({"tile_url": "https://tiles.example;script-src/{z}/{x}/{y}"}, "Enter a tile server's address"),
        ({"tile_url": "https://*/{z}/{x}/{y}"}, "Enter a tile server's address"),
        ({"tile_url": "https://tiles.example/{z}/{x}.png"}, "needs {z}, {x} and {y}"),
        ({"tile_url": "https://tiles.example/{z}/{x}/{y}?key={apikey}"}, "Replace {apikey}"),
        ({"attribution": " "}, "credit"),
        ({"center": None}, "should open"),
    ):
        with pytest.raises(Refused, match=cause):
            choose_tiles(village, **change)
    with pytest.raises(NotAllowed):
        maps.choose_base_map(**TILES, actor=village.clerk)
    assert not BaseMap.objects.exists()
