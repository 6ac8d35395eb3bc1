import pytest

from cases.pdf.batch import cover_sheet, merge
from tests.pdf.samples import OFFICE, blank, pages, runs, saved, words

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
