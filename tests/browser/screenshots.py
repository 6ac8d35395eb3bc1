"""Remakes the manual's pictures from a fresh demo: `.venv/bin/pytest tests/browser/screenshots.py`.

Its name keeps it out of an ordinary run.
"""

import re
import shutil
from io import BytesIO
from pathlib import Path

from PIL import Image

from tests import made_once
from tests.browser.pages import follow, press
from tests.browser.steps import choose, fill_in
from tests.browser.test_served import serve  # noqa: F401

FOLDER = Path(__file__).parents[2] / "docs/images"
PHONE, DESKTOP = {"width": 360, "height": 900}, {"width": 1100, "height": 1100}
BONDED = "Ridge Road Animal Hospital"
GAP, FRAME = 12, "#d5dbe2"


def shot(page, height):
    """The top of the page, less the demo's yellow bar."""
    page.evaluate("document.fonts.ready")
    bar = page.get_by_role("region", name="Demo").bounding_box()
    clip = {"x": 0, "y": bar["height"], "width": bar["width"], "height": height}
    return Image.open(BytesIO(page.screenshot(clip=clip, full_page=True)))


def save(name, *shots):
    """Side by side, in few enough colors to keep the file small."""
    whole = Image.new("RGB", (sum(each.width + GAP for each in shots) + GAP, shots[0].height + 2 * GAP), FRAME)
    for place, each in enumerate(shots):
        whole.paste(each, (GAP + place * (each.width + GAP), GAP))
    whole.quantize(256, Image.Quantize.FASTOCTREE).save(FOLDER / f"{name}.png", optimize=True)


def test_remake_the_pictures(serve, open_browser, tmp_path, tmp_path_factory):  # noqa: F811
    shutil.copytree(made_once.demo(tmp_path_factory), tmp_path / "data")
    link = serve("--demo")

    def signed_in(role, viewport):
        page = open_browser(link, viewport=viewport)
        page.goto(link)
        press(page, f"Sign in as the {role}")
        return page

    applicant(signed_in("applicant", PHONE))
    reviewer(signed_in("reviewer", DESKTOP))
    clerk(signed_in("clerk", DESKTOP))
    administrator(signed_in("administrator", DESKTOP))


def applicant(page):
    cases = shot(page, 680)
    follow(page, re.compile("^Answer the request"))
    save("following", cases, shot(page, 680))

    follow(page, "Do I need a permit?")
    fill_in(page, {"What is the project?": "Pole barn"})
    choose(page, "No, or only part")
    press(page, "Continue")
    fill_in(page, {"How much ground": "40 x 80"})
    question = shot(page, 680)
    press(page, "Continue")
    answer = shot(page, 680)
    follow(page, "My cases")
    follow(page, re.compile("^Continue ?: Brandt pool house"))
    follow(page, "Your erosion plan")
    choose(page, "Silt fence")
    save("applying", question, answer, shot(page, 680))


def reviewer(page):
    save("today", shot(page, 620))
    follow(page, "Review: Northgate Self Storage")
    save("review", shot(page, 800))


def clerk(page):
    follow(page, "Paper filing")
    save("paper-filing", shot(page, 620))
    follow(page, re.compile("^To print"))
    save("to-print", shot(page, 900))
    for link, name in (("Cases", "cases"), ("Sites", "sites"), ("Ponds", "ponds"), ("Enforcement", "enforcement")):
        follow(page, link)
        save(name, shot(page, 640))
    follow(page, "Reports")
    follow(page, "Figures for the MS4 annual report")
    save("reports", shot(page, 640))

    follow(page, "Cases")
    page.get_by_role("searchbox", name="Search", exact=True).first.fill(BONDED)
    page.keyboard.press("Enter")
    page.wait_for_url("**q=*")
    follow(page, re.compile(f"^{BONDED}"))
    for tab in ("Fees", "Assurance", "Permit"):
        page.locator(".case-tabs").get_by_role("link", name=tab, exact=True).click()
        page.wait_for_load_state()
        save(tab.lower(), shot(page, 720))
    follow(page, "Overview")
    follow(page, "Correct a record")
    save("corrections", shot(page, 560))


def administrator(page):
    follow(page, "Settings")
    save("settings", shot(page, 640))
    follow(page, re.compile("^Backup"))
    save("backups", shot(page, 500))  # Further down is a path on this computer.
