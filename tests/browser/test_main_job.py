"""One pole barn, from “Do I need a permit?” on a phone to the termination letter in the print tray."""

import re
from datetime import date
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from cases.models import FeeRate, Mail
from tests.browser.pages import check_accessible, follow, press, see, send_letter, set_checked, type_in
from tests.browser.steps import (
    attach,
    choose,
    create_an_account,
    fill_in,
    heading,
    pdf_file,
    print_the_tray,
    record_the_tray_as_mailed,
    sign_and_submit,
)

NOTE = "The neighbor phoned about the ditch."


@pytest.mark.parametrize(
    "how",
    [
        pytest.param({}, id="with a pointer"),
        pytest.param({"keys_only": True, "phone": True}, id="by keyboard at 320 pixels", marks=pytest.mark.slow),
    ],
)
def test_a_pole_barn_from_screening_to_termination(village, visit, how):
    FeeRate.objects.create(
        item="small_permit", flat_cents=150_00, effective_on=date(2027, 1, 1), set_by=village.administrator
    )
    owner = visit(**{**how, "phone": True})
    screens = [owner.url]
    owner.on("framenavigated", lambda frame: frame.parent_frame or screens.append(frame.url))
    find_out_what_is_needed(owner)
    create_an_account(owner, "Hazel Home", "hazel@sampleton.example")
    apply(owner)
    assert len(screens) <= 9 and screens[-1].endswith("/submitted/"), screens
    see(owner, "by the end of March 15, 2027")  # Ten working days from Monday, March 1.
    see(owner, "Pay $150")
    confirm_the_address(owner)

    village.go_to(date(2027, 3, 3))
    reviewer = visit(village.reviewer, **how)
    take_it_and_ask(reviewer)

    village.go_to(date(2027, 3, 8))
    answer(owner)
    see(owner, "by the end of March 22, 2027")
    expect(owner.get_by_role("main")).not_to_contain_text(NOTE)

    approve_with_an_assurance(reviewer)
    follow(owner, "My cases")
    see(owner, "Provide $2,000")
    clerk = visit(village.clerk, **how)
    follow(clerk, "Cases")
    follow(clerk, "Pole barn")
    check_accessible(clerk)
    expect(clerk.get_by_role("link", name="Issue the permit")).to_have_count(0)
    follow(clerk, "Record a payment")
    press(clerk, "Record the payment")
    receive_the_assurance(clerk)
    follow(clerk, "Issue the permit")
    send_letter(clerk, "Issue the permit", saying="Keep the silt fence until the grass is up.")

    follow(owner, "My cases")
    see(owner, "Work may go ahead under its conditions until the end of December 31, 2027.")
    check_accessible(owner)

    village.go_to(date(2027, 9, 20))
    ask_for_the_final_inspection(owner)
    close_out(clerk)
    follow(clerk, "Print the letter and its DNR copy")
    check_accessible(clerk)
    printed = " ".join(print_the_tray(clerk))
    assert "3 State St" in printed
    assert "September 20, 2027" in printed
    record_the_tray_as_mailed(clerk)

    follow(owner, "My cases")
    see(owner, "the permit was closed on September 20, 2027")


def find_out_what_is_needed(page):
    check_accessible(page)
    follow(page, "Do I need a permit?")
    fill_in(page, {"What is the project?": "Pole barn"})
    choose(page, "No, or only part")
    press(page, "Continue")
    fill_in(page, {"How much ground": "40 x 80", "New hard surface": "30 x 40"})
    check_accessible(page)
    press(page, "Continue")
    heading(page, "You need a stormwater permit")
    see(page, "$150")
    check_accessible(page)
    choose(page, "I own the land")
    press(page, "Apply for the stormwater permit")


def apply(page):
    heading(page, "Who, where and when")
    for known in ("Project name", "Name", "Email"):
        expect(page.get_by_role("textbox", name=re.compile(f"^{known}"))).to_have_count(0)
    fill_in(page, {"Mailing address": "5 Barn Rd\nSampleton, WI 53000", "Daytime phone": "262-555-0110"})
    choose(page, "At the mailing address")
    fill_in(page, {"Tax keys": "MRTT 0336.011", "When will work start?": "6/1/2027", "When will the gr": "9/1/2027"})
    check_accessible(page)
    press(page, "Save and continue")
    for picture in ("Silt fence", "Tracking pad", "Seed and straw"):
        set_checked(page.get_by_role("checkbox", name=picture))
    page.wait_for_function("() => [...document.images].every((each) => each.naturalWidth)")
    choose(page, "The landowner")
    attach(page, "Site sketch", pdf_file("sketch.pdf"))
    check_accessible(page)
    press(page, "Save and continue")
    for words in ("3,200 sq ft", "5 Barn Rd, Sampleton", "Put in the silt fence and the tracking pad before any"):
        see(page, words)
    check_accessible(page)
    sign_and_submit(page, "Hazel Home")
    check_accessible(page)


def confirm_the_address(page):
    """Until then, a letter counts only on paper."""
    mail = Mail.objects.get(to="hazel@sampleton.example", body__contains="/confirm/")
    page.goto(urljoin(page.url, re.search(r"/accounts/email/confirm/\S+/", mail.body)[0]))
    press(page, "Confirm it")
    see(page, "Your email address is confirmed.")


def take_it_and_ask(page):
    expect(page.get_by_role("listitem").filter(has_text="Pole barn")).to_contain_text("Due Mar 15")
    check_accessible(page)
    follow(page, "Review: Pole barn")
    follow(page, "Assign")
    choose(page, "Rita Reviewer")
    press(page, "Assign")
    follow(page, "Add a private note")
    type_in(page.get_by_role("textbox", name="Note"), NOTE)
    press(page, re.compile("note"))
    follow(page, "Today")
    follow(page, "Review: Pole barn")
    see(page, "Rita Reviewer · Reassign")
    see(page, NOTE)
    check_accessible(page)
    follow(page, "Ask for information")
    fill_in(page, {"What do you need?": "Show the soil pile."})
    send_letter(page, "Send the request", saying="Show the soil pile.")
    see(page, "The clock has stopped.")


def answer(page):
    follow(page, "My cases")
    follow(page, re.compile("^Answer the request"))
    fill_in(page, {"1. Show the soil pile.": "It is north of the barn."})
    set_checked(page.get_by_role("checkbox", name="sketch.pdf"), False)
    attach(page, "Site sketch", pdf_file("with the pile.pdf", revision=1))
    check_accessible(page)
    press(page, "Send my answer")
    see(page, "The answer has been received.")
    check_accessible(page)


def approve_with_an_assurance(page):
    page.reload()
    follow(page, "See what changed in version 2")
    see(page, "with the pile.pdf")
    check_accessible(page)
    page.go_back()
    follow(page, "Plans and comments")
    see(page, "It is north of the barn.")
    press(page, "Close comment 1")
    see(page, "Closed")
    follow(page, "Approve")
    choose(page, "Required")
    terms = {"Permit expires": "12/31/2027", "Estimated cost": "2400", "Amount required": "2,000"}
    fill_in(page, {**terms, "Special conditions": "Keep the silt fence until the grass is up."})
    check_accessible(page)
    send_letter(page, "Send the letter", saying="with the pile.pdf")


def receive_the_assurance(page):
    follow(page, "Receive the assurance")
    choose(page, "Cash")
    send_letter(page, "Record it and send the statement", saying="$2,000")


def ask_for_the_final_inspection(page):
    follow(page, "Pole barn")
    follow(page, "Work finished? Close out the permit")
    check_accessible(page)
    follow(page, "Ask for the inspection")
    press(page, "Ask for the inspection")
    see(page, "The office has your request.")


def close_out(page):
    follow(page, "Today")
    see(page, "final inspection")
    follow(page, "Pole barn")
    follow(page, re.compile("^Permit SW"))
    follow(page, "Close-out")
    for condition in ("As-built survey", "Verification", "Recorded maintenance agreement"):
        follow(page, re.compile(f"^Record a finding ?: {condition}"))
        choose(page, "It does not apply")
        fill_in(page, {"Reason or note": "No permanent practice."})
        press(page, "Record the finding")
    follow(page, re.compile("^Record a finding ?: Final inspection"))
    choose(page, "It passes")
    fill_in(page, {"Plant cover": "85", "What you found": "Thick grass all round."})
    press(page, "Record the finding")
    follow(page, "Release and terminate")
    choose(page, "The office finds")
    send_letter(page, "Release and terminate", saying="$2,000")
