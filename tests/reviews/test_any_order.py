"""Facts entered in any order give the clock that their true order gives. The application came in on March 1."""

from itertools import permutations

import pytest

from office.letters import deliveries
from reviews.services import filing, out_of_order, requests
from tests.reviews.support import (
    TWO_ACRES,
    answer,
    april,
    ask,
    ask_county,
    due,
    march,
    record_mailed,
    refused,
    state,
    words,
)
from tests.village import fresh


def periods(application):
    return [(each.received_on, each.ended_on) for each in fresh(application).periods.order_by("received_on")]


def key_in(village, application, on, **details):
    return answer(village, application, village.clerk, on=on, note=f"Came on {on}.", **details)


def mailed(village, letter, on, answered=None):
    deliveries.record_sent(fresh(letter).addressed, how="mailed", on=on, answered=answered, **village.by(village.clerk))


@pytest.fixture
def unrecorded(village):
    """Twenty days, so due March 29. The request went on the 15th, and a version is keyed in on the 22nd."""
    application = village.file_on_paper(**TWO_ACRES)
    village.go_to(march(15))
    letter = ask(village, application)
    village.go_to(march(22))
    key_in(village, application, march(19))
    return application, letter


def test_a_request_recorded_after_a_new_version_asks_whether_that_was_the_answer(village, unrecorded):
    application, letter = unrecorded
    assert out_of_order.possible_answer(letter).version == 2
    with refused("Version 2 came in on March 19, 2027"):
        mailed(village, letter, march(15))
    assert state(application) == "in_review"


def test_if_it_was_the_answer_a_new_period_runs_from_the_day_it_came(village, unrecorded):
    application, letter = unrecorded
    mailed(village, letter, march(15), answered=True)
    assert (state(application), due(application)) == ("in_review", april(16))
    assert periods(application) == [(march(1), march(15)), (march(19), None)]
    assert "April 16, 2027" in words(application.case.letters.last())


@pytest.mark.parametrize(("on", "answered"), [(march(15), False), (march(22), None)])
def test_a_version_that_was_no_answer_or_came_before_the_request_left_restarts_nothing(
    village, unrecorded, on, answered
):
    application, letter = unrecorded
    mailed(village, letter, on, answered)
    assert (state(application), periods(application)) == ("waiting", [(march(1), on)])


@pytest.mark.parametrize("order", list(permutations(["agency answers", "we ask", "they answer"])))
def test_an_agencys_answer_a_second_request_and_its_answer_give_one_clock_in_every_order(village, order):
    application = village.file_on_paper(**TWO_ACRES)
    record_mailed(village, ask_county(village, application))
    agency, letter = application.requests.get(), ask(village, application)
    village.go_to(march(19))
    facts = {
        "agency answers": lambda: requests.record_agency_answer(agency, on=march(3), **village.by(village.clerk)),
        "we ask": lambda: mailed(village, letter, march(8), answered=True),
        "they answer": lambda: key_in(village, application, march(12)),
    }
    for name in order:
        facts[name]()
    assert periods(application) == [(march(1), march(1)), (march(3), march(8)), (march(12), None)]
    assert (state(application), due(application)) == ("in_review", april(9))


def test_an_agencys_answer_keyed_late_can_show_that_a_later_request_was_too_late(village):
    application = village.file()
    ask_county(village, application)
    agency = application.requests.get()
    village.go_to(march(22))
    ask(village, application)
    with refused("ended on March 17, 2027, so the application will be approved by law"):
        requests.record_agency_answer(agency, on=march(3), **village.by(village.clerk))
    requests.record_agency_answer(agency, on=march(3), confirmed=True, **village.by(village.clerk))
    assert (state(application), fresh(application).decided_on) == ("deemed_approved", march(18))


def test_a_paper_answer_that_came_before_the_online_one_starts_the_period(village):
    application = village.file()
    ask(village, application)
    village.go_to(march(10))
    answer(village, application)
    with refused("before version 2"):
        key_in(village, application, march(8))
    key_in(village, application, march(8), confirmed=True)
    assert (periods(application), due(application)) == ([(march(1), march(1)), (march(8), None)], march(22))


def test_a_withdrawal_keyed_after_a_later_request_ends_the_clock_on_its_own_day(village):
    application = village.file()
    village.go_to(march(12))
    ask(village, application)
    filing.withdraw(application, on=march(10), **village.by(village.clerk))
    assert (periods(application), fresh(application).clock.ended_by) == ([(march(1), march(10))], "withdrawal")
