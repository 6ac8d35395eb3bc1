"""Today is right at once, with no sweep, and drops nothing."""

from datetime import date

from portal.staff import queue
from tests.construction import steps as site_steps
from tests.enforcement.steps import complain
from tests.portal.visitor import Visitor
from tests.reviews.support import bring_in


def test_a_long_section_counts_what_it_leaves_out_and_links_to_all(village, clerk):
    for number in range(1, 13):
        complain(village, place=f"Lot {number}.")
    page = clerk.open("/")
    assert "Enforcement (12)" in page and "Lot 6." in page and "Lot 7." not in page
    assert "6 more. Show all 12" in page and b'href="?all=enforcement#enforcement"' in page.body
    everything = clerk.open("/?all=enforcement")
    assert "Lot 12." in everything and "Show all" not in everything


def test_no_review_that_is_about_to_lapse_is_left_out(village, clerk, monkeypatch):
    monkeypatch.setattr(queue, "REVIEWS_SHOWN", 1)
    for title in ("First barn", "Second barn", "Third barn"):
        village.file_on_paper(title=title)
    page = clerk.open("/")
    assert "Review queue (3)" in page and "Third barn" not in page and "2 more. Show all 3" in page
    village.go_to(date(2027, 3, 11))  # Two working days are left.
    assert "Third barn" in clerk.open("/")


def test_urgent_rows_that_are_left_out_are_counted_as_such(village, clerk, monkeypatch):
    monkeypatch.setattr(queue, "ROWS_SHOWN", 1)
    for _ in range(3):
        site_steps.start(village, site_steps.permitted(village))
    village.go_to(date(2027, 3, 11))  # The first weekly inspection was due on March 10.
    assert "2 more, 2 of them urgent. Show all 3" in clerk.open("/")


def test_a_permit_that_has_expired_is_in_hand_before_any_sweep(village, clerk):
    village.approve_permit(village.file(), expires_on=date(2027, 6, 30))
    village.go_to(date(2027, 6, 30))
    assert "Permits about to expire" in clerk.open("/") and "Permits in hand" not in clerk.open("/")
    village.go_to(date(2027, 7, 1))
    assert "It expired after June 30, 2027" in clerk.open("/")


def test_a_change_of_role_or_of_case_shows_on_the_next_view(village):
    case, page = village.file_on_paper().case, Visitor(village.inspector)
    assert "Letters to print" not in page.open("/")
    village.inspector.is_clerk = True
    village.inspector.save()
    assert "Letters to print" in page.open("/") and case.number in page.open("/")
    online = village.file().case
    assert online.number in page.open("/")
    bring_in(village, online, village.inspector)
    assert online.number not in page.open("/")
