from tests.browser.pages import check_accessible, follow, press, see, send_letter
from tests.browser.steps import attach, choose, fill_in, heading, pdf_file, sign_and_submit


def surface(page, number, name, area, *, plan, counts):
    row = page.get_by_role("group", name=f"Surface {number}", exact=True)
    fill_in(row, {"What is it?": name, "Square feet": area})
    row.get_by_label("New or old?").select_option(label=plan)
    row.get_by_label("Near the water?").select_option(label=counts)


def test_a_garage_with_a_rain_garden_goes_from_the_calculator_to_its_permit(village, visit):
    village.configure(administers_shoreland=True)

    owner = visit(village.owner, "/shoreland/", phone=True)
    choose(owner, "It touches a lake")
    fill_in(owner, {"Area of the whole lot": "20,000"})
    assert owner.get_by_label("Square feet").first.get_attribute("inputmode") == "text"  # It has an “x”.
    surface(owner, 1, "House and drive", "2,800", plan="Stays", counts="Within 300 ft")
    surface(owner, 2, "Garage", "24 x 30", plan="New", counts="Within 300 ft")
    press(owner, "Work it out")
    see(owner, "17.6% of the lot")  # 3,520 of 20,000.
    see(owner, "Allowed with a mitigation plan")
    surface(owner, 2, "Garage", "24 x 30", plan="New", counts="Treated")
    press(owner, "Work it out")
    see(owner, "14% of the lot")
    check_accessible(owner)

    follow(owner, "Apply for a shoreland permit")
    choose(owner, "I own the land")
    press(owner, "Start")
    follow(owner, "Continue")
    fill_in(owner, {"Project name": "Lake garage", "Tax keys": "MRTT 0336.011"})
    press(owner, "Save and continue")
    choose(owner, "One or more people")
    fill_in(owner, {"Mailing address": "1 Shore Dr\nSampleton, WI 53000", "Daytime phone": "262-555-0101"})
    press(owner, "Save and continue")
    fill_in(owner, {"What will you do?": "A garage that drains to a rain garden."})
    press(owner, "Save and continue")
    heading(owner, "Documents")
    for label in ("Drawing of the lot", "Runoff calculation", "Proof of treatment", "Schedule and draft"):
        attach(owner, label, pdf_file(f"{label.lower().replace(' ', '-')}.pdf"))
    press(owner, "Save and continue")
    sign_and_submit(owner, "Olive Owner")

    reviewer = visit(village.reviewer)
    follow(reviewer, "Review: Lake garage")
    see(reviewer, "14% of the lot")
    follow(reviewer, "Approve")
    send_letter(reviewer, "Send the letter", saying="Register of Deeds")

    follow(owner, "Go to your case")
    follow(owner, "Add the recorded copy")
    fill_in(owner, {"Document number": "4812345", "Date recorded": "3/1/2027"})
    attach(owner, "The recorded copy", pdf_file("recorded.pdf"))
    press(owner, "Save")
    check_accessible(owner)

    clerk = visit(village.clerk)
    see(clerk, "is ready to issue")
    follow(clerk, "Lake garage")
    follow(clerk, "Issue the permit")
    send_letter(clerk, "Issue the permit", saying="document 4812345")
    owner.reload()
    see(owner, "The work may go ahead.")
