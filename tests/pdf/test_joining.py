from io import BytesIO

import pikepdf
import pytest
from pypdf import PdfReader

from cases.pdf.joining import Joined
from cases.pdf.render import letter_html, render_pdf
from cases.pdf.sheets import Frame
from tests.pdf.samples import blank, letter, saved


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
    with pikepdf.open(saved(blank())) as pdf:
        pdf.pages[0].Rotate, pdf.pages[0].CropBox = rotation, [210, 120, 10, 20]
        frame = Frame.of(pdf.pages[0])

    assert frame.size == size
    for shown, own in (((0, 0), bottom_left), (size, top_right)):
        assert frame.as_shown.transform(shown) == pytest.approx(own, abs=1e-6)


def test_someone_elses_page_is_named_and_ends_the_claim_to_pdf_ua():
    with Joined("Ours & <only> ours") as ours, Joined("Mixed") as mixed:
        for joined in (ours, mixed):
            joined.add(render_pdf(letter_html(letter())))
        mixed.add_foreign(mixed.take_in(saved(blank())), "Receipt")

        ours, mixed = (PdfReader(BytesIO(each.finish())) for each in (ours, mixed))

    assert ours.xmp_metadata.dc_title == {"x-default": "Ours & <only> ours"}
    assert [b"pdfuaid:part" in each.root_object["/Metadata"].get_data() for each in (ours, mixed)] == [True, False]
    assert mixed.root_object["/StructTreeRoot"]["/K"]["/K"][-1]["/Alt"] == "Receipt, page 1"
