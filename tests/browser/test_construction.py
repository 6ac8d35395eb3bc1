"""A site's inspector, on a phone."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.pages import check_accessible, follow, press, see
from tests.construction.steps import at, go, inspect, rain, site, working
from tests.pdf.test_pictures import sideways


@pytest.fixture
def permit(village):
    permit = working(village)
    rain(village, "0.8")
    go(village, 3, 15)
    return permit


def fill_in(page, kind="JPEG"):
    page.get_by_label("Qualification").select_option("certified")
    page.get_by_label("Stage of the work").fill("Rough grading")
    page.get_by_role("group", name="Silt fence").get_by_label("Needs repair").check()
    page.get_by_label("What and where: Silt fence").fill("Down at the corner")
    press(page, "Mark the rest as not in use")
    page.get_by_label("Photos").set_input_files({"name": "fence", "mimeType": "image/jpeg", "buffer": sideways(kind)})
    expect(page.get_by_role("button", name="Remove fence")).to_be_visible()


def test_a_rain_inspection_is_logged_with_a_photo(village, permit, visit):
    page = visit(village.site_inspector, permit.case.get_absolute_url(), phone=True)
    see(page, "After 0.80 inches of rain, an inspection is due by March 4, 2027 at 10:00 a.m.")
    follow(page, "Construction")
    check_accessible(page)
    follow(page, "Log an inspection")
    expect(page.get_by_label("After rain")).to_be_checked()
    fill_in(page, "HEIF")
    page.get_by_label("Inspector's name").fill("Gus Grader")
    press(page, "Log it")
    see(page, "someone else must inspect")
    check_accessible(page)

    page.get_by_label("Inspector's name").fill("Sue Siteinspector")
    press(page, "Log it")

    see(page, "Rain inspection, March 3, 2027")
    see(page, "Due March 4, 2027 at 3:00 p.m.")
    thumbnail = page.get_by_alt_text("Photo fence")
    thumbnail.scroll_into_view_if_needed()
    expect(thumbnail).to_have_js_property("naturalHeight", 320)
    assert not any(each.rain for each in site(village, permit).due)


def test_an_inspector_excuses_a_miss_and_corrects_the_start(village, permit, visit):
    go(village, 12)
    inspect(village, permit, inspected_at=at(8))
    page = visit(village.inspector, f"/cases/{permit.case.number}/construction/", phone=True)
    see(page, "Entered 4 days late")
    follow(page, "Excuse missed inspections")
    page.get_by_label("after 0.80 inches of rain").check()
    page.get_by_label("Reason").fill("The storm passed north of the site.")
    check_accessible(page)
    press(page, "Excuse them")

    follow(page, re.compile("^Correct this ?: Start of work"))
    page.get_by_label("Date work starts").fill("3/4/2027")
    page.get_by_label("Why?").fill("The crew came a day later.")
    press(page, "See what it changes")
    see(page, "was March 3, 2027, now March 4, 2027")
    press(page, "Make the correction")
    see(page, "Work began March 4, 2027")
