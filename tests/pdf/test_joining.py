from io import BytesIO

import pytest
from pypdf import PdfReader
from pypdf.generic import NameObject, RectangleObject

from cases.pdf.joining import Joined, Sheet
from cases.pdf.render import letter_html, render_pdf
from tests.pdf.samples import blank, letter, pages, saved


@pytest.mark.parametrize(
    ("rotation", "size", "bottom_left", "top_right"),
    [
        (0, (200, 100), (10, 20), (210, 120)),
        (90, (100, 200), (210, 20), (10, 120)),  # Turned clockwise, the page's bottom right comes to the bottom left.
        (180, (200, 100), (210, 120), (10, 20)),
        (270, (100, 200), (10, 120), (210, 20)),
    ],
)
def test_a_turned_and_cropped_sheet_knows_its_corners(rotation, size, bottom_left, top_right):
    page = blank().pages[0].rotate(rotation)
    page[NameObject("/CropBox")] = RectangleObject((210, 120, 10, 20))

    sheet = Sheet.of(page)

    assert sheet.size == size
    for shown, own in (((0, 0), bottom_left), (size, top_right)):
        assert sheet.as_shown.apply_on(shown) == pytest.approx(own, abs=1e-6)
        assert sheet.upright.apply_on(own) == pytest.approx(shown, abs=1e-6)


def test_someone_elses_page_is_named_and_ends_the_claim_to_pdf_ua():
    ours, mixed = Joined("Ours & <only> ours"), Joined("Mixed")
    for joined in (ours, mixed):
        joined.add(render_pdf(letter_html(letter())))
    [scan] = pages(saved(blank()).read())
    mixed.add_foreign(scan, Sheet.of(scan), "Receipt, page 1")

    ours, mixed = (PdfReader(BytesIO(each.finish())) for each in (ours, mixed))

    assert ours.xmp_metadata.dc_title == {"x-default": "Ours & <only> ours"}
    assert [b"<pdfuaid:part>" in each.root_object["/Metadata"].get_data() for each in (ours, mixed)] == [True, False]
    assert mixed.root_object["/StructTreeRoot"]["/K"]["/K"][-1]["/Alt"] == "Receipt, page 1"
