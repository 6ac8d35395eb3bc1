from datetime import date

import pytest

from ordinance.enforcement import Forfeiture, forfeiture, is_class_2_notice, last_day_to_appeal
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


@pytest.mark.parametrize(
    ("decided_on", "last_day"),
    [
        (date(2027, 3, 1), date(2027, 3, 31)),  # A Wednesday.
        (date(2027, 6, 4), date(2027, 7, 6)),  # Sunday, July 4, makes the Monday a holiday too.
        (date(2027, 3, 4), date(2027, 4, 5)),  # Saturday, April 3.
        (date(2027, 9, 11), date(2027, 10, 12)),  # The second Monday in October.
        (date(2028, 10, 8), date(2028, 11, 8)),  # The general election is on November 7.
        (date(2028, 7, 9), date(2028, 8, 9)),  # The partisan primary is on August 8.
        (date(2027, 10, 27), date(2027, 11, 26)),  # The day after Thanksgiving is no legal holiday.
    ],
)
def test_thirty_days_to_appeal_never_end_on_a_weekend_or_a_legal_holiday(decided_on, last_day):
    assert last_day_to_appeal(decided_on, 30) == last_day
