"""What we write, as openpyxl reads it."""

import zipfile
from datetime import date, datetime
from decimal import Decimal
from io import BytesIO

import pytest
from openpyxl import load_workbook

from office.exports.spreadsheets import Dollars, Table
from office.exports.workbooks import as_workbook


def written(*tables):
    return load_workbook(BytesIO(as_workbook(tables)))


@pytest.mark.parametrize(
    "text",
    ["0123.010", "=1+1", "{=1}", "#N/A", '<b>&amp; "x" ]]>', "<r>&</r>", "https://a.example", " a\nb ", "Peña 👷"],
)
def test_text_stays_text(text):
    cell = written(Table("Sheet", ["Typed"], [[text]])).active["A2"]
    assert (cell.value, cell.data_type, cell.number_format) == (text, "s", "@")


def test_text_that_excel_would_refuse_or_change_is_made_safe():
    sheet = written(Table("Sheet", ["Typed"], [["a\0b\x0b\ud800"], ["x" * 40_000]])).active
    assert (sheet["A2"].value, len(sheet["A3"].value)) == ("ab", 32_767)
    book = zipfile.ZipFile(BytesIO(as_workbook([Table("Sheet", ["plan_x0041_"], [])])))
    assert b"plan_x005F_x0041_" in book.read("xl/worksheets/sheet1.xml")


def test_a_cell_holds_32767_utf_16_units_and_no_half_of_a_character():
    sheet = written(Table("Sheet", ["Typed"], [["👷" * 20_000], ["two\r\nlines"]])).active
    assert (sheet["A2"].value, sheet["A3"].value) == ("👷" * 16_383, "two\nlines")


def test_numbers_money_and_dates_keep_their_type_and_column():
    row = [0, None, Decimal("2.5"), "", Dollars.of(-1_250_005), date(2027, 3, 1)]
    sheet = written(Table("Sheet", list("abcdef"), [row])).active
    day = datetime.fromisoformat("2027-03-01")
    assert [cell.value for cell in sheet[2]] == [0, None, 2.5, None, -12_500.05, day]
    assert (sheet["E2"].number_format, sheet["A1"].font.b, sheet.freeze_panes) == ('"$"#,##0.00', True, "A2")


def test_a_long_wide_table_is_whole():
    rows = [[number] * 28 for number in range(450)]
    sheet = written(Table("Sheet", ["n"] * 28, rows)).active
    assert [list(row) for row in sheet.iter_rows(min_row=2, values_only=True)] == rows


def test_sheet_names_that_are_cut_stay_distinct():
    book = written(*(Table(f"{'x' * 31}{ending}", ["a"], [[ending]]) for ending in "12"), Table("R & D", ["a"], []))
    assert book.sheetnames == ["x" * 31, f"{'x' * 27} 2", "R & D"]
    assert [sheet["A2"].value for sheet in book] == ["1", "2", None]
