from datetime import date

import pytest

from ordinance.enforcement import Forfeiture, forfeiture, is_class_2_notice
from ordinance.towns import load


def test_june_1_to_june_10_is_1000_to_10000_dollars():
    assert forfeiture(date(2027, 6, 1), date(2027, 6, 10), load()) == Forfeiture(10, 1_000_00, 10_000_00)


def test_a_violation_fixed_the_same_day_is_one_offense():
    assert forfeiture(date(2027, 6, 1), date(2027, 6, 1), load()) == Forfeiture(1, 100_00, 1_000_00)


@pytest.mark.parametrize(
    ("first", "second", "enough"),
    [(16, 23, True), (17, 22, True), (17, 24, False), (21, 23, False), (9, 23, False)],
    ids=["a week before", "uneven days", "six days before", "same week", "a week skipped"],
)
def test_a_class_2_notice_runs_in_consecutive_weeks_ending_a_week_before_the_hearing(first, second, enough):
    hearing = date(2027, 6, 30)  # Wednesday
    assert is_class_2_notice(date(2027, 6, first), date(2027, 6, second), hearing, load()) is enough
