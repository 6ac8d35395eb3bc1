"""What would go in with an answer is in view, and a paper filing's date can be put right."""

import re

from tests.browser.pages import check_accessible, follow, press, see
from tests.browser.steps import fill_in
from tests.reviews.support import TWO_ACRES, ask, change, due, march
from tests.village import fresh


def test_an_abandoned_change_is_seen_and_dropped_before_the_answer_goes(village, visit):
    application = village.file(**TWO_ACRES)
    ask(village, application)
    change(village, application, disturbed_sq_ft=39204, description="Build a barn and a shed.")
    owner = visit(village.owner, f"{application.get_absolute_url()}answer/")
    see(owner, "With these, a review period is 10 working days.")
    check_accessible(owner)
    follow(owner, re.compile("^Drop this change.*size of the work"))
    press(owner, "Drop the change")
    fill_in(owner, {"1. Show the stockpile.": "It is on sheet 2."})
    press(owner, "Send my answer")
    see(owner, "The answer has been received.")
    assert (fresh(application).filed.answers.description, due(application)) == ("Build a barn and a shed.", march(29))


def test_the_clerk_corrects_the_day_that_a_filing_came(village, visit):
    application = village.file_on_paper(disturbed_sq_ft=None)
    village.go_to(march(5))
    clerk = visit(village.clerk, application.get_absolute_url())
    follow(clerk, re.compile("^Correct this.*paper filing"))
    fill_in(clerk, {"Date received": "3/3/2027", "Why?": "The stamp says the 3rd."})
    check_accessible(clerk)
    clerk.get_by_role("main").get_by_role("button").first.click()
    see(clerk, "The due date for our answer is March 17, 2027.")
    press(clerk, "Make the correction")
    see(clerk, "Corrected.")
    assert due(application) == march(17)
