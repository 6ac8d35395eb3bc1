from datetime import date

from tests.browser.pages import check_accessible, see, send_letter


def test_a_determination_reaches_the_owner(village, visit):
    case = village.file().case
    village.go_to(date(2027, 3, 3))

    reviewer = visit(village.reviewer, f"{case.get_absolute_url()}determination/")
    reviewer.get_by_label("Stormwater management plan").check()
    reviewer.get_by_label("Required", exact=True).check()
    reviewer.get_by_label("Reason").fill("The barn drains straight to the lake.")
    check_accessible(reviewer)
    send_letter(reviewer, "Send the determination", saying="March 3, 2027")
    see(reviewer, "Determination made.")

    owner = visit(village.owner, case.get_absolute_url(), phone=True)
    see(owner, "The barn drains straight to the lake.")
    check_accessible(owner)
