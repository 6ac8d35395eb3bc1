"""A subdivision: preliminary review letter, certification with two rounds of comments, then its permit."""

import re
from datetime import date

from playwright.sync_api import expect

from ordinance.review import Kind
from tests.browser.pages import check_accessible, follow, press, see, send_letter
from tests.browser.steps import approve, attach, fill_in, pdf_file, sign_and_submit
from tests.village import CONTRACTOR, SUBDIVISION

REQUIREMENT = "Put the pond in an outlot."


def test_a_subdivision_from_preliminary_letter_to_permit(village, visit):
    preliminary = village.file(Kind.PRELIMINARY_LETTER, **SUBDIVISION)
    case = preliminary.case
    reviewer = visit(village.reviewer, preliminary.get_absolute_url())
    comment(reviewer, REQUIREMENT)
    follow(reviewer, "Issue the review letter")
    send_letter(reviewer, "Send the letter", saying=REQUIREMENT)

    village.go_to(date(2027, 4, 5))
    owner = visit(village.owner, case.get_absolute_url())
    apply_for_certification(owner)
    open_from_the_queue(reviewer)
    comment(reviewer, "Show the drainage easement.", "Label the outlot.")
    ask(reviewer, saying="Label the outlot.")
    reply(owner, {"1. Show the drainage easement.": "Added.", "2. Label the outlot.": "It is Outlot 1."})

    follow(reviewer, "Plans and comments")
    press(reviewer, "Close comment 2")
    see(reviewer, "Closed")
    follow(reviewer, "Carry forward comment 1")
    fill_in(reviewer, {"What is still needed?": "Give its width."})
    press(reviewer, "Carry it forward")
    ask(reviewer, saying="Give its width.")
    reply(owner, {"1. Show the drainage easement.": "It is 20 feet wide."})

    follow(reviewer, "Plans and comments")
    see(reviewer, "It is 20 feet wide.")
    check_accessible(reviewer)
    press(reviewer, "Close comment 1")
    expect(reviewer.get_by_text("Closed", exact=True)).to_have_count(2)
    mark_the_checklist(reviewer)
    follow(reviewer, "Review")
    follow(reviewer, "Certify compliance")
    see(reviewer, "No maintenance agreement has been approved.")
    reviewer.get_by_label("I understand. Go ahead.").check()
    send_letter(reviewer, "Send the letter", saying="Final plat of April 2")

    village.submit(village.draft(case=case, start_on="2027-06-01", finish_on="2028-06-01", contractor=CONTRACTOR))
    open_from_the_queue(reviewer)
    follow(reviewer, "Plans and comments")
    see(reviewer, REQUIREMENT)
    press(reviewer, re.compile("^Close comment"))
    see(reviewer, "Closed")
    approve(reviewer, expires="6/30/2028")
    reviewer.get_by_label("I understand. Go ahead.").check()
    send_letter(reviewer, "Send the letter", saying="June 30, 2028")

    owner.reload()
    for words in ("Letter issued", "Certified", "until the end of June 30, 2028", "60,000 of 60,000 sq ft is left"):
        see(owner, words)
    check_accessible(owner)


def open_from_the_queue(page):
    follow(page, "Today")
    follow(page, "Review: Sample Ridge")


def watch_for_page_loads(page):
    loads = []
    page.on("domcontentloaded", lambda page: loads.append(page.url))
    return loads


def comment(page, *texts):
    follow(page, "Plans and comments")
    loads = watch_for_page_loads(page)
    for text in texts:
        fill_in(page, {"Comment": text})
        press(page, "Add the comment")
        expect(page.get_by_role("article").filter(has_text=text)).to_be_visible()
        expect(page.get_by_role("textbox", name="Comment")).to_be_focused()
    assert loads == []


def apply_for_certification(page):
    follow(page, "Apply for the certification of compliance")
    press(page, "Start")
    follow(page, "Continue")
    fill_in(page, {"Which version": "Final plat of April 2"})
    press(page, "Save and continue")
    attach(page, "Final plat or certified survey map", pdf_file("final plat.pdf", "plat"))
    attach(page, "Final maintenance agreement", pdf_file("agreement.pdf", "maintenance_agreement"))
    press(page, "Save and continue")
    sign_and_submit(page, "Olive Owner")


def ask(page, *, saying):
    follow(page, "Ask for information")
    send_letter(page, "Send the request", saying=saying)


def reply(page, replies):
    follow(page, "My cases")
    follow(page, re.compile("^Answer the request"))
    expect(page.get_by_role("group", name="Answer each item").get_by_role("textbox")).to_have_count(len(replies))
    fill_in(page, replies)
    press(page, "Send my answer")
    see(page, "The answer has been received.")


def mark_the_checklist(page):
    follow(page, "Checklist")
    loads = watch_for_page_loads(page)
    items = page.get_by_role("radiogroup").count()
    page.get_by_role("radio").first.focus()
    page.keyboard.type("nnm")
    see(page, f"3 of {items} marked, 2 not met")
    drafts = page.get_by_role("textbox", name="Draft comment")
    expect(drafts).to_have_count(2)
    drafts.last.select_text()
    drafts.last.press_sequentially("Name it.")  # These keys mark nothing here.
    expect(page.get_by_role("status")).to_have_text("Saved")
    check_accessible(page)
    page.get_by_role("radio").first.focus()
    page.keyboard.type("jka")
    expect(drafts).to_have_count(1)
    assert loads == []
    press(page, "Mark the rest met")
    see(page, f"{items} of {items} marked, 1 not met")
    expect(drafts).to_have_value("Name it.")
    page.get_by_role("radio", name="Met", exact=True).nth(1).check()
    expect(page.get_by_role("status").last).to_have_text("Saved")
    see(page, f"{items} of {items} marked, 0 not met")
    expect(page.get_by_role("radio", name="Not applicable").first).to_be_checked()
    check_accessible(page)
