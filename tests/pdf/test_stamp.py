from io import BytesIO

import pytest
from pypdf import PdfWriter, Transformation

from cases.pdf.opening import Unreadable
from cases.pdf.render import letter_html, render_pdf
from cases.pdf.stamp import WIDTH, stamp
from tests.pdf.samples import blank, letter, pages, saved, words

LINES = ["APPROVED", "Village of Peña (Public Works)", "SW-2027-0042", "March 1, 2027"]


def stamped(source):
    target = BytesIO()
    stamp(source, target, LINES)
    return pages(target.getvalue())


def test_every_page_keeps_its_text_and_gains_the_stamp():
    source = render_pdf(letter_html(letter(blocks=[{"type": "text", "text": "Paragraph.\n\n" * 30}])))

    first, second = stamped(BytesIO(source))

    assert "Page 1 of 2" in words(first)
    assert words(first).count(" ".join(LINES)) == words(second).count(" ".join(LINES)) == 1


@pytest.mark.parametrize("size", [(612, 792), (1224, 792), (2592, 1728)])
@pytest.mark.parametrize("rotation", [0, 90, 180, 270, -90])
def test_the_stamp_is_upright_at_the_top_right_of_the_sheet_as_seen(size, rotation):
    writer = blank(1, *size)
    writer.pages[0].rotate(rotation)
    [page] = stamped(saved(writer))

    [matrix] = [operands for operands, operator in page.get_contents().operations if operator == b"cm"]
    seen = Transformation(tuple(map(float, matrix))).rotate(-rotation)
    (left, bottom), (right, level) = seen.apply_on((0, 0)), seen.apply_on((WIDTH, 0))
    xs, ys = zip(*(Transformation().rotate(-rotation).apply_on(corner) for corner in [(0, 0), size]), strict=True)

    assert level == pytest.approx(bottom, abs=0.1)
    assert sum(xs) / 2 < left < right < max(xs)
    assert sum(ys) / 2 < bottom < max(ys)
    assert 0.2 < (right - left) / min(size) < 0.3


def locked(password):
    writer = blank()
    writer.encrypt(user_password=password, owner_password="engineer", algorithm="RC4-128")
    return saved(writer)


def test_a_plan_with_only_an_owner_password_can_be_stamped():
    assert "APPROVED" in words(stamped(locked(""))[0])


@pytest.mark.parametrize(
    ("source", "reason"),
    [(locked("secret"), "password"), (BytesIO(b"%PDF-1.7 nonsense"), "damaged"), (saved(PdfWriter()), "no pages")],
)
def test_a_locked_or_damaged_file_is_refused_and_nothing_is_written(source, reason):
    target = BytesIO()

    with pytest.raises(Unreadable, match=reason):
        stamp(source, target, LINES)

    assert target.getvalue() == b""
