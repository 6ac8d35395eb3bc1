"""An agreement from its draft to the Register of Deeds, and a pond three years after its permit."""

import re
from datetime import date

from tests.bmps import steps
from tests.browser.pages import check_accessible, follow, press, see, send_letter
from tests.browser.steps import attach, choose, fill_in, pdf_file
from tests.village import SUBDIVISION, fresh


def test_an_agreement_is_drafted_on_a_phone_approved_and_recorded(village, visit):
    application = village.draft(**SUBDIVISION)
    owner = visit(village.owner, application.get_absolute_url(), phone=True)
    follow(owner, "Have the portal draft it")
    follow(owner, "Add a practice")
    fill_in(owner, {"Name": "Pond 1", "Location": "Outlot 1", "Width of its access": "20"})
    owner.get_by_label("Type").select_option(label="Wet detention pond")
    choose(owner, "It takes runoff from more than one lot", "It is on an outlot")
    press(owner, "Add it")
    follow(owner, "Fill in the details")
    fill_in(owner, {"Legal description": "Lots 1 to 9 and Outlot 1 of Sample Ridge."})
    attach(owner, "Survey map (optional)", pdf_file("Survey.pdf", "plat"))
    press(owner, "Save")
    follow(owner, "Use the draft")
    press(owner, "Add it to my application")
    see(owner, "In your application")
    check_accessible(owner)
    village.submit(application)

    reviewer = visit(village.reviewer, application.get_absolute_url())
    follow(reviewer, "Review it")
    follow(reviewer, "Review it")
    for provision in reviewer.get_by_role("radio", name="Met", exact=True).all():
        provision.check()
    check_accessible(reviewer)
    send_letter(reviewer, "Send the letter", saying="at the same time as the plat")

    owner.reload()
    follow(owner, "It has been recorded")
    owner.get_by_role("textbox", name="Document number", exact=True).fill("4700001")
    fill_in(owner, {"Date recorded": "3/1/2027", "Document number of the plat": "4700000"})
    attach(owner, "The recorded copy", pdf_file("Recorded.pdf", "recorded_agreement"))
    press(owner, "Save")
    see(owner, "March 1, 2027 as document 4700001")


def test_a_sold_pond_fails_its_inspection_and_the_village_charges_for_the_repair(village, visit):
    pond = steps.pond_in_service(village)
    village.go_to(date(2030, 3, 4))
    clerk = visit(village.clerk)
    follow(clerk, "Ponds")
    follow(clerk, str(pond))
    follow(clerk, "Change who is responsible")
    choose(clerk, "Someone else")
    fill_in(clerk, {"Name": "Bea Buyer", "Mailing address": "9 Outlot Ct\nSampleton, WI 53000", "From": "5/15/2029"})
    send_letter(clerk, "Record the change")

    inspector = visit(village.inspector, phone=True)
    see(inspector, f"Inspect {pond}")
    follow(inspector, re.compile("^Open: "))
    follow(inspector, "Record an inspection")
    choose(inspector, "It needs work")
    fill_in(inspector, {"What you found": "The outlet is blocked.", "Work that the owner must do": "Clear it."})
    press(inspector, "Record the inspection")
    see(inspector, "Dear Bea Buyer")
    press(inspector, "Record the inspection")
    see(inspector, "Repairs due April 3, 2030")
    check_accessible(inspector)
    steps.mail_the_tray(village)

    village.go_to(date(2030, 4, 8))
    follow(clerk, "Record work by the Village")
    choose(clerk, "Notice of March 4, 2030")
    fill_in(clerk, {"What was done": "Cleared the outlet.", "What it cost": "1,840"})
    press(clerk, "Record the work")
    follow(clerk, "Prepare the special charge")
    send_letter(clerk, "Issue the statement", saying="$1,840.00 is to be charged")
    see(clerk, "Special charge SC-2030-0001")
    assert fresh(pond.permit).state == "terminated"
