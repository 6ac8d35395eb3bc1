from contextlib import suppress
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cases import formatting, parsing
from cases.parsing import Unreadable

quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("12,000", "12000"),
        (" 1.5 ", "1.5"),
        (".5", "0.5"),
        ("12\N{NO-BREAK SPACE}000", "12000"),
        ("1 1/2", "1.5"),
        ("1-1/2", "1.5"),
        ("1½", "1.5"),
        ("2⅛", "2.125"),
    ],
)
def test_a_number_is_read_as_meant(text, number):
    assert parsing.read_number(text) == Decimal(number)


@pytest.mark.parametrize(
    "text", ["", "abc", "-5", "1,5", "12,00", "1.000,50", "1e3", "NaN", "1/0", "10³", "1000000001", "9" * 40 + " 1/2"]
)
def test_a_number_that_is_unclear_or_out_of_range_is_refused(text):
    with pytest.raises(Unreadable):
        parsing.read_number(text)


@pytest.mark.parametrize(
    ("text", "in_acres", "sq_ft"),
    [
        ("3,200 sq. ft.", False, 3200),
        ("3200 ft²", True, 3200),
        ("0.5", True, 21780),
        ("1/2 acre", False, 21780),
        ("2 AC", False, 87120),
        ("40 x 80", True, 3200),
        ("40' by 80'", False, 3200),
        ("40\N{RIGHT SINGLE QUOTATION MARK}x80\N{RIGHT SINGLE QUOTATION MARK}", False, 3200),
        ("2999.999", False, Decimal("2999.99")),
    ],
)
def test_an_area_follows_the_unit_typed_and_is_never_rounded_up(text, in_acres, sq_ft):
    assert parsing.read_area(text, in_acres=in_acres) == sq_ft


@pytest.mark.parametrize(("text", "cents"), [("$12,500.00", 1250000), ("$ 75", 7500), ("19.99", 1999), (".5", 50)])
def test_money_is_read_in_whole_cents(text, cents):
    assert parsing.read_cents(text) == cents


@pytest.mark.parametrize("text", ["12.500", "0.001", "3/4", "-$5", "($5.00)", "$$5"])
def test_money_that_could_be_a_slip_is_refused(text):
    with pytest.raises(Unreadable):
        parsing.read_cents(text)


@pytest.mark.parametrize(
    "text", ["3/4/2027", "03-04-27", "2027-03-04", "March 4th, 2027", "Thu., Mar. 4, 2027", "4 March 2027", "4-Mar-27"]
)
def test_a_date_is_read_month_first(text):
    assert parsing.read_date(text) == date(2027, 3, 4)


@pytest.mark.parametrize("text", ["3/4", "2/29/2027", "13/4/2027", "3/4/0027", "3/4/2207", "soon"])
def test_an_incomplete_or_impossible_date_is_refused(text):
    with pytest.raises(Unreadable):
        parsing.read_date(text)


@pytest.mark.parametrize("between", ["\r\n", ", ", "; ", " and ", "\t", " "])
def test_tax_keys_are_told_apart_however_they_are_listed(between):
    keys = ["MRTT 0336.011", "MRTT 0336.012"]
    assert parsing.read_tax_keys(between.join(keys)) == keys


def test_one_tax_key_typed_three_ways_counts_once():
    assert parsing.read_tax_keys("MRTT 0336.011\nmrtt0336011\nMRTT 0336\N{EN DASH}011") == ["MRTT 0336.011"]


def test_a_tax_key_of_another_shape_is_kept():
    assert parsing.read_tax_keys("012-34") == ["012-34"]


def test_pasted_items_lose_their_bullets_but_not_their_figures():
    pasted = "1. Add a fence\n\n• Seed it\n2.5 acres is wrong"
    assert parsing.read_items(pasted) == ["Add a fence", "Seed it", "2.5 acres is wrong"]


@quick
@given(st.integers(0, 10**11))
def test_money_as_we_write_it_reads_back(cents):
    assert parsing.read_cents(formatting.dollars(cents)) == cents


@quick
@given(st.dates(date(1950, 1, 1), date(2099, 12, 31)))
def test_a_date_as_we_write_it_reads_back(day):
    assert parsing.read_date(formatting.long_date(day)) == parsing.read_date(f"{day.month}/{day.day}/{day.year}") == day


@quick
@given(st.text("0123456789 ,./-$x½²'acre") | st.text())
def test_any_text_is_either_refused_or_read_within_range(text):
    for read in (parsing.read_number, parsing.read_area):
        with suppress(Unreadable):
            assert 0 <= read(text) <= 1_000_000_000
    for read in (parsing.read_cents, parsing.read_date, parsing.read_tax_keys):
        with suppress(Unreadable):
            read(text)


def test_a_late_evening_is_written_with_the_offices_date():
    assert formatting.date_and_time(datetime(2027, 3, 2, 5, 30, tzinfo=UTC)) == "March 1, 2027 at 11:30 p.m."


def test_an_area_just_under_an_acre_is_not_written_as_one():
    assert formatting.area(Decimal(43559)) == "43,559 sq ft (0.99 acres)"
