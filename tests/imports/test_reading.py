"""Files as clerks save them."""

import unicodedata
from datetime import date, datetime
from decimal import Decimal
from itertools import permutations

import pytest

from accounts.refusals import Refused
from office.imports.columns import KINDS, columns_of
from office.imports.template import csv_template, workbook_template
from tests.imports.steps import CASH, PERMIT, as_csv, as_xlsx, checked, rows_of, said, sample, table


def values(kind, content, **options):
    reading = checked(kind, content, **options)
    assert said(reading.problems) == []
    return [record.values for record in reading.records]


def problems(kind, *records):
    return said(checked(kind, as_csv(table(*records))).problems)


def _retyped(rows, pattern):
    def cell(text):
        return pattern(date.fromisoformat(text)) if len(text) == 10 and text[4] == text[7] == "-" else text

    return [[cell(text) for text in row] for row in rows]


VARIANTS = {
    "semicolons": lambda rows: as_csv(rows, delimiter=";"),
    "tabs in UTF-16": lambda rows: as_csv(rows, "utf-16", delimiter="\t"),
    "Windows encoding": lambda rows: as_csv(rows, "cp1252"),
    "byte order mark": lambda rows: as_csv(rows, "utf-8-sig"),
    "old Mac line ends": lambda rows: as_csv(rows, lineterminator="\r"),
    "named separator": lambda rows: b"sep=;\r\n" + as_csv(rows, delimiter=";"),
    "title": lambda rows: as_csv([["Village of Sampleton, stormwater"], ["Printed", "1/2/27"], [], *rows]),
    "empty rows": lambda rows: as_csv([line for row in rows for line in (row, [], [""] * len(row))]),
    "totals": lambda rows: as_csv([*rows, ["Total", "", "", "", "247,750.50"]]),
    "footnote": lambda rows: as_csv([*rows, [], ["Kept by the deputy clerk"]]),
    "headings on each page": lambda rows: as_csv([*rows[:3], rows[0], *rows[3:]]),
    "capitals": lambda rows: as_csv([[name.upper().replace(" ", "_") for name in rows[0]], *rows[1:]]),
    "reordered": lambda rows: as_csv([row[::-1] for row in rows]),
    "accents apart": lambda rows: unicodedata.normalize("NFD", as_csv(rows).decode()).encode(),
    "padded": lambda rows: as_csv([[f" {cell}\xa0" for cell in row] for row in rows]),
    "3/4/24": lambda rows: as_csv(_retyped(rows, lambda day: f"{day.month}/{day.day}/{day:%y}")),
    "March 4, 2024": lambda rows: as_csv(_retyped(rows, lambda day: f"{day:%B} {day.day}, {day.year}")),
    "midnight": lambda rows: as_csv(_retyped(rows, lambda day: f"{day:%m/%d/%Y} 12:00:00 AM")),
    "workbook": lambda rows: as_xlsx(
        Cover=[["Notes"]], Data=[[], *([None, *row] for row in _retyped(rows, lambda day: day))]
    ),
}


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("kind", KINDS)
def test_an_ordinary_variant_of_a_sample_reads_as_the_clean_file(kind, variant):
    rows = rows_of(sample(kind))
    clean = values(kind, sample(kind))
    assert len(clean) == len(rows) - 1
    assert values(kind, VARIANTS[variant](rows)) == clean


def test_rows_pasted_together_in_two_encodings_keep_their_accents():
    names = ["Zoë Müller", "José Peña"]
    headings, first, second = table(*({**CASH, "Provided by": name, "Reference": name} for name in names))
    read = values("assurances", as_csv([headings, first], "utf-8-sig") + as_csv([second], "cp1252"))
    assert [each["provided_by"] for each in read] == names


def test_the_sample_is_read_as_written():
    storage = values("permits", sample("permits"))[2]
    assert (storage["owner"], storage["zip"], storage["acres"]) == ("Brandt Holdings, Inc.", "02134", 139392)
    assert (storage["issued_on"], storage["stormwater_plan"]) == (date(2024, 3, 4), True)


@pytest.mark.parametrize(
    "typed", ["$12,500.00", "12500", "12,500", "$ 12,500.00", "12500,00", "12.500,00", "USD 12500", "1.25e4"]
)
def test_an_amount_is_read_as_meant(typed):
    assert values("assurances", as_csv(table({**CASH, "Amount": typed})))[0]["cents"] == 1250000


@pytest.mark.parametrize("typed", ["3/4/24", "March 4, 2024", "4-Mar-24", "45355", "20240304", "2024-03-04T00:00:00"])
def test_a_date_is_read_as_meant(typed):
    assert values("permits", as_csv(table({**PERMIT, "Issued": typed})))[0]["issued_on"] == date(2024, 3, 4)


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"Issued": "14/3/24"}, "Row 2, column D (Issued): “14/3/24” has the day first"),
        ({"Issued": "spring"}, "Row 2, column D (Issued): “spring” is not a date"),
        ({"Issued": "3/2/2027"}, "Row 2, column D (Issued): March 2, 2027 is in the future"),
        ({"Expires": "1/1/24"}, "Row 2, column E (Expires): January 1, 2024 is before it was issued"),
        ({"Expires": "n/a"}, "Row 2, column E (Expires): A permit that has not been closed needs"),
        ({"Owner": ""}, "Row 2, column C (Owner): Fill this in"),
        ({"Owner": "x" * 201}, "Row 2, column C (Owner): This is 201 characters long"),
        ({"Owner": "#REF!"}, "Row 2, column C (Owner): The spreadsheet shows the error #REF!"),
        ({"Tax keys": "2.17E+09"}, "Row 2, column B (Tax keys): The spreadsheet shortened this"),
        ({"Tax keys": ""}, "Row 2: Give the site's address or its tax key"),
        ({"Acres": "1,250"}, "Row 2, column F (Acres): “1,250” could be read two ways"),
        ({"Acres": "2", "Sq ft": "4000"}, "Row 2, column G (Sq ft): This does not agree with the acres"),
        ({"Status": "Pending"}, "Row 2, column F (Status): We do not know “Pending”. Write active, expired"),
        ({"Status": "Open", "Closed": "1/1/25"}, "Row 2, column F (Status): It says active, but"),
    ],
)
def test_a_problem_is_named_by_row_column_and_cause(change, problem):
    (found,) = problems("permits", {**PERMIT, **change})
    assert found.startswith(problem)


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"Amount": "12.500"}, "whole cents"),
        ({"Amount": "($500.00)"}, "negative"),
        ({"Amount": "4.28E+04"}, "rounded this"),
        ({"Received": "01.03.2024"}, "the day or the month first"),
        ({"Amount": "0"}, "above zero"),
        ({"Type": "LOC"}, "Name the bank"),
        ({"Status": "Returned"}, "date that it was released"),
    ],
)
def test_an_assurance_that_makes_no_sense_is_refused(change, problem):
    (found,) = problems("assurances", {**CASH, **change})
    assert problem in found


def test_rows_are_numbered_as_the_spreadsheet_numbers_them():
    headings, first, second = table({**PERMIT, "Notes": "Two\nlines"}, {**PERMIT, "Permit number": "ec 1"})
    (found,) = said(checked("permits", as_csv([["Title"], [], headings, first, [], second])).problems)
    assert found == "Row 6, column A (Permit number): Row 4 has this too. Each permit needs a number of its own."


def test_a_firm_called_total_is_not_a_totals_row():
    record = {"Owner": "Total Landscaping", **{key: PERMIT[key] for key in PERMIT if key != "Owner"}}
    assert values("permits", as_csv(table(record)))[0]["owner"] == "Total Landscaping"


def test_a_column_can_be_remapped_by_heading_or_letter():
    content = as_csv(table({("Taxpayer" if key == "Owner" else key): value for key, value in PERMIT.items()}))
    assert "No column is headed “Owner”" in said(checked("permits", content).problems)[0]
    for name in ("taxpayer", "C"):
        assert values("permits", content, chosen={"owner": name})[0]["owner"] == "Ann Old"


@pytest.mark.parametrize(("kind", "chosen"), list(permutations(KINDS, 2)))
def test_a_file_of_another_kind_is_called_that_first(kind, chosen):
    assert f"choose “{KINDS[kind]}”" in said(checked(chosen, sample(kind)).problems)[0]


def test_two_columns_that_could_be_the_same_one_are_not_guessed_between():
    record = {key: PERMIT[key] for key in PERMIT if key != "Owner"} | {"Applicant": "Al", "Landowner": "Lou"}
    assert problems("permits", record) == ["Columns E (Applicant) and F (Landowner) could each be “Owner”. Choose one."]


def test_sheets_that_look_alike_are_not_guessed_between():
    content = as_xlsx(Y2023=table(PERMIT), Y2024=table({**PERMIT, "Permit number": "EC-2"}))
    assert "Y2023 and Y2024 look alike" in said(checked("permits", content).problems)[0]
    assert values("permits", content, sheet="y2024")[0]["permit"] == "EC-2"


def test_a_workbooks_numbers_formats_and_merged_cells_are_read_as_shown():
    first = {**PERMIT, "Tax keys": 123.01, "Issued": datetime(2024, 3, 4), "ZIP": 2134, "Acres": 0.7 + 0.1 + 0.2}  # noqa: DTZ001

    def dress(book):
        book["Permits"]["B2"].number_format = "0000.000"
        book["Permits"].merge_cells("C2:C3")

    one, two = values("permits", as_xlsx(dress, Permits=table(first, {**PERMIT, "Permit number": 7})))
    assert (one["tax_keys"], one["zip"], one["acres"]) == (["0123.010"], "02134", Decimal(43560))
    assert (two["permit"], two["owner"]) == ("7", "Ann Old")


def test_a_formula_with_no_saved_result_is_not_taken_for_an_empty_cell():
    (found,) = said(checked("permits", as_xlsx(Permits=table({**PERMIT, "Acres": "=1+1"}))).problems)
    assert found.startswith("Row 2, column F (Acres): This is a formula with no saved result")


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        (b'EC-2,1,"Bo,3/4/24,1/1/30\nEC-3,1,Cy,3/4/24,1/1/30', "Row 3 has a quotation"),
        (b"EC-2,1,Bo, Inc.,3/4/24,1/1/30", "more cells"),
    ],
)
def test_a_broken_line_stops_the_import(row, problem):
    assert problem in said(checked("permits", as_csv(table(PERMIT)) + row).problems)[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "empty"),
        (b"%PDF-1.7", "not a spreadsheet"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", r"older Excel file \(.xls\)"),
        (b"PK\x03\x04 cut short", "damaged"),
        (as_csv(table(*[PERMIT] * 1001)), "up to 1,000"),
    ],
    ids=range(5),
)
def test_a_file_that_cannot_be_used_says_why(content, cause):
    with pytest.raises(Refused, match=cause):
        checked("permits", content)


@pytest.mark.parametrize("template", [csv_template, workbook_template])
@pytest.mark.parametrize("kind", KINDS)
def test_a_template_has_every_column(kind, template):
    reading = checked(kind, template(kind))
    assert reading.matched == {column.key: index for index, column in enumerate(columns_of(kind))}
    assert said(reading.problems) == ["There are no records under the headings in row 1."]


def test_a_large_workbook_is_read_the_same_in_a_process_of_its_own_and_within_a_cap(monkeypatch):
    content = as_xlsx(Permits=table({**PERMIT, "Acres disturbed": 1.25}))
    here = values("permits", content)
    monkeypatch.setattr("office.imports.sheets._LIGHT_BYTES", 0)
    assert values("permits", content) == here
    with pytest.raises(Refused, match="is damaged"):
        checked("permits", content[:-100])
    monkeypatch.setattr("cases.child_process.MOST_MB", 0)
    with pytest.raises(Refused, match="too much memory"):
        checked("permits", content)
