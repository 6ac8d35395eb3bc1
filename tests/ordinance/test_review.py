from datetime import date

import pytest

from ordinance.review import Kind, earliest_plat_meeting, is_between_clauses
from ordinance.working_days import WorkingCalendar
from reviews.kinds import KINDS
from tests.ordinance.projects import ACRE, LAW, ON_THE_CLOCK, project


def length(kind: Kind, disturbed_sq_ft: float) -> tuple[int, str]:
    figure = KINDS[kind].review_length(project(disturbed_sq_ft=disturbed_sq_ft))
    return int(figure), figure.section


def test_a_permit_under_one_acre_has_ten_working_days():
    assert length(Kind.PERMIT, 43_559.99) == (10, "195-7F(2)")


@pytest.mark.parametrize("area", [ACRE, ACRE + 1])
def test_a_permit_of_one_acre_or_more_has_twenty_working_days(area):
    assert length(Kind.PERMIT, area) == (20, "195-7F(3)")


@pytest.mark.parametrize("area", [3_000, 10 * ACRE])
@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        (Kind.PRELIMINARY_LETTER, (10, "195-7F(1)")),
        (Kind.CERTIFICATION, (10, "195-7F(1)")),
        (Kind.APPLICABILITY_EXEMPTION, (10, "195-7F(2)")),
        (Kind.TECHNICAL_EXEMPTION, (20, "195-7F(3)")),
    ],
)
def test_every_other_kind_has_one_length_whatever_the_acreage(kind, expected, area):
    assert length(kind, area) == expected


def test_only_a_permit_of_exactly_one_acre_falls_between_the_clauses():
    between = [
        (kind, area)
        for kind in ON_THE_CLOCK
        for area in (ACRE - 1, ACRE, ACRE + 1)
        if is_between_clauses(kind, project(disturbed_sq_ft=area), LAW)
    ]

    assert between == [(Kind.PERMIT, ACRE)]


def test_silence_approves_permits_and_exemptions_but_no_letter_or_certification():
    assert {kind for kind in Kind if KINDS[kind].silence_approves} == {
        Kind.PERMIT,
        Kind.APPLICABILITY_EXEMPTION,
        Kind.TECHNICAL_EXEMPTION,
    }


def test_a_plat_meeting_waits_ten_working_days_after_submittal():
    calendar = WorkingCalendar({date(2027, 5, 31): "Memorial Day"})

    # May 25-28 (4), June 1-4 (8), June 7-8 (10).
    assert earliest_plat_meeting(date(2027, 5, 24), calendar, LAW) == date(2027, 6, 8)
