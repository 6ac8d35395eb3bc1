from datetime import date

import pytest

from ordinance.named_holidays import NAMES, closed_days, dates_in

CHRISTMAS = ["Christmas Eve", "Christmas Day"]
NEW_YEAR = ["New Year's Eve", "New Year's Day"]


def test_each_named_holiday_falls_on_its_own_date():
    assert dates_in(2027) == {
        "New Year's Day": date(2027, 1, 1),
        "Martin Luther King Jr. Day": date(2027, 1, 18),  # Third Monday
        "Presidents' Day": date(2027, 2, 15),  # Third Monday
        "Good Friday": date(2027, 3, 26),  # Easter is March 28.
        "Memorial Day": date(2027, 5, 31),  # Last Monday
        "Juneteenth": date(2027, 6, 19),
        "Independence Day": date(2027, 7, 4),
        "Labor Day": date(2027, 9, 6),  # First Monday
        "Columbus Day": date(2027, 10, 11),  # Second Monday
        "Veterans Day": date(2027, 11, 11),
        "Thanksgiving Day": date(2027, 11, 25),  # Fourth Thursday
        "Day after Thanksgiving": date(2027, 11, 26),
        "Christmas Eve": date(2027, 12, 24),
        "Christmas Day": date(2027, 12, 25),
        "New Year's Eve": date(2027, 12, 31),
    }


def test_every_holiday_on_offer_has_a_date_in_every_year():
    # If the `holidays` package renames one, the office would silently be counted as open on it.
    for year in range(2024, 2061):
        assert set(dates_in(year)) == set(NAMES), year


def test_only_the_chosen_holidays_close_the_office_and_they_recur():
    assert closed_days(["Labor Day"], [2026, 2027], move_off_weekends=True) == {
        date(2026, 9, 7): "Labor Day",
        date(2027, 9, 6): "Labor Day",
    }


def test_the_day_after_thanksgiving_is_not_always_the_fourth_friday():
    # November 2024 began on a Friday.
    assert list(closed_days(["Day after Thanksgiving"], [2024], move_off_weekends=False)) == [date(2024, 11, 29)]


def test_a_weekend_holiday_closes_no_weekday_unless_the_office_moves_it():
    assert closed_days(["Independence Day"], [2026], move_off_weekends=False) == {date(2026, 7, 4): "Independence Day"}


@pytest.mark.parametrize(("year", "observed"), [(2026, 3), (2027, 5)], ids=["Saturday to Friday", "Sunday to Monday"])
def test_a_weekend_holiday_moves_to_the_nearest_weekday(year, observed):
    assert closed_days(["Independence Day"], [year], move_off_weekends=True) == {
        date(year, 7, 4): "Independence Day",
        date(year, 7, observed): "Independence Day (observed)",
    }


@pytest.mark.parametrize(
    ("year", "weekdays_closed"),
    [(2027, [23, 24]), (2033, [23, 26]), (2028, [25, 26])],
    ids=["Friday and Saturday", "Saturday and Sunday", "Sunday and Monday"],
)
def test_two_holidays_in_a_row_always_close_two_weekdays(year, weekdays_closed):
    closed = closed_days(CHRISTMAS, [year], move_off_weekends=True)

    assert sorted(day.day for day in closed if day.weekday() < 5) == weekdays_closed


def test_new_years_day_on_a_saturday_closes_the_last_day_of_the_old_year():
    closed = closed_days(["New Year's Day"], [2027, 2028], move_off_weekends=True)

    assert closed[date(2027, 12, 31)] == "New Year's Day (observed)"


def test_a_move_back_into_the_old_year_skips_new_years_eve():
    closed = closed_days(NEW_YEAR, [2027, 2028], move_off_weekends=True)

    assert closed[date(2027, 12, 31)] == "New Year's Eve"
    assert closed[date(2027, 12, 30)] == "New Year's Day (observed)"


def test_a_move_on_into_the_new_year_skips_new_years_day():
    closed = closed_days(NEW_YEAR, [2028, 2029], move_off_weekends=True)  # December 31, 2028 is a Sunday.

    assert closed[date(2029, 1, 1)] == "New Year's Day"
    assert closed[date(2029, 1, 2)] == "New Year's Eve (observed)"
