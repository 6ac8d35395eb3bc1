from io import BytesIO

import pytest
from pypdf import PdfReader

from cases.pdf.batch import cover_sheet, merge
from cases.pdf.render import letter_html, render_pdf
from tests.pdf.samples import OFFICE, blank, every_block, letter, pages, runs, saved, words

# Each PDF is told from the others by the width of its pages.
ONE, TWO, THREE = (saved(blank(count, width=600 + count)).getvalue() for count in (1, 2, 3))


def test_one_sided_printing_keeps_the_order_and_adds_nothing():
    merged = pages(merge([[ONE, THREE], [TWO], [ONE]], both_sides=False))

    assert [page.mediabox.width for page in merged] == [601, 603, 603, 603, 602, 602, 601]


def test_two_sided_printing_starts_each_pdf_on_a_fresh_sheet():
    merged = pages(merge([[ONE, THREE], [TWO], [ONE]], both_sides=True))

    assert [page.mediabox.width for page in merged] == [601, 601, 603, 603, 603, 603, 602, 602, 601, 601]


def test_an_empty_tray_is_refused():
    with pytest.raises(ValueError, match="nothing to print"):
        merge([], both_sides=False)


def test_a_cover_sheet_puts_the_copys_recipient_in_the_window():
    recipient = ["Storm Water Program", "1 Example Street", "Oakmere, WI 53001"]
    cover = cover_sheet(office=OFFICE, recipient=recipient, title="Termination letter", case_number="SW-7", demo=False)

    [page] = pages(merge([[cover]], both_sides=False))

    assert [run.text for run in runs(page) if run.left < 5.375 and 2.04 < run.top < 3.8] == recipient
    assert "Enclosure Termination letter" in words(page)
    assert "Sincerely" not in words(page)


def test_the_run_keeps_each_letters_tags_and_each_page_finds_its_own():
    first, second = (render_pdf(letter_html(letter(title=title, blocks=every_block("Mend it.")))) for title in "AB")

    merged = PdfReader(BytesIO(merge([[first], [second]], both_sides=True)))

    tree = merged.root_object["/StructTreeRoot"]
    assert [part.get_object()["/S"] for part in tree["/K"]["/K"]] == ["/Part", "/Part"]
    marked = dict(zip(*(tree["/ParentTree"]["/Nums"][start::2] for start in (0, 1)), strict=True))
    for page in merged.pages:
        elements = marked[page["/StructParents"]]
        assert bool(elements) == bool(words(page))
        assert all(each.get_object().raw_get("/Pg") == page.indirect_reference for each in elements)
