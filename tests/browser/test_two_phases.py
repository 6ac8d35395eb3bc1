"""One site through two phases, a sale, a partial release, a draw and close-out, and then its pond."""

import re
from datetime import date

from cases.models import Mail
from permits.services.assurances import receiving
from permits.services.permit import close_out, issuance
from reviews.models import Application
from tests.bmps import steps
from tests.browser.pages import check_accessible, follow, press, see, send_letter
from tests.browser.steps import choose, fill_in
from tests.village import CONTRACTOR, SUBDIVISION, fresh


def test_a_two_phase_site_changes_hands_closes_out_and_keeps_its_pond(village, visit):
    secured = {"assurance_cents": 20_000_00, "estimate_cents": 20_000_00}
    first = village.approve_permit(village.file(**SUBDIVISION), phase="Phase A", **secured)
    receiving.receive(first, form="cash", cents=20_000_00, provided_by="Olive Owner", **village.by(village.clerk))
    issuance.issue(first, **village.by(village.clerk))
    case, pond = first.case, steps.add_pond(village, first.case)
    reviewer, clerk = visit(village.reviewer, first.get_absolute_url()), visit(village.clerk)

    add_phase_b(reviewer)
    ask_for_the_transfer(visit(village.owner, first.get_absolute_url(), phone=True))
    verify_the_transfer(clerk, reviewer)
    village.owner = village.user("Nina Newowner")
    invitation = Mail.objects.get(to=village.owner.email, carries_secret=True)
    buyer = visit(village.owner, re.search(r"/invitations/\w+/", invitation.body)[0], phone=True)
    press(buyer, "Accept the invitation")

    village.go_to(date(2027, 7, 1))
    release_a_part(buyer, reviewer, first)
    draw(clerk, case)
    see(clerk, "The office holds $12,500.00")  # 20,000 less 5,000 released and 2,500 drawn.

    village.go_to(date(2027, 10, 1))
    steps.recorded(village, case)
    for permit in case.permits.all():
        send_in_the_evidence(village, permit)
        terminate(clerk, permit)
    assert [(each.state, each.held_cents) for each in case.permits.all()] == [("terminated", 0)] * 2

    village.go_to(date(2028, 10, 2))
    inspector = visit(village.inspector, pond.get_absolute_url(), phone=True)
    follow(inspector, "Record an inspection")
    choose(inspector, "It is in good order")
    fill_in(inspector, {"What you found": "The outlet is clear."})
    press(inspector, "Record the inspection")
    see(inspector, "The outlet is clear.")
    assert fresh(first).state == "terminated"


def add_phase_b(reviewer):
    follow(reviewer, "Add a phase")
    fill_in(reviewer, {"Name of the phase": "Phase B", "Work that it covers": "Paving.", "Permit expires": "12/31/27"})
    choose(reviewer, "None required")
    press(reviewer, "Add the phase")
    follow(reviewer, "Issue the permit")
    send_letter(reviewer, "Issue the permit", saying="Phase B")


def ask_for_the_transfer(owner):
    follow(owner, "Transfer the permit to a new landowner")
    fill_in(owner, {"How and when": "Sold on March 1.", "Type your full name": "Olive Owner"})
    buyer = {"Name": "Nina Newowner", "Mailing address": "9 New St", "Daytime phone": "262-555-0109"}
    fill_in(owner.get_by_role("group", name="The new landowner"), {**buyer, "Email": "nina@sampleton.example"})
    for role in ("Their erosion control installer", "Their project engineer"):
        fold = owner.locator("details", has_text=role)
        fold.locator("summary").click()
        fill_in(fold, dict(zip(buyer, CONTRACTOR.values(), strict=True)))
    check_accessible(owner)
    press(owner, "Submit the request")
    see(owner, "The new landowner must provide $20,000.00")


def verify_the_transfer(clerk, reviewer):
    clerk.goto(review_page := Application.objects.get(kind="transfer").get_absolute_url())
    follow(clerk, "Receive it")
    choose(clerk, "Cash")
    fill_in(clerk, {"Provided by": "Nina Newowner"})
    send_letter(clerk, "Record it and send the statement")
    reviewer.goto(review_page)
    follow(reviewer, "Verify the transfer")
    send_letter(reviewer, "Send the letter", saying="Nina Newowner becomes the holder")


def release_a_part(holder, reviewer, permit):
    holder.goto(permit.get_absolute_url())
    see(holder, "Held by Olive Owner")
    follow(holder, "Ask for part of the assurance back")
    fill_in(holder, {"Amount to release": "$8,000", "Which parts": "The pond.", "Type your full name": "Nina Newowner"})
    press(holder, "Submit the request")
    reviewer.goto(holder.url)
    follow(reviewer, "Approve")
    fill_in(reviewer, {"Amount to release": "5,000"})
    send_letter(reviewer, "Send the letter", saying="We still hold $15,000.00")


def draw(clerk, case):
    clerk.goto(case.get_absolute_url())
    follow(clerk, "Assurance")
    follow(clerk, re.compile("^Give notice of a draw"))
    choose(clerk, "Required work has not been done")
    fill_in(clerk, {"What work": "Seed the slope.", "The most": "3,000", "Draw nothing before": "7/1/2027"})
    send_letter(clerk, "Send the notice")
    follow(clerk, "Draw")
    fill_in(clerk, {"Amount": "2,500"})
    send_letter(clerk, "Draw it")


def send_in_the_evidence(village, permit):
    for condition in ("as_built", "verification"):
        close_out.submit_evidence(permit, condition, documents=[village.upload()], **village.by(village.owner))


def terminate(clerk, permit):
    clerk.goto(permit.get_absolute_url())
    follow(clerk, "Close-out")
    for condition in ("As-built survey", "Verification", "Recorded maintenance agreement"):
        follow(clerk, re.compile(f"^Record a finding ?: {condition}"))
        choose(clerk, "Accept it")
        press(clerk, "Record the finding")
    follow(clerk, re.compile("^Record a finding ?: Final inspection"))
    choose(clerk, "It passes")
    fill_in(clerk, {"Plant cover": "85%", "What you found": "Thick grass."})
    press(clerk, "Record the finding")
    button = "Release and terminate" if permit.held_cents else "Terminate the permit"
    follow(clerk, button)
    choose(clerk, "The office finds")
    send_letter(clerk, button, saying="Nina Newowner")
