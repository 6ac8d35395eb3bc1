import time
from io import BytesIO

import numpy
import pytest
from PIL import Image

from tests.browser.conftest import PATIENCE_MS, launch
from tests.browser.pages import follow


@pytest.fixture
def chromium(playwright):
    with launch(playwright, whole=True) as browser:
        yield browser


def shows_a_sheet(part):
    """The viewer is closed to scripts, so look for the red banner that every made-up drawing carries."""
    give_up = time.monotonic() + PATIENCE_MS / 1000
    while time.monotonic() < give_up:
        red, green, _ = numpy.asarray(Image.open(BytesIO(part.screenshot())).convert("RGB"), dtype=int).T
        if (red - green > 100).sum() > 100:
            return True
    return False


def test_a_plan_shows_beside_the_comments_and_by_itself(village, visit):
    page = visit(village.reviewer, village.file().get_absolute_url())
    if not page.evaluate("navigator.pdfViewerEnabled"):
        pytest.skip("This Chromium has no PDF viewer.")
    follow(page, "Plans and comments")
    assert shows_a_sheet(page.get_by_title("The selected document"))
    page.goto(page.get_by_role("link", name="sketch.pdf").get_attribute("href"))
    assert shows_a_sheet(page)
