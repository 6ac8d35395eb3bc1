"""195-8A(7)(a), counted by hand on the calendar for March 2027."""

from datetime import date
from decimal import Decimal

import pytest

from ordinance.inspections import Rain, Span, owed, owes_log
from ordinance.site_duties import duty_due, earliest_start, finished_notice_due
from ordinance.working_days import WorkingCalendar
from tests.construction.steps import at, days
from tests.ordinance.projects import LAW
from tests.village import CENTRAL


def march(first, last=None):
    return Span(date(2027, 3, first), date(2027, 3, last) if last else date.max)


def schedule(now, inspections=(), rains=(), spans=None):
    return owed(spans or [march(3)], rains, inspections, now=now, zone=CENTRAL, law=LAW)


def after_rain(rain, *inspections, **options):
    return [each for each in schedule(at(31), inspections, [rain], **options) if each.rain]


@pytest.mark.parametrize(("sq_ft", "pond", "owes"), [(43559, False, False), (43560, False, True), (3000, True, True)])
def test_an_acre_or_a_stormwater_bmp_owes_a_log(sq_ft, pond, owes):
    assert owes_log(Decimal(sq_ft), pond, LAW) is owes


def test_each_inspection_starts_a_new_week():
    assert days(schedule(at(3))) == [10]
    assert days(schedule(at(12), [at(8)])) == [15]
    assert days(schedule(at(12), [at(10, 23, 59)])) == [17]


def test_every_week_without_an_inspection_is_missed_and_a_late_one_erases_nothing():
    found = schedule(at(26), [at(19)])

    assert days(found) == [10, 17, 26]
    assert [each.made_up_at for each in found] == [at(19), at(19), None]


def test_nothing_is_owed_before_the_start_or_from_the_day_of_stabilization():
    assert schedule(at(2)) == []
    assert days(schedule(at(31), spans=[march(3, 17)])) == [10]
    assert not after_rain(Rain(at(2), Decimal(2)))
    assert not after_rain(Rain(at(16), Decimal(2)), spans=[march(3, 17)])


def test_overlapping_phases_owe_one_inspection_a_week():
    assert days(schedule(at(18), spans=[march(3, 12), march(8)])) == [10, 17, 24]


@pytest.mark.parametrize(("inches", "ran_off", "count"), [("0.49", True, 0), ("0.5", True, 1), ("2", False, 0)])
def test_half_an_inch_that_runs_off_calls_for_an_inspection(inches, ran_off, count):
    assert len(after_rain(Rain(at(5), Decimal(inches), ran_off))) == count


@pytest.mark.parametrize(("inspected", "missed"), [(at(5, 9), 1), (at(5, 10), 0), (at(6, 10), 0), (at(6, 10, 1), 1)])
def test_it_must_come_after_the_rain_and_within_24_hours(inspected, missed):
    assert len(after_rain(Rain(at(5, 10), Decimal(1)), inspected)) == missed


def test_24_hours_are_elapsed_hours_on_the_night_the_clocks_change():
    assert after_rain(Rain(at(13, 18), Decimal(1)))[0].due_at == at(14, 19)


def test_notices_count_working_days():
    thursday, friday = date(2027, 3, 4), date(2027, 3, 5)

    assert earliest_start(thursday, WorkingCalendar(), LAW) == date(2027, 3, 8)
    assert earliest_start(thursday, WorkingCalendar({friday: "Holiday"}), LAW) == date(2027, 3, 9)
    assert finished_notice_due(friday, WorkingCalendar(), LAW) == date(2027, 3, 8)


@pytest.mark.parametrize(("kind", "day"), [("stockpile", 31), ("cropland", 31), ("final_grading", 8), ("inactive", 8)])
def test_duties_count_calendar_days(kind, day):
    assert duty_due(kind, date(2027, 3, 1), LAW) == date(2027, 3, day)
