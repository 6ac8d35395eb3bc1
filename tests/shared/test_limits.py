"""Limits in docs/server/limits.md that no one area's tests cover. Those for spreadsheets are in tests/imports."""

from io import BytesIO

import pytest
from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from cases import files
from enforcement.models import Complaint
from office.accounts import api_tokens
from permits.deed import exhibits
from portal.design.topics import TOPICS
from reviews.design.columns import tables
from tests.enforcement.steps import jpeg
from tests.reviews.support import refused
from tests.shared.visitor import ORIGIN, Page, pdf


def post(page, **more):
    return Page(page.visitor, page.visitor.client.post(page.url, {**page.filled(), **more}, headers=ORIGIN))


def test_a_logo_past_its_size_or_its_pixels_is_refused_with_the_limit(administrator):
    page, vast = administrator.open("/settings/logo/"), BytesIO()
    Image.new("1", (8000, 5001)).save(vast, "PNG")
    assert "40 megapixels" in page.send(logo=SimpleUploadedFile("seal.png", vast.getvalue())).problems
    assert "10 MB" in page.send(logo=SimpleUploadedFile("seal.png", bytes(10 * 1024 * 1024 + 1))).problems


def test_a_seventh_photo_on_a_report_is_refused_and_the_first_six_stay(visitor):
    colors = ("red", "green", "blue", "white", "black", "gray", "brown")
    photos = [SimpleUploadedFile(f"{color}.jpg", jpeg(color)) for color in colors]
    page = post(visitor.open("/report/"), subject="mud", place="Mill Road", photos=photos)
    assert "up to 6 photos" in page.problems and len(page.form.values["kept"]) == 6
    assert page.value("place") == "Mill Road" and not Complaint.objects.exists()


@pytest.mark.parametrize(
    ("more", "limit"),
    [
        ({"documents": ["1"] * 1001}, "1,000 answers"),
        ({"documents_files": [SimpleUploadedFile(f"{n}.txt", b"a") for n in range(101)]}, "100 files"),
    ],
)
def test_a_form_with_too_many_parts_is_told_the_limit(village, owner, more, limit):
    page = post(owner.open(village.file().case, "message/"), **more)
    assert page.status == 400 and limit in page


def test_the_design_checks_fullest_page_fits_in_one_form():
    for topic in TOPICS.values():
        shown = [tables()[name] for name in topic.tables]
        cells = sum((table.most or 1) * len(table.columns) for table in shown)
        assert cells + 20 < settings.DATA_UPLOAD_MAX_NUMBER_FIELDS


def test_an_agreements_exhibit_may_have_thirty_pages(village):
    def exhibit(pages):
        return [files.store(ContentFile(pdf(pages=pages).read()), name="plat.pdf", by=None, now=village.now)]

    exhibits.require_printable(exhibit(30), field="maps")
    with refused("has 31 pages"):
        exhibits.require_printable(exhibit(31), field="maps")


def test_a_person_may_have_twenty_api_tokens(village):
    for number in range(20):
        api_tokens.make(str(number), **village.by(village.clerk))
    with refused("You have 20 tokens"):
        api_tokens.make("One more", **village.by(village.clerk))
