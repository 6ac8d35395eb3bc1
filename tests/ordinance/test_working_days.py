from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ordinance.working_days import WorkingCalendar

THANKSGIVING = WorkingCalendar({date(2026, 11, 26): "Thanksgiving Day", date(2026, 11, 27): "Day after Thanksgiving"})


def test_the_day_of_receipt_is_not_counted():
    assert WorkingCalendar().add_working_days(date(2027, 4, 5), 1) == date(2027, 4, 6)


def test_ten_working_days_from_a_monday_end_on_the_monday_two_weeks_later():
    assert WorkingCalendar().add_working_days(date(2027, 4, 5), 10) == date(2027, 4, 19)


def test_weekends_and_holidays_are_not_working_days():
    received = date(2026, 11, 20)  # Friday

    # Nov 23-25 (3), Nov 30-Dec 4 (8), Dec 7-8 (10); Dec 9-11 (13), Dec 14-18 (18), Dec 21-22 (20).
    assert THANKSGIVING.add_working_days(received, 10) == date(2026, 12, 8)
    assert THANKSGIVING.add_working_days(received, 20) == date(2026, 12, 22)


def test_a_period_runs_across_the_new_year():
    calendar = WorkingCalendar(dict.fromkeys([date(2026, 12, 25), date(2027, 1, 1), date(2027, 1, 18)], "Closed"))
    received = date(2026, 12, 18)  # Friday

    # Dec 21-24 (4), Dec 28-31 (8), Jan 4-5 (10); Jan 6-8 (13), Jan 11-15 (18), Jan 19-20 (20).
    assert calendar.add_working_days(received, 10) == date(2027, 1, 5)
    assert calendar.add_working_days(received, 20) == date(2027, 1, 20)


@pytest.mark.parametrize("received", [date(2027, 4, 3), date(2027, 4, 4)], ids=["Saturday", "Sunday"])
def test_after_receipt_on_a_weekend_day_one_is_monday(received):
    assert WorkingCalendar().add_working_days(received, 1) == date(2027, 4, 5)
    assert WorkingCalendar().add_working_days(received, 10) == date(2027, 4, 16)


def test_after_receipt_on_a_holiday_day_one_is_the_next_open_day():
    assert THANKSGIVING.add_working_days(date(2026, 11, 26), 1) == date(2026, 11, 30)


def test_a_period_never_ends_on_a_holiday():
    # Nov 13 (1), Nov 16-20 (6), Nov 23-25 (9), Nov 30 (10).
    assert THANKSGIVING.add_working_days(date(2026, 11, 12), 10) == date(2026, 11, 30)


def test_a_holiday_on_a_weekend_costs_no_extra_day():
    calendar = WorkingCalendar({date(2026, 7, 4): "Independence Day"})  # Saturday

    assert calendar.add_working_days(date(2026, 7, 1), 10) == date(2026, 7, 15)


def test_leap_day_is_a_working_day_like_any_other():
    assert WorkingCalendar().add_working_days(date(2028, 2, 28), 2) == date(2028, 3, 1)


def test_an_office_closed_on_fridays_does_not_count_them():
    calendar = WorkingCalendar(open_weekdays=frozenset({0, 1, 2, 3}))

    # Apr 6-8 (3), Apr 12-15 (7), Apr 19-21 (10).
    assert calendar.add_working_days(date(2027, 4, 5), 10) == date(2027, 4, 21)


@pytest.mark.parametrize("weekdays", [set(), {0, 5}, {6}], ids=["never open", "Saturday", "Sunday"])
def test_an_office_opens_on_some_weekday_and_never_on_a_weekend(weekdays):
    with pytest.raises(ValueError, match="Monday to Friday"):
        WorkingCalendar(open_weekdays=frozenset(weekdays))


@pytest.mark.parametrize(
    ("today", "left"),
    [
        (date(2026, 11, 20), 10),
        (date(2026, 11, 25), 7),
        (date(2026, 11, 28), 7),
        (date(2026, 12, 7), 1),
        (date(2026, 12, 8), 0),
        (date(2026, 12, 9), 0),
    ],
    ids=str,
)
def test_days_left_count_the_due_date_but_not_today(today, left):
    assert THANKSGIVING.working_days_left(today, date(2026, 12, 8)) == left


def test_only_holidays_that_lengthened_a_period_are_listed_for_it():
    calendar = WorkingCalendar(
        {
            date(2027, 4, 5): "The day of receipt",
            date(2027, 4, 7): "A Wednesday",
            date(2027, 4, 9): "A Friday, closed anyway",
            date(2027, 4, 10): "A Saturday",
            date(2027, 4, 26): "After the period",
        },
        open_weekdays=frozenset({0, 1, 2, 3}),
    )

    assert calendar.holidays_between(date(2027, 4, 5), date(2027, 4, 22)) == {date(2027, 4, 7): "A Wednesday"}


def count_by_weeks(after: date, through: date, weekdays: frozenset[int], holidays: set[date]) -> int:
    """Working days by division, never walking the calendar. Ordinal 1 is a Monday."""

    def open_days_up_to(day: date) -> int:
        weeks, rest = divmod(day.toordinal(), 7)
        return weeks * len(weekdays) + len([weekday for weekday in weekdays if weekday < rest])

    lost = [day for day in holidays if after < day <= through and (day.toordinal() - 1) % 7 in weekdays]
    return open_days_up_to(through) - open_days_up_to(after) - len(lost)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(
    received=st.dates(date(2024, 1, 1), date(2060, 12, 31)),
    days=st.integers(1, 40),
    weekdays=st.frozensets(st.integers(0, 4), min_size=1),
    # Offsets from receipt, so that the holidays fall where they matter.
    offsets=st.sets(st.integers(-3, 60), max_size=25),
)
def test_the_due_date_is_the_first_day_on_which_week_arithmetic_reaches_the_count(received, days, weekdays, offsets):
    holidays = {received + timedelta(days=offset) for offset in offsets}
    calendar = WorkingCalendar(dict.fromkeys(holidays, "Closed"), weekdays)

    due = calendar.add_working_days(received, days)

    assert count_by_weeks(received, due, weekdays, holidays) == days
    assert count_by_weeks(received, due - timedelta(days=1), weekdays, holidays) == days - 1
    assert calendar.working_days_left(received, due) == days
    assert len(calendar.holidays_between(received, due)) == count_by_weeks(received, due, weekdays, set()) - days
