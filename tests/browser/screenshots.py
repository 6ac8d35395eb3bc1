"""Remakes the manual's pictures from a fresh demo: `.venv/bin/pytest tests/browser/screenshots.py`.

Its name keeps it out of an ordinary run.
"""

import re
from io import BytesIO
from pathlib import Path

from PIL import Image

from tests.browser.pages import follow, press
from tests.browser.steps import choose, fill_in
from tests.browser.test_served import serve  # noqa: F401

FOLDER = Path(__file__).parents[2] / "docs/images"
PHONE, DESKTOP = {"width": 360, "height": 900}, {"width": 1100, "height": 1100}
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


def test_remake_the_pictures(serve, open_browser):  # noqa: F811
    link = serve("--demo")

    def signed_in(role, viewport):
        page = open_browser(link, viewport=viewport)
        page.goto(link)
        press(page, f"Sign in as the {role}")
        return page

    applicant(signed_in("applicant", PHONE))
    reviewer(signed_in("reviewer", DESKTOP))
    clerk(signed_in("clerk", DESKTOP))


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
    follow(page, "Checklist")
    save("checklist", shot(page, 820))


def clerk(page):
    follow(page, "Paper filing")
    save("paper-filing", shot(page, 620))
    follow(page, re.compile("^To print"))
    save("to-print", shot(page, 900))
