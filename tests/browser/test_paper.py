from datetime import date

from playwright.sync_api import expect

from tests.browser.pages import check_accessible, follow, press, see, send_letter
from tests.browser.steps import approve, attach, choose, fill_in, pdf_file, print_the_tray, record_the_tray_as_mailed

FILING = {
    "Date received": "3/1/2027",
    "Project name": "Machine shed",
    "Tax keys": "MRTT 0340.002",
    "Mailing address": "8 Quiet Ln\nSampleton, WI 53000",
    "The work": "Build a machine shed.",
    "Ground disturbed": "4000",
}


def test_a_paper_filing_with_no_email_is_decided_through_the_tray(village, visit):
    village.go_to(date(2027, 3, 3))
    clerk = visit(village.clerk)
    follow(clerk, "Paper filing")
    fill_in(clerk, FILING)
    owner = clerk.get_by_role("group", name="The landowner", exact=True)
    fill_in(owner, {"Name": "Percy Paper", "Daytime phone": "262-555-0120"})
    choose(clerk, "The landowner installs")
    attach(clerk, "Scan of the application form", pdf_file("form.pdf", "signed_form"))
    check_accessible(clerk)
    press(clerk, "Record the filing")
    see(clerk, "Review is due March 15, 2027.")  # Counted from the stamp, not from today.

    reviewer = visit(village.reviewer)
    follow(reviewer, "Review: Machine shed")
    approve(reviewer, expires="12/31/2027")
    send_letter(reviewer, "Send the letter", saying="Percy Paper")
    see(reviewer, "It counts only once it is recorded as sent.")
    follow(reviewer, "Today")
    see(reviewer, "The review clock runs until it is sent.")

    clerk.get_by_role("link", name="To print").click()
    see(clerk, "The clock runs until this is sent: due March 15, 2027")
    sheets = print_the_tray(clerk)
    assert "8 Quiet Ln" in sheets[0]
    assert any("Receipt for your" in sheet for sheet in sheets)
    assert any("Your permit application is approved" in sheet for sheet in sheets)
    press(clerk, "Record as sent")
    see(clerk, "Stormwater permit")  # Sending the approval issues the permit, which is the next to print.
    record_the_tray_as_mailed(clerk)

    reviewer.reload()
    expect(reviewer.get_by_role("link", name="Review: Machine shed")).to_have_count(0)
    follow(reviewer, "Cases")
    expect(reviewer.get_by_role("row", name="Machine shed")).to_contain_text("In force")
    check_accessible(reviewer)
