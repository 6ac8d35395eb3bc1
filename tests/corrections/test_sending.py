"""The pole barn is filed on paper on March 1, 2027, and is due on March 15."""

import pytest

from office.letters import deliveries
from tests.corrections.support import correct, correction_page
from tests.reviews.support import approve, ask, disapprove, due, march, state
from tests.village import fresh


def mailed(village, write):
    application = village.file_on_paper()
    letter = write(village, application)
    village.go_to(march(12))
    return application, village.post(letter)


@pytest.mark.parametrize("write", [ask, disapprove, approve])
def test_the_clock_stops_on_the_corrected_day(village, write):
    application, letter = mailed(village, write)
    correct(village.clerk, "sending", letter.addressed, sent_on="3/2/2027")
    assert (fresh(letter).sent_on, fresh(application).clock.ended_on) == (march(2), march(2))
    assert fresh(application).decided_on == (None if write is ask else march(2))


@pytest.mark.parametrize("write", [ask, disapprove])
def test_a_letter_that_never_went_stopped_no_clock_and_is_back_in_the_tray(village, write):
    application, letter = mailed(village, write)
    correct(village.clerk, "sending", letter.addressed, mistake=True)
    assert (state(application), due(application), fresh(letter).is_waiting) == ("in_review", march(15), True)
    assert letter.addressed in deliveries.tray(village.clerk)
    village.post(letter)
    assert fresh(application).clock.ended_on == march(12)


@pytest.mark.parametrize("write", [ask, disapprove])
def test_a_notice_that_really_left_too_late_means_approval_by_law_and_says_so_first(village, write):
    application, letter = mailed(village, write)
    village.go_to(march(18))
    warned = correction_page(village.clerk, "sending", letter.addressed).send(sent_on="3/16/2027", reason="Postmark.")
    assert "approved by law at once" in warned and state(application) != "deemed_approved"
    warned.preview(confirmed=True).save()
    assert (state(application), fresh(application).decided_on) == ("deemed_approved", march(16))


def test_an_approval_is_not_undone_by_saying_that_it_never_went(village):
    application, letter = mailed(village, approve)
    assert (
        "stands" in correction_page(village.clerk, "sending", letter.addressed, mistake=True).send(reason="?").problems
    )
    assert (state(application), fresh(letter).sent_on) == ("approved", march(12))
