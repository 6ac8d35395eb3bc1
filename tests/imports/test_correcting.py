"""What a spreadsheet said of a permit can be corrected."""

from datetime import date

from cases.models import Letter
from office.reports.figures import Period
from permits.models import Permit
from tests.corrections.support import correct, correction_page
from tests.imports.steps import CASH, PERMIT, bring_in
from tests.permits.steps import settle_conditions, terminate
from tests.reports.test_reports import values
from tests.village import fresh

SLUG, SITES = "imported-permit", "large-sites small-sites"


def imported(village, **cells):
    bring_in(village, "permits", {**PERMIT, "Acres": "0.85", **cells})
    return Permit.objects.get()


def test_a_corrected_area_and_closing_date_reach_the_report_and_the_old_ones_stay_on_the_timeline(village):
    permit = imported(village, Closed="5/5/25")
    correct(village.clerk, SLUG, permit.old, disturbed_sq_ft="8.5", disturbed_sq_ft_unit="acres", ended_on="5/5/2026")
    assert values(village, "ms4", f"{SITES} terminated", Period.year(2026)) == [1, 0, 1]
    detail = permit.case.events.get(kind="corrected").detail
    assert "was May 5, 2025, now May 5, 2026" in detail and "8.5 acres" in detail and not Letter.objects.exists()


def test_a_permit_that_came_in_open_can_be_given_its_closing_date_and_the_other_way_round(village):
    permit = imported(village)
    correct(village.clerk, SLUG, permit.old, ended_on="5/5/2025")
    assert (fresh(permit).state, fresh(permit).ended_on) == ("terminated", date(2025, 5, 5))
    correct(village.clerk, SLUG, permit.old, closed=False)
    assert (fresh(permit).state, fresh(permit).ended_on) == ("active", None)


def test_a_correction_is_no_way_around_close_out(village):
    permit = imported(village)
    village.go_to(date(2027, 6, 1))
    page = correction_page(village.clerk, SLUG, permit.old)
    assert "cannot be before March 4, 2024" in page.send(reason="Typo.", ended_on="1/1/2024").problems
    assert "closed out from its own page" in page.send(reason="Typo.", ended_on="5/5/2027").problems
    bring_in(village, "assurances", CASH)
    assert "holds $12,500.00" in page.send(reason="Typo.", ended_on="5/5/2025").problems


def test_a_permit_that_was_closed_out_here_keeps_that_date(village):
    permit = imported(village)
    settle_conditions(village, permit)
    terminate(village, permit)
    assert "ended_on" not in correction_page(village.clerk, SLUG, permit.old).form.values
    correct(village.clerk, SLUG, permit.old, disturbed_sq_ft="2")
    assert (fresh(permit).state, fresh(permit).ended_on) == ("terminated", date(2027, 3, 1))
