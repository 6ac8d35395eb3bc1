from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from cases.coordinates import read_point
from tests.browser.pages import check_accessible, follow, press, see
from tests.search.steps import HERE, THERE, bmp_on, choose_tiles, imported_permit, open_case, pin


def serve_tiles(page):
    """Answers for the made-up tile server inside the browser. Returns the requests that it gets."""
    asked, tile = [], BytesIO()
    Image.new("RGB", (256, 256), "#cde0c5").save(tile, "PNG")

    def answer(route):
        asked.append(route.request)
        route.fulfill(body=tile.getvalue(), content_type="image/png")

    page.context.route("https://tiles.example/**", answer)
    return asked


def test_a_clerk_finds_a_parcel_and_its_site_on_a_map_with_no_background(village, visit):
    case = open_case(village, "<b>Ridge</b>", tax_keys=["MRTT 0336.011"], pin=HERE)
    imported_permit(case)
    pin(village, case, THERE, bmp=bmp_on(case).number)
    clerk = visit(village.clerk)
    hosts = set()
    clerk.on("request", lambda request: hosts.add(request.url.split("/")[2]))
    clerk.get_by_role("searchbox").fill("outlot")
    press(clerk, "Search")
    see(clerk, "BMP at: Outlot 1")
    check_accessible(clerk)
    clerk.get_by_role("searchbox", name="Search", exact=True).fill("mrtt0336011")
    press(clerk, "Search")
    see(clerk, "1 case")
    check_accessible(clerk)
    follow(clerk, "MRTT 0336.011")
    see(clerk, "Case opened by the office")

    follow(clerk, "Map")
    expect(clerk.get_by_role("button", name="Pond 1: In service")).to_be_visible()
    clerk.get_by_role("button", name="<b>Ridge</b>: In force").press("Enter")
    link = clerk.locator(".leaflet-popup").get_by_role("link", name="<b>Ridge</b>")
    expect(clerk.locator(".leaflet-popup")).to_have_css("opacity", "1")
    check_accessible(clerk)
    link.click()
    see(clerk, f"Case {case.number}")
    assert len(hosts) == 1


def test_a_homeowner_taps_the_site_on_a_phone(village, visit):
    choose_tiles(village, attribution="<i>Sample</i> County")
    draft = village.draft()
    owner = visit(village.owner, "/my-cases/", phone=True)
    tiles = serve_tiles(owner)
    owner.goto(f"{draft.get_absolute_url()}steps/site/")
    check_accessible(owner)
    assert tiles == []

    owner.get_by_text("Mark the site on the map").click()
    owner.locator("iframe").scroll_into_view_if_needed()
    picker, box = owner.frame_locator("iframe"), owner.get_by_label("Latitude and longitude")
    expect(picker.locator(".leaflet-tile-loaded").first).to_be_visible()
    expect(picker.locator(".leaflet-control-attribution")).to_have_text("<i>Sample</i> County")
    assert tiles[0].headers["referer"].count("/") == 3  # The site, and no page.
    picker.get_by_role("button", name="Pin the middle").click()
    assert read_point(box.input_value()) == pytest.approx(HERE, abs=0.001)
    picker.locator("#map").tap(position={"x": 220, "y": 60})
    tapped = read_point(box.input_value())
    assert tapped.latitude > HERE.latitude + 0.001 and tapped.longitude > HERE.longitude + 0.001

    press(owner, "Save and continue")
    see(owner, str(tapped))
