import re
import sys
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest
from django.template.loader import render_to_string
from pypdf import PdfReader

from cases.pdf.render import PdfUnavailable, letter_html, render_pdf
from tests.pdf.samples import ADDRESSEE, LONG_URL, OFFICE, TAX_KEYS, every_block, letter, pages, runs, words

LONG_NAME = "The Heron Ridge Homeowners Association of Alder Prairie, Incorporated, and its successors"


def printed(**changes):
    return pages(render_pdf(letter_html(letter(**changes))))


def text_boxes(monkeypatch, **changes):
    """Each piece of laid-out text with its right edge in inches, which the PDF itself does not record."""
    found = []

    def collect(document, pdf):
        for page in document.pages:
            boxes = [box for box in page._page_box.descendants(placeholders=True) if hasattr(box, "text")]
            found.extend((box.text, (box.position_x + box.width) / 96) for box in boxes)

    monkeypatch.setattr("cases.pdf.render._print_at_actual_size", collect)
    printed(**changes)
    return found


@pytest.mark.parametrize(
    "addressee",
    [ADDRESSEE, ADDRESSEE[2:], [LONG_NAME] * 3 + ADDRESSEE[3:], [LONG_NAME.upper()] * 2 + ADDRESSEE[2:], ["W" * 120]],
)
def test_the_envelope_window_shows_the_whole_address_and_nothing_else(addressee):
    office = OFFICE | {"name": "Village of Alder Prairie and Town of Oakmere Joint Stormwater Management District"}
    page = printed(addressee=addressee, office=office, demo=True)[0]

    # All that can show as the folded sheet slides about in a #10 envelope.
    showing = [run for run in runs(page) if run.left < 5.375 and 2.04 < run.top < 3.8]

    assert "".join(run.text for run in showing).replace(" ", "") == "".join(addressee).replace(" ", "")
    assert all(run.left >= 0.875 and 2.2 < run.top < 3.12 for run in showing)


def test_an_address_too_long_for_any_type_size_keeps_its_city_and_zip_code():
    page = printed(addressee=[LONG_NAME * 4] * 4 + ["Oakmere, WI 53001"])[0]

    address = [run for run in runs(page) if run.left < 5.375 and 2.04 < run.top < 3.8]

    assert address[0].text.startswith("The Heron Ridge")
    assert address[0].top > 2.2
    assert address[-1].text == "Oakmere, WI 53001"


def test_a_long_address_line_wraps_before_the_windows_right_edge(monkeypatch):
    edges = [right for text, right in text_boxes(monkeypatch, addressee=["Zz " * 60]) if "Zz" in text]

    assert 4 < max(edges) <= 4.375


def test_a_long_url_and_markup_print_as_typed_in_every_kind_of_block():
    text = "".join(words(page) for page in printed(blocks=every_block(f"{LONG_URL} <b>&")))

    assert len(LONG_URL) == 180
    assert text.replace(" ", "").count(f"{LONG_URL}<b>&") == 7


def test_a_long_url_stays_inside_the_margins(monkeypatch):
    boxes = text_boxes(
        monkeypatch, title=LONG_URL, regarding=[[LONG_URL, LONG_URL]], copies=[LONG_URL], blocks=every_block(LONG_URL)
    )

    assert 7.4 < max(right for _, right in boxes) <= 7.51


def test_no_tax_key_is_split_over_two_lines():
    text = printed(regarding=[["Tax keys", "Parcels numbered " + ", ".join(TAX_KEYS)]])[0].extract_text()

    assert [key for key in TAX_KEYS if key not in text] == []


def test_every_page_has_the_case_its_number_the_demo_notice_and_the_table_header():
    table = {"type": "table", "columns": ["Charge", "Amount"], "rows": [["Inspection", "$75.00"]] * 60}
    sheets = printed(blocks=[table], demo=True, case_number='SW-1"; } \\')

    assert len(sheets) == 3
    for number, page in enumerate(sheets, start=1):
        assert (page.mediabox.width, page.mediabox.height) == (612, 792)
        assert f'Case SW-1"; }} \\ Page {number} of 3' in words(page)
        assert words(page).count("Made-up example") == 1
        assert "Charge Amount" in words(page)


def test_a_real_letter_does_not_call_itself_made_up():
    assert "Made-up" not in words(printed()[0])


def test_dollar_amounts_and_their_heading_line_up_on_the_right(monkeypatch):
    table = {"type": "table", "columns": ["Charge", "Amount"], "rows": [["Fee", "$12,500.00"], ["Refund", "-$5.00"]]}

    right = dict(text_boxes(monkeypatch, blocks=[table]))

    assert right["$12,500.00"] == pytest.approx(right["-$5.00"]) == pytest.approx(right["Amount"])


def test_a_form_has_no_address_gap_salutation_or_closing():
    page = printed(addressee=[], title="Checklist")[0]

    assert next(run.top for run in runs(page) if run.text == "Checklist") < 2.7
    assert not re.search("Dear|Sincerely", words(page))


def test_accented_names_print_in_the_vendored_font():
    page = printed()[0]

    assert "Łukasz Peña c/o Linh Nguyễn" in words(page)
    assert all("Letter-Serif" in font["/BaseFont"] for font in page["/Resources"]["/Font"].values())


def test_a_letter_is_tagged_and_titled():
    reader = PdfReader(BytesIO(render_pdf(letter_html(letter()))))

    assert "/StructTreeRoot" in reader.root_object
    assert reader.root_object["/Lang"] == "en-US"
    assert b"pdfuaid" in reader.root_object["/Metadata"].get_data()
    assert reader.metadata.title == "Request for more information, SW-2027-0042"


def test_rendering_loads_no_file_that_the_html_names(tmp_path):
    (tmp_path / "private.css").write_text("p::after { content: 'private' }")
    url = (tmp_path / "private.css").as_uri()

    pdf = render_pdf(f'<html lang="en"><link rel="stylesheet" href="{url}"><link rel="attachment" href="{url}"><p>Hi')

    assert "private" not in words(pages(pdf)[0])
    assert not PdfReader(BytesIO(pdf)).attachments


def test_letters_rendered_at_once_keep_their_own_case_numbers():
    numbers = [f"SW-2027-000{digit}" for digit in range(4)]

    with ThreadPoolExecutor(4) as pool:
        texts = list(pool.map(lambda number: words(printed(case_number=number)[0]), numbers))

    assert [re.findall(r"SW-\d+-\d+", text) for text in texts] == [[number, number] for number in numbers]


def test_without_pango_the_message_says_what_to_install(monkeypatch, tmp_path):
    (tmp_path / "weasyprint.py").write_text("raise OSError('cannot load library libpango-1.0-0')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "weasyprint", raising=False)

    with pytest.raises(PdfUnavailable, match="apt install libpango"):
        render_pdf("<p>Hi")


def test_the_preview_can_sit_inside_a_page():
    context = {"letter": letter(blocks=every_block("Text")), "embedded": True}

    html = render_to_string("letters/_sheet.html", context)

    assert re.findall(r"<(h\d)", html) == ["h2", "h3"]
    assert not re.search(r"\s(id|style)=|<style", html)
