from datetime import date

from cases.changes import note_change
from tests.assurances.steps import phase
from tests.browser.pages import check_accessible, follow, press, see, send_letter
from tests.permits.steps import issue


def test_an_applicant_itemizes_the_cost_estimate_on_a_phone(village, visit):
    case = village.file().case
    page = visit(village.owner, f"/cases/{case.number}/assurance/estimate/", phone=True)
    page.get_by_label("Item 1", exact=True).fill("Silt fence")
    page.get_by_label("Item 1: Quantity").fill("400")
    press(page, "Add more rows")
    page.get_by_label("Item 8", exact=True).fill("Pond")
    page.get_by_label("Item 8: Unit price").fill("18,000")
    press(page, "Save the estimate")
    see(page, "Enter a price.")
    check_accessible(page)
    page.get_by_label("Item 1: Unit price").fill("3.25")
    press(page, "Save the estimate")
    follow(page, "a cost estimate of $19,300.00")
    see(page, "$1,300.00")
    check_accessible(page)


def test_a_clerk_receives_one_letter_of_credit_for_two_phases_and_draws_on_it(village, visit):
    case = village.file().case
    first, _ = phase(village, case, 2000000), phase(village, case, 3000000)
    note_change(case.pk)  # They were granted with no service around them.
    page = visit(village.clerk, case.get_absolute_url())
    follow(page, "Assurance")
    follow(page, "Receive an assurance")
    page.get_by_label("Irrevocable letter of credit").check()
    page.get_by_label("Bank or surety").fill("Sample Bank")
    send_letter(page, "Record it and send the statement", saying="$50,000.00")
    issue(village, first)

    follow(page, "Give notice of a draw")
    page.get_by_label("Required work has not been done properly").check()
    page.get_by_label("What work will it pay for?").fill("Seed the north slope.")
    page.get_by_label("The most that you may need").fill("3,000")
    page.get_by_label("Draw nothing before").fill("3/11/2027")
    send_letter(page, "Send the notice")
    see(page, "nothing will be drawn before March 11, 2027")

    village.go_to(date(2027, 3, 11))
    page.reload()
    follow(page, "Draw")
    page.get_by_label("Mailing address of the bank or surety").fill("5 Vault St\nSampleton, WI 53000")
    page.get_by_label("Amount").fill("2,400")
    send_letter(page, "Draw it", saying="Pay $2,400.00 to Village of Sampleton")
    see(page, "$2,400.00 was demanded from Sample Bank")
    see(page, "The office holds $47,600.00")
    check_accessible(page)
    follow(page, "Record the answer")
    page.get_by_label("Check or confirmation number").fill("70415")
    check_accessible(page)
    send_letter(page, "Record it", saying="It paid $2,400.00")
    follow(page, "Fees")
    see(page, "Check from Sample Bank")
    follow(page, "Assurance")

    follow(page, "Assurances")
    page.get_by_label("Held on").fill("3/10/2027")
    press(page, "Show")
    see(page, "$50,000.00 held on March 10, 2027")
    check_accessible(page)
