"""Names in other scripts, on a computer that has no fonts of its own."""

from io import BytesIO

import pytest
from django.template.loader import render_to_string

from cases.pdf import extra_fonts, render
from cases.pdf.render import letter_html, render_pdf
from cases.pdf.stamp import stamp
from tests.pdf.samples import NAMES, blank, letter, pages, saved, words

pytestmark = pytest.mark.filterwarnings("ignore:No fonts configured")


@pytest.fixture
def boxes(tmp_path, monkeypatch, caplog):
    """Gives WeasyPrint's complaints about letters that no font has."""
    (empty := tmp_path / "fonts.conf").write_text("<fontconfig/>", encoding="utf-8")
    monkeypatch.setenv("FONTCONFIG_FILE", str(empty))
    monkeypatch.setattr(render, "_styles", render._styles.__wrapped__)
    return lambda: [each.getMessage() for each in caplog.records if ".notdef" in each.getMessage()]


def test_every_name_prints_in_a_letter_and_a_letter_that_no_font_has_is_noticed(boxes):
    html = letter_html(letter(addressee=["王秀英"], blocks=[{"type": "text", "text": ", ".join([*NAMES, "𓀀"])}]))

    [page] = pages(render_pdf(html))

    assert set(extra_fonts.fonts_for(html)) == set(extra_fonts.FONTS)
    assert len(boxes()) == 1 and "13000" in boxes()[0]
    assert "王秀英" in words(page) and "김민준" in words(page)
    embedded = {font["/BaseFont"] for font in page["/Resources"]["/Font"].values()}
    assert len({name for name in embedded if "Letter-Serif" not in name}) == len(extra_fonts.FONTS)


def test_a_name_prints_in_the_agreement_which_has_its_own_styles(boxes):
    render_pdf(f"<style>{render_to_string('bmps/deed/deed.css')}</style><p>王秀英, प्रिया शर्मा")

    assert not boxes()


def test_a_name_prints_on_a_stamp(boxes):
    stamp(saved(blank()), stamped := BytesIO(), ["APPROVED", "Łódź 王秀英 कमल"])

    assert "Łódź王秀英कमल" in words(pages(stamped.getvalue())[0]).replace(" ", "")
    assert not boxes()


def test_an_ordinary_letter_loads_none_of_these_fonts():
    assert extra_fonts.fonts_for(letter_html(letter(addressee=["José Müller", "“The Oaks” § 4"]))) == ()
