from playwright.sync_api import expect

from tests.browser.pages import check_accessible, follow, press, see

HEADINGS = "Outfall\tPre 1\tPre 2\tPre 10\tPre 100\tPost 1\tPost 2\tPost 10\tPost 100"
FLOWS = f"{HEADINGS}\nNorth culvert\t4\t5\t12\t30\t2\t3\t8\t20"
PASTE = """(cell, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    cell.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}"""


def cell(page, table, row, label):
    return page.get_by_role("group", name=f"{table}, row {row}").get_by_label(label, exact=True)


def test_an_engineer_fixes_a_failed_peak_and_the_reviewer_sees_the_same_table(village, visit):
    draft = village.draft(title="Sample Storage")
    engineer = visit(village.owner, draft.get_absolute_url())
    follow(engineer, "Engineer's design summary (optional)")
    follow(engineer, "Peak flows")

    cell(engineer, "Peak flows", 1, "Discharge point").evaluate(PASTE, FLOWS)
    see(engineer, "North culvert: 100-year peak flow")
    engineer.wait_for_load_state()
    cell(engineer, "Peak flows", 2, "Discharge point").fill("South ditch")
    cell(engineer, "Peak flows", 2, "1-year before (cfs)").evaluate(PASTE, "2\t3\t6\t15\t2\t3\t6.5\t14")
    ten_year = engineer.get_by_role("row").filter(has_text="South ditch: 10-year peak flow")
    expect(ten_year).to_contain_text("Does not meet")
    expect(ten_year).to_contain_text("At most 6 cfs")
    expect(engineer.get_by_role("row").filter(has_text="Does not meet")).to_have_count(1)
    expect(cell(engineer, "Peak flows", 3, "Discharge point")).to_be_empty()
    check_accessible(engineer)

    cell(engineer, "Peak flows", 2, "10-year after (cfs)").fill("5.8")
    expect(ten_year).to_contain_text("Meets")
    press(engineer, "Save and see the summary")
    see(engineer, "Meets: 8")
    table = engineer.locator("#checks").inner_text()

    follow(engineer, "Back")
    follow(engineer, "Check, sign and submit")
    engineer.get_by_label("Type your full name to sign").fill("Olive Owner")
    press(engineer, "Submit stormwater permit application")
    see(engineer, "Application submitted")

    reviewer = visit(village.reviewer, draft.get_absolute_url())
    follow(reviewer, "Design summary")
    see(reviewer, "filed with version 1")
    assert reviewer.locator("#checks").inner_text() == table
    expect(reviewer.get_by_role("img", name="10-year, 6 before and 5.8 after.")).to_be_visible()
    check_accessible(reviewer)


def test_a_visitor_gets_a_second_opinion_on_a_phone(visit):
    page = visit(None, "/design-check/", phone=True)
    follow(page, "Sub-basins")
    cell(page, "Sub-basins", 1, "Before or after development").select_option("After")
    typed = {"Sub-basin": "Lot", "Drains to": "Creek", "Area (acres)": "two", "Curve number": "90"}
    for label, text in {**typed, "Time of concentration (min)": "8"}.items():
        cell(page, "Sub-basins", 1, label).fill(text)
    see(page, "“two” is not a number.")

    cell(page, "Sub-basins", 1, "Area (acres)").fill("2")
    see(page, "programs differ by up to 15%")
    expect(page.get_by_role("img", name="Hydrograph for Creek")).to_have_count(4)
    check_accessible(page)
