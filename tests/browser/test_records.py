"""An office moves in on a real `manage.py serve`, started on an empty folder."""

import re
from datetime import date
from io import BytesIO

from django.utils import timezone
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.browser.pages import PHONE, check_accessible, follow, press, see
from tests.browser.steps import attach, choose, fill_in, heading
from tests.browser.test_served import serve  # noqa: F401 - a fixture
from tests.imports.steps import as_xlsx
from tests.village import PASSWORD

YEAR = timezone.localdate().year - 1
ACRES = [0.2, 1, 0.99, 4.5, 12]
# Acres, issued and closed. The dates fall before, in and after the year, and some sites are still open.
SITES = [
    (ACRES[n % 5], date(YEAR - n % 3, 1 + n % 12, 14), date(YEAR - n % 2, 12, 31) if n % 3 and n % 4 < 2 else None)
    for n in range(23)
]


def messy_workbook():
    spellings = [
        lambda day: day,
        lambda day: f"{day.month}/{day.day}/{day:%y}",
        lambda day: f"{day:%B} {day.day}, {day.year}",
    ]
    rows = [["Village of Firstrun: erosion control permits"], []]
    rows.append(["PERMIT #", "Taxpayer", "project name", "Tax Key", "ACRES", "Date Issued", "Exp. Date", "Closed"])
    for n, (acres, issued, closed) in enumerate(SITES):
        spell = spellings[n // 3 % 3]
        dates = [spell(issued), spell(date(YEAR + 3, 6, 30)), spell(closed) if closed else "n/a"]
        rows.append([f"ec {n}", f" Owner {n} ", f"Site {n}", f"MRTT 03{n:02}.011", acres, *dates])
        rows += [[]] * (n % 10 == 9)
    return as_xlsx(Notes=[["Ask Fay about the old ones"]], Permits=[*rows, ["TOTAL", None, None, None, "=SUM(E4:E28)"]])


def expected_counts():
    active = [acres for acres, issued, closed in SITES if issued.year <= YEAR and (not closed or closed.year >= YEAR)]
    return {
        "Active sites of one acre or more": sum(acres >= 1 for acres in active),
        "Active sites under one acre": sum(acres < 1 for acres in active),
        "Permits issued": sum(issued.year == YEAR for _, issued, _ in SITES),
        "Of these, for one acre or more": sum(issued.year == YEAR and acres >= 1 for acres, issued, _ in SITES),
        "Permits terminated": sum(bool(closed) and closed.year == YEAR for _, _, closed in SITES),
    }


def test_an_empty_office_moves_in_and_prints_the_years_report(serve, open_browser):  # noqa: F811
    link = serve()
    page = open_browser(link)
    page.goto(link)
    person = {"Your name": "Fay First", "Your email address": "fay@sampleton.example", "Choose a password": PASSWORD}
    fill_in(page, {"Name of the office": "Village of Firstrun", **person})
    press(page, "Create the office")

    follow(page, "Reports")
    follow(page, "Import old records")
    choose(page, "Permits")
    attach(
        page, "Spreadsheet", {"name": "Permits (old).xlsx", "mimeType": "application/zip", "buffer": messy_workbook()}
    )
    press(page, "Check the file")
    see(page, "No column is headed “Owner”")
    check_accessible(page)
    page.get_by_label("Owner").select_option("B")
    press(page, "Check again with these columns")
    see(page, "Row 29: Skipped as a total")
    checked = page.url
    press(page, "Import 23 permits")
    expect(page.get_by_role("main").get_by_role("status")).to_have_text("Imported 23 permits.")

    follow(page, "Reports")
    follow(page, "Import old records")
    follow(page, re.compile("^Undo"))
    fill_in(page, {"Reason": "I want to look it over again."})
    check_accessible(page)
    press(page, "Undo the import")
    see(page, "The import is undone.")
    follow(page, "Back to the imports")
    see(page, "Undone by Fay First")
    page.goto(checked)
    press(page, "Import 23 permits")
    see(page, "Imported 23 permits.")

    page.get_by_role("searchbox").fill("mrtt0307011")
    press(page, "Search")
    expect(page.get_by_role("link", name=re.compile(r"^Site \d+$"))).to_have_text(["Site 7"])
    follow(page, "Site 7")
    see(page, "Permit EC-7 imported from Permits (old).xlsx, row 11")

    follow(page, "Settings")
    follow(page, "Wording of letters and emails")
    follow(page, "Expiry")
    fill_in(page, {"Next": "Call Fay at the village hall."})
    press(page, "Save")
    see(page, "The wording is saved.")
    follow(page, "Expiry")
    expect(page.get_by_role("region", name="Preview")).to_contain_text("Call Fay at the village hall.")

    follow(page, "Reports")
    follow(page, "Figures for the MS4 annual report")
    page.get_by_label("Year", exact=True).select_option(str(YEAR))
    press(page, "Show")
    pdf = page.request.get(page.get_by_role("link", name="Print (PDF)").evaluate("link => link.href"))
    printed = " ".join(" ".join(sheet.extract_text() for sheet in PdfReader(BytesIO(pdf.body())).pages).split())
    assert f"Figures for the MS4 annual report, {YEAR}" in printed
    for label, count in expected_counts().items():
        assert count > 0
        assert f"{label} {count} " in printed
        expect(page.get_by_role("link", name=f"{count}: {label}", exact=True)).to_be_visible()

    page.set_viewport_size(PHONE)
    check_accessible(page)
    follow(page, re.compile("Active sites of one acre or more"))
    large = expected_counts()["Active sites of one acre or more"]
    heading(page, f"Active sites of one acre or more: {large}")
    expect(page.get_by_role("link", name=re.compile(r"^Site \d+$"))).to_have_count(large)
