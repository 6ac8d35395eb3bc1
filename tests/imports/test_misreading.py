"""What an office's own spreadsheet means is what comes in."""

from datetime import date

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Font
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from cases.models import Case
from permits.models import Assurance, Permit
from tests.imports.steps import CASH, PERMIT, POND, as_csv, as_xlsx, bring_in, checked, preview, said, table

DATES = {"Issued": "3/4/24", "Expires": "12/31/27"}
TOWN = {"City": "Merton", "State": "WI", "Zip": "53056"}
MAILING = "88 Maple St\nMerton, WI 53056"


@pytest.mark.parametrize(
    ("columns", "site", "mailing"),
    [
        ({"Address": "88 Maple St", **TOWN}, "88 Maple St", MAILING),
        ({"Street": "88 Maple St", **TOWN}, "88 Maple St", MAILING),
        ({"Site address": "88 Maple St", **TOWN}, "88 Maple St", MAILING),
        ({"Mailing address": "88 Maple St", **TOWN}, "88 Maple St", MAILING),
        ({"Property address": "1 Elm St", "Address": "88 Maple St", **TOWN}, "1 Elm St", MAILING),
        ({"Site address": "", "Address": "88 Maple St", **TOWN}, "88 Maple St", MAILING),
        ({"Address": "1 Elm St", "Mailing address": "88 Maple St", **TOWN}, "1 Elm St", MAILING),
        ({"Tax key": "0100.001", "Mailing address": "88 Maple St", **TOWN}, "", MAILING),
        ({"Tax key": "0100.001", "Address": "P.O. Box 4", **TOWN}, "", "P.O. Box 4\nMerton, WI 53056"),
        ({"Site address": "1 Elm St", "Phone": "555-0100", **TOWN}, "1 Elm St", ""),
        ({"Address": "1 Elm St"}, "1 Elm St", ""),
    ],
)
def test_an_address_beside_a_city_is_the_mailing_address_and_the_sites_if_no_other_is_given(
    village, columns, site, mailing
):
    bring_in(village, "permits", {"Permit #": "EC-1", "Owner": "Ann Old", **columns, **DATES})
    assert (Case.objects.get().address, Case.objects.get().owner.address) == (site, mailing)


def workbook(change, *rows):
    return checked("permits", as_xlsx(lambda book: change(book["Permits"]), Permits=table(*rows or [PERMIT])))


def test_hidden_and_struck_out_rows_are_left_out_and_listed():
    def change(sheet):
        sheet.row_dimensions[3].hidden = True
        for cell in sheet[4]:
            cell.font = Font(strike=True)

    reading = workbook(change, *({**PERMIT, "Permit number": f"EC-{number}"} for number in (1, 2, 3, 4)))
    assert [record["permit"] for record in reading.records] == ["EC-1", "EC-4"] and not reading.problems
    assert {"Left out as hidden: row 3 (EC-2).", "Left out as struck out: row 4 (EC-3)."} <= set(said(reading.notes))


def test_one_struck_out_cell_is_asked_about_and_struck_out_words_are_not_read():
    def change(sheet):
        sheet["C2"] = CellRichText(TextBlock(InlineFont(strike=True), "Ann Old"), " Ann New")
        sheet["E2"].font = Font(strike=True)

    reading = workbook(change)
    assert said(reading.problems)[0].startswith("Row 2, column E (Expires): This is struck out")
    assert reading.records[0]["owner"] == "Ann New"


def test_a_sheet_that_strikes_out_by_a_rule_is_asked_about():
    rule = FormulaRule(formula=['$F2="void"'], font=Font(strike=True))
    assert "by a rule" in said(workbook(lambda sheet: sheet.conditional_formatting.add("A2:E9", rule)).problems)[0]


def with_number(heading, value, number_format):
    def change(sheet):
        sheet.cell(2, list(row).index(heading) + 1).number_format = number_format

    return workbook(change, row := {**PERMIT, heading: value})


@pytest.mark.parametrize(
    ("heading", "value", "number_format", "key", "read"),
    [
        ("Tax keys", 336011, r"0000\.000", "tax_keys", ["0336.011"]),
        ("Tax keys", 336011, '"MRTT "0000"."000', "tax_keys", ["MRTT 0336.011"]),
        ("Tax keys", 336.01, "0.000", "tax_keys", ["336.010"]),
        ("Tax keys", 1336.01, "#,##0.000_);(#,##0.000)", "tax_keys", ["1336.010"]),
        ("Tax keys", 336.01, "General", "tax_keys", ["336.01"]),
        ("Permit number", 202407, '"EC-"0000-00', "permit", "EC-2024-07"),
        ("ZIP", 21340001, r"[<=99999]00000;00000\-0000", "zip", "02134-0001"),
        ("Phone", 2625550100, r"[<=9999999]###\-####;\(###\)\ ###\-####", "phone", "(262) 555-0100"),
        ("Sq ft", 500, "0.000", "sq_ft", 500),
        ("Acres", 0.96, "0", "acres", pytest.approx(41817.6)),
    ],
)
def test_a_number_cell_is_read_as_it_shows_but_a_quantity_is_not_rounded(heading, value, number_format, key, read):
    reading = with_number(heading, value, number_format)
    found = reading.records[0][key]
    assert not reading.problems and (float(found) if key == "acres" else found) == read


def test_a_tax_key_whose_format_hides_digits_is_asked_about():
    assert "shows 336.01, but holds 336.011" in said(with_number("Tax keys", 336.011, "0.00").problems)[0]


@pytest.mark.parametrize("written", ["336,01", "336,011", "1,336.011"])
def test_a_tax_key_with_a_comma_in_its_number_is_not_split_in_two(written):
    assert (
        "one tax key or several" in said(checked("permits", as_csv(table({**PERMIT, "Tax keys": written}))).problems)[0]
    )


def test_the_day_numbers_of_a_1904_workbook_count_from_1904():
    days = (date(2024, 3, 4) - date(1904, 1, 1)).days
    rows = table({**PERMIT, "Issued": days, "Expires": date(2027, 12, 31)})
    (record,) = checked(
        "permits", as_xlsx(lambda book: setattr(book, "epoch", CALENDAR_MAC_1904), Permits=rows)
    ).records
    assert (record["issued_on"], record["expires_on"]) == (date(2024, 3, 4), date(2027, 12, 31))


@pytest.fixture
def permits(village):
    numbers = ("EC-2024-07", "EC-2026-01", "A-1-12", "A-11-2")
    bring_in(
        village,
        "permits",
        *({**PERMIT, "Permit number": each, "Tax keys": f"0{n}.001"} for n, each in enumerate(numbers, 100)),
    )


@pytest.mark.parametrize(("written", "meant"), [("EC202407", "EC-2024-07"), ("EC-2026-1", "EC-2026-01")])
def test_an_assurance_finds_its_permit_however_the_number_is_spelled(village, permits, written, meant):
    reading = bring_in(village, "assurances", {**CASH, "Permit number": written, "Tax key": "0999.001"})
    assert f"is taken to be the office's permit {meant}" in said(reading.notes)[0]
    assert (Case.objects.count(), Permit.objects.get(number=meant).held_cents) == (4, 1250000)
    for again in (written, meant):
        bring_in(village, "assurances", {**CASH, "Permit number": again, "Tax key": "0999.001"})
    assert Assurance.objects.count() == 1


@pytest.mark.parametrize(
    ("written", "tax_key", "question"),
    [
        ("A112", "0999.001", "A-1-12 or A-11-2"),
        ("2024-07", "0999.001", "EC-2024-07"),
        ("EC-26-1", "0101.001", "EC-2026-01"),
    ],
)
def test_a_number_that_may_be_one_of_the_offices_is_asked_about(village, permits, written, tax_key, question):
    for kind, row in (("assurances", CASH), ("bmps", POND)):
        reading = preview(village, kind, {**row, "Permit number": written, "Tax key": tax_key})
        assert f"Is it {question}?" in said(reading.problems)[0]


def test_two_spellings_of_one_record_do_not_both_come_in(village, permits):
    rows = ({**CASH, "Permit number": each} for each in ("EC202407", "EC-2024-7"))
    assert "Row 2 has this too" in said(preview(village, "assurances", *rows).problems)[0]
    assert preview(village, "permits", {**PERMIT, "Permit number": "EC-2024-7"}).new == []
