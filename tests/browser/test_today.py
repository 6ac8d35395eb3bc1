from tests.browser.pages import check_accessible, follow, press, see


def test_an_administrator_rewords_a_letter_beside_its_preview(village, visit):
    page = visit(village.administrator, "/settings/")
    follow(page, "Wording of letters and emails")
    page.get_by_role("link", name="Receipt", exact=True).click()
    opening, preview = page.get_by_label("Opening: paragraph"), page.locator("[data-preview]")
    opening.fill("Thank you for your {application}.")
    preview.get_by_text("must keep {received_on}").wait_for()
    opening.fill("Thank you for your {application} of {received_on}.")
    preview.get_by_text("Thank you for your [application] of March 1, 2027.").wait_for()
    check_accessible(page)
    press(page, "Save")
    see(page, "The wording is saved.")
    assert "Thank you for your" in village.file().case.letters.get().html


def test_a_clerk_reads_today_on_a_phone_and_makes_a_calendar_link(village, visit):
    village.file_on_paper()
    page = visit(village.clerk, "/", phone=True)
    see(page, "to Olive Owner")
    check_accessible(page)
    page.get_by_role("link", name="Give to a colleague").first.click()
    page.get_by_label("Rita Reviewer").check()
    check_accessible(page)
    press(page, "Save")
    follow(page, "Everyone's (1)")
    page.locator(".today summary").click()
    see(page, "Rita Reviewer: Print")
    check_accessible(page)
    follow(page, "Get this by email or in your calendar")
    follow(page, "Make a calendar link")
    press(page, "Make the link")
    assert page.get_by_label("Copy this link now").input_value().endswith(".ics")
    check_accessible(page)
