import re
from datetime import date

from django.urls import reverse
from playwright.sync_api import expect

from cases.models import Case
from permits.models.construction import Repair
from permits.services.construction import repairs
from tests.browser.pages import check_accessible, follow, press, see, send_letter
from tests.browser.steps import approve, attach, choose, fill_in, heading, print_the_tray
from tests.enforcement import steps
from tests.permits.steps import secured, settle_conditions
from tests.reviews.support import march


def photo(name):
    return {"name": name, "mimeType": "image/jpeg", "buffer": steps.jpeg()}


def from_today(page, link):
    """A case's later tasks are folded under its first."""
    page.get_by_text("more on Pole barn").click()
    follow(page, link)


def hand_over(page):
    follow(page, "record the service")
    choose(page, "Handed over")
    press(page, "Record the service")


def test_from_a_complaint_about_an_unpermitted_site_to_an_after_the_fact_permit(village, visit):
    steps.set_up_citations(village)
    resident = visit(phone=True)
    follow(resident, "Report a problem")
    choose(resident, "Digging or grading")
    fill_in(resident, {"Where is it?": "9 Mill Road", "Your name": "Nora Neighbor"})
    resident.get_by_label("Photos").set_input_files(photo("trucks.jpg"))
    check_accessible(resident)
    press(resident, "Send the report")
    see(resident, "C-2027-0001")

    inspector = visit(village.inspector)
    follow(inspector, "Read it: Complaint C-2027-0001")
    expect(inspector.get_by_role("img", name="Photo trucks.jpg")).to_have_js_property("naturalWidth", 120)
    follow(inspector, "Open a new case")
    owner = {"Landowner (": "Max Mover", "Landowner's last": "9 Mill Road\nSampleton, WI 53000"}
    fill_in(inspector, {"Name for the case": "Filling on Mill Road", "Tax keys": "MRTT 0400.001", **owner})
    fill_in(inspector, {"Address of the site": "9 Mill Road"})
    fill_in(inspector, {"Landowner's phone": "262-555-0130"})
    press(inspector, "Open the case")
    follow(inspector, "Open a violation")
    fill_in(inspector, {"What you found": "A quarter acre is stripped and filled."})
    attach(inspector, "Photos and other evidence", photo("fill.jpg"))
    press(inspector, "Open the violation")
    follow(inspector, "Write the notice")
    fill_in(inspector, {"Date for action 1": "3/5/2027"})
    check_accessible(inspector)
    send_letter(inspector, "Issue the notice", saying="Apply for a stormwater permit.")
    hand_over(inspector)
    see(inspector, "Notice served")

    village.go_to(march(8))
    follow(inspector, "Today")
    see(inspector, "Apply for a stormwater permit.")
    follow(inspector, "Open: Filling on Mill Road")
    follow(inspector, "Order work to stop")
    send_letter(inspector, "Issue the order", saying="Stop all work on this site now")
    hand_over(inspector)
    placard = inspector.request.get(inspector.get_by_role("link", name="Placard").get_attribute("href"))
    assert "STOP WORK" in steps.pages_of(placard.body())[0]
    case = Case.objects.get()
    resident.goto("/register/stop-work-orders/?status=in_force")
    see(resident, "9 Mill Road")

    follow(inspector, "Issue a citation")
    fill_in(inspector, {"Date of birth": "7/4/1970", "Court date": "4/14/2027"})
    inspector.get_by_label("Time of the offense").fill("08:15")
    inspector.get_by_label("Court time").fill("18:00")
    send_letter(inspector, "Issue the citation", saying="deposit of $313.00")
    hand_over(inspector)
    check_accessible(inspector)

    village.go_to(march(10))
    reviewer = visit(village.reviewer, case.get_absolute_url())
    follow(reviewer, "Enter a paper filing on this case")
    fill_in(reviewer, {"The work": "Fill and grade the back lot.", "Ground disturbed": "11,000"})
    choose(reviewer, "The landowner installs")
    press(reviewer, "Record the filing")
    approve(reviewer, expires="12/31/2027")
    send_letter(reviewer, "Send the letter")
    follow(reviewer, re.compile("^To print"))
    print_the_tray(reviewer)
    press(reviewer, "Record as sent")
    assert case.permits.get().state == "active"

    inspector.reload()
    follow(inspector, "Check the fix")
    choose(inspector, "Yes, close it")
    choose(inspector, "Apply for a stormwater permit.")
    fill_in(inspector, {"What you found": "The site now has its permit."})
    send_letter(inspector, "Send the letter", saying="Stop-work order of March 8, 2027")
    see(inspector, "Corrected March 10, 2027.")
    see(inspector, "$1,000.00 to $10,000.00")
    resident.reload()
    see(resident, "No stop-work order matches.")


def test_from_a_failed_inspection_through_emergency_work_and_an_appeal_to_termination(village, visit):
    permit = secured(village)
    inspector = visit(village.inspector, reverse("village_inspection", args=[permit.case.number]))
    inspector.get_by_label("Stage of the work").fill("Rough grading")
    inspector.get_by_role("group", name="Silt fence").get_by_label("Needs repair").check()
    inspector.get_by_label("What and where: Silt fence").fill("Flat for 40 feet.")
    press(inspector, "Mark the rest as not in use")
    press(inspector, "Send the report")
    heading(inspector, re.compile("^Village inspection, March 1"))

    follow(inspector, "Enforcement")
    check_accessible(inspector)
    follow(inspector, "Open as a violation")
    press(inspector, "Open the violation")
    heading(inspector, "Not maintaining erosion control or stormwater practices")
    follow(inspector, "Record emergency work")
    choose(inspector, "The site was an immediate threat")
    fill_in(inspector, {"What made it necessary?": "A storm was due.", "What was done": "We rebuilt the fence."})
    send_letter(inspector, "Issue the notice", saying="took emergency action")

    clerk = visit(village.clerk)
    from_today(clerk, "Recover the cost: Pole barn")
    follow(clerk, "Recover the cost")
    choose(clerk, "Take it from the financial assurance")
    fill_in(clerk, {"Amount": "1,200", "What it is made up of": "Crew and fence."})
    press(clerk, "Record it")
    expect(clerk.locator(".paper")).to_contain_text("written notice")
    press(clerk, "Record it")
    follow(clerk, "Draw the cost")
    send_letter(clerk, "Draw the cost")
    see(clerk, "$1,200.00 drawn from the assurance")

    owner = visit(village.owner, permit.case.get_absolute_url(), phone=True)
    follow(owner, "See violation V-2027-0001")
    check_accessible(owner)
    follow(owner, "Appeal Notice of emergency work")
    fill_in(owner, {"Why is it wrong": "There was no storm."})
    press(owner, "File the appeal")
    see(owner, "The decision is stayed")
    check_accessible(owner)

    follow(clerk, "Today")
    from_today(clerk, "Set the hearing: Pole barn")
    fill_in(clerk, {"Date of the hearing": "4/7/2027", "Place": "Village Hall"})
    clerk.get_by_label("Time").fill("18:00")
    send_letter(clerk, "Send the notice", saying="April 7, 2027 at 6:00 p.m.")
    village.go_to(date(2027, 4, 8))
    follow(clerk, "Record the published notice")
    fill_in(clerk, {"Newspaper": "Sample Times", "First printed": "3/24/2027", "Printed again": "3/31/2027"})
    press(clerk, "Record it")
    follow(clerk, "Record the decision")
    choose(clerk, "Affirmed")
    fill_in(clerk, {"The decision and its reasons": "The forecast was for two inches."})
    send_letter(clerk, "Record the decision", saying="affirmed the decision")
    follow(clerk, re.compile("^Correct this.*affirmed"))
    fill_in(clerk, {"Date of the decision": "4/7/2027", "Why?": "It decided on the night of the hearing."})
    check_accessible(clerk)
    press(clerk, "See what it changes")
    press(clerk, "Make the correction")
    see(clerk, "Affirmed, April 7, 2027")
    follow(clerk, "Record a court's order")
    choose(clerk, "It sent the appeal back")
    fill_in(clerk, {"What it ordered": "Circuit Court, 27-CV-1: hear the forecast evidence."})
    check_accessible(clerk)
    send_letter(clerk, "Record the order", saying="a court sent this appeal back")
    see(clerk, "The decision is stayed")
    follow(clerk, "Withdraw the appeal")
    press(clerk, "Withdraw the appeal")

    settle_conditions(village, permit)
    clerk.goto(f"{permit.get_absolute_url()}close-out/")
    see(clerk, "A repair is not recorded as done.")
    see(clerk, "Violation V-2027-0001 is open")
    expect(clerk.get_by_role("link", name="Release and terminate")).to_have_count(0)

    owner.goto(inspector.url)
    follow(owner, "Report that it is fixed")
    fill_in(owner, {"What was done?": "The slope is sodded."})
    attach(owner, "Photos of the finished work", photo("sod.jpg"))
    press(owner, "Send the report")
    inspector.reload()
    follow(inspector, "Check the fix")
    choose(inspector, "Yes, close it")
    fill_in(inspector, {"What you found": "The sod has taken."})
    send_letter(inspector, "Send the letter", saying="was corrected on April 8, 2027")

    repairs.complete(Repair.objects.get(), note="The fence is rebuilt.", **village.by(village.inspector))
    clerk.reload()
    follow(clerk, "Release and terminate")
    choose(clerk, "The office finds")
    send_letter(clerk, "Release and terminate", saying="$3,800.00")
    see(clerk, "Terminated April 8, 2027")
