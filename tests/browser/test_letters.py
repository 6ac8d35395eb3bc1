from datetime import date

from tests.browser.pages import check_accessible, follow, press, see
from tests.browser.steps import fill_in, print_the_tray
from tests.reviews.support import ask, state


def test_a_request_is_printed_recorded_redated_and_comes_back(village, visit):
    application = village.file_on_paper()
    letter = ask(village, application)
    clerk = visit(village.clerk, "/office/to-print/", phone=True)
    print_the_tray(clerk)
    village.go_to(date(2027, 3, 4))
    village.file_on_paper(title="Second barn")
    clerk.reload()
    check_accessible(clerk)
    press(clerk, "Record as sent")
    see(clerk, "3 letters recorded as sent.")  # Its receipt, its code and the request, and none of the second case's.
    assert state(application) == "waiting"

    clerk.goto(letter.get_absolute_url())
    clerk.get_by_role("link", name="Correct this").click()
    fill_in(clerk, {"On what day?": "3/1/2027", "Why?": "It went on Monday."})
    press(clerk, "See what it changes")
    see(clerk, "Sent on: was March 4, 2027, now March 1, 2027")
    check_accessible(clerk)
    press(clerk, "Make the correction")

    clerk.get_by_role("link", name="It came back").click()
    fill_in(clerk, {"What does the envelope": "No such number."})
    press(clerk, "Record that it came back")
    follow(clerk, "Print it")
    see(clerk, "Came back")
    assert "Show the stockpile." in " ".join(print_the_tray(clerk))
    assert state(application) == "waiting"
