"""Whatever is typed or pasted, it is read as meant, or refused with its cause named."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cases import parsing
from cases.coordinates import Point, read_point
from cases.parsing import Unreadable
from ordinance.law import figure_text
from reviews.design import reading
from reviews.design.columns import tables
from tests.properties import DAYS, TYPED, quick, seeded

FIGURES = st.decimals(0, 10**9, places=4)
TABLES = st.sampled_from([table for table in tables().values() if table.most])


@pytest.mark.parametrize(
    "read",
    [parsing.read_number, parsing.read_area, parsing.read_cents, parsing.read_date, parsing.read_tax_keys, read_point],
)
@seeded(150)
@given(TYPED)
def test_a_reader_answers_or_says_briefly_what_is_wrong(read, text):
    try:
        read(text)
    except Unreadable as refusal:
        assert 15 < len(str(refusal)) < 200 and str(refusal).endswith(".")


@quick
@given(FIGURES)
def test_a_number_reads_back_with_or_without_its_commas_and_unit(number):
    for text in (figure_text(number), f"{number:f}", f"{number:,f}", f" {number:,f} ft ".replace(",", " ")):
        assert parsing.read_number(text, parsing.FEET) == number


@quick
@given(st.decimals(0, 20_000, places=2), st.integers(0, 30_000), st.integers(0, 30_000))
def test_an_area_reads_back_from_acres_and_from_its_sides(acres, wide, long):
    assert parsing.read_area(f"{acres} acres") == parsing.read_area(str(acres), in_acres=True) == acres * 43_560
    assert parsing.read_area(f"{wide:,}' x {long} ft") == wide * long


@quick
@given(DAYS, st.sampled_from(["%m/%d/%Y", "%m-%d-%Y", "%Y-%m-%d", "%b. %d, %Y", "%A, %B %d, %Y", "%d %B %Y"]))
def test_a_date_reads_back_in_each_common_style(day, style):
    assert parsing.read_date(day.strftime(style)) == day


@quick
@given(st.integers(1, 90 * 3600 - 1), st.integers(1, 180 * 3600 - 1))
def test_a_point_reads_back_from_decimals_and_from_minutes_and_seconds(north, west):
    def angle(seconds):
        return f"{seconds // 3600}°{seconds // 60 % 60}'{seconds % 60}\""

    point = Point(round(north / 3600, 6), round(-west / 3600, 6))
    assert read_point(str(point)) == point
    assert read_point(f"{angle(north)}N {angle(west)}W") == pytest.approx(point, abs=1.5e-6)


@seeded(100)
@given(TABLES, st.lists(st.lists(TYPED, max_size=6).map("\t".join), max_size=4).map("\r\n".join))
def test_pasted_rows_are_taken_or_refused_and_each_bad_cell_is_named(table, text):
    try:
        rows = reading.with_pasted(table, [], text)
    except Unreadable as refusal:
        assert len(str(refusal)) > 15
        return
    assert "\0" not in "".join(cell for row in rows for cell in row.values())
    for (name, row, column), problem in reading.read({table.name: rows}).problems.items():
        assert name == table.name and row < len(rows) and column in table.row.model_fields and problem.endswith(".")


@quick
@given(st.lists(st.decimals(0, 1000, places=3), min_size=8, max_size=8), st.booleans())
def test_pasted_peak_flows_read_back_with_or_without_headings(flows, headed):
    table = tables()["peaks"]
    columns = [column for column in table.columns if column.unit == "cfs"]
    figures = dict(zip((column.name for column in columns), flows, strict=True))
    cells = ["North", *(f"{figures[each.name]:,} cfs" if each in columns else "" for each in table.columns[1:])]
    lines = [[column.label for column in table.columns]] * headed + [cells]
    found = reading.read({"peaks": reading.with_pasted(table, [], "\r\n".join(map("\t".join, lines)))})
    assert not found.problems
    assert {name: Decimal(getattr(found.summary.peaks[0], name)) for name in figures} == figures
