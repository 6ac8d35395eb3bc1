"""A request for information restarts the clock (195-7F(1)(b), (2)(c), (3)(c))."""

from datetime import date

import pytest

from accounts.refusals import NeedsConfirmation
from cases.letters.layout import Recipient
from ordinance.review import Kind
from reviews.services import drafts, requests
from tests.reviews.support import (
    TWO_ACRES,
    answer,
    april,
    ask,
    ask_county,
    bring_in,
    change,
    disapprove,
    due,
    letter_of,
    mail_to,
    march,
    record_mailed,
    refused,
    replace_document,
    state,
    sweep_on,
    words,
)
from tests.village import fresh


def county_answers(village, letter, on, **details):
    return requests.record_agency_answer(letter.request, on=on, **details, **village.by(village.clerk))


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ({}, april(19)),  # Apr 6-9 (4), Apr 12-16 (9), Apr 19 (10).
        (TWO_ACRES, date(2027, 5, 3)),  # Apr 20-23 (14), Apr 26-30 (19), May 3 (20).
    ],
)
def test_a_request_stops_the_clock_and_the_answer_starts_a_full_new_period(village, answers, expected):
    application = village.file(**answers)
    village.go_to(march(15))
    ask(village, application)

    sweep_on(village, april(5))
    assert state(application) == "waiting"

    answer(village, application)
    assert (state(application), due(application)) == ("in_review", expected)
    assert [(each.ended_on, each.ended_by) for each in application.periods.all()] == [
        (march(15), "request"),
        (None, ""),
    ]


def test_a_restarted_period_lapses_like_the_first(village):
    application = village.file()
    ask(village, application)
    village.go_to(march(8))
    answer(village, application)

    sweep_on(village, march(23))  # Mar 9-12 (4), Mar 15-19 (9), Mar 22 (10).

    assert (state(application), fresh(application).decided_on) == ("deemed_approved", march(23))
    assert "ran from March 8, 2027" in words(letter_of(application, "deemed_approval"))


def test_a_request_after_the_period_is_too_late(village):
    application = village.file()
    village.go_to(march(16))

    with refused("ended on March 15, 2027"):
        ask(village, application)
    assert state(application) == "deemed_approved"


@pytest.mark.parametrize("items", [[], [" "]])
def test_a_request_must_ask_for_something(village, items):
    with refused("Say what you need"):
        requests.ask_applicant(village.file(), items=items, **village.by(village.reviewer))


def test_an_upload_that_nobody_asked_for_restarts_nothing(village):
    application = village.file()
    village.go_to(march(10))
    replace_document(village, application, "sketch", "better.pdf")

    receipt = answer(village, application, note="")

    assert (fresh(application).filed.version, due(application)) == (2, march(15))
    assert "stays March 15, 2027" in words(receipt)


def test_staff_are_warned_when_an_unasked_change_would_shorten_the_period(village):
    application = village.file(**TWO_ACRES)
    change(village, application, disturbed_sq_ft=40000)
    answer(village, application)

    assert due(application) == march(29)
    assert "different length" in mail_to(village.reviewer, "New version")[0].body


def test_the_new_period_has_the_length_that_the_answer_calls_for(village):
    application = village.file()
    ask(village, application)
    change(village, application, **TWO_ACRES)
    answer(village, application)

    assert due(application) == march(29)


@pytest.mark.parametrize(("kind", "copies"), [(Kind.PERMIT, []), (Kind.PRELIMINARY_LETTER, ["Plan Commission"])])
def test_a_request_to_an_agency_tells_the_applicant_and_under_f1_the_authorities(village, kind, copies):
    application = village.file(kind)

    letter = ask_county(village, application)

    assert state(application) == "waiting"
    assert [each.name for each in letter.deliveries.all()] == ["Olive Owner", "Sample County", *copies]


@pytest.mark.parametrize(("name", "question"), [("", "Is it a wetland?"), ("Sample County", " ")])
def test_a_request_to_an_agency_needs_the_agency_and_the_question(village, name, question):
    application = village.file()

    with refused("agency|from them"):
        requests.ask_agency(application, agency=Recipient(name, []), question=question, **village.by(village.reviewer))


def test_an_agencys_answer_restarts_the_clock_from_the_day_it_came_and_the_reviewer_hears(village):
    application = village.file()
    letter = ask_county(village, application)
    village.go_to(march(10))

    county_answers(village, letter, march(8))

    assert due(application) == march(22)  # Mar 9-12 (4), Mar 15-19 (9), Mar 22 (10).
    assert "March 22, 2027" in mail_to(village.reviewer, "Sample County answered")[0].body
    with refused("not waiting"):
        county_answers(village, letter, march(9))


def test_the_applicant_cannot_answer_for_an_agency(village):
    application = village.file()
    ask_county(village, application)

    receipt = answer(village, application)

    assert state(application) == "waiting"
    assert "still waiting for information from Sample County" in words(receipt)


def test_with_several_requests_open_the_period_starts_at_the_last_answer(village):
    application = village.file()
    ask(village, application)
    letter = ask_county(village, application)
    village.go_to(march(10))
    answer(village, application)
    assert state(application) == "waiting"

    village.go_to(march(12))
    county_answers(village, letter, march(5))  # Keyed in last, but it came first.

    assert due(application) == march(24)  # Mar 11-12 (2), Mar 15-19 (7), Mar 22-24 (10).


def test_an_answer_cannot_be_dated_before_its_request_went_out(village):
    application = village.file_on_paper()
    letter = ask_county(village, application)
    assert letter.request.told_on is None
    village.go_to(march(4))
    record_mailed(village, letter)

    with refused("before March 4, 2027"):
        county_answers(village, letter, march(3))


def test_staff_record_a_mailed_answer_with_its_true_date(village):
    application = village.file()
    ask(village, application)
    village.go_to(march(23))

    with pytest.raises(NeedsConfirmation, match="March 22, 2027"):
        answer(village, application, village.clerk, on=march(8))
    assert (state(application), application.submissions.count()) == ("waiting", 1)

    answer(village, application, village.clerk, on=march(8), confirmed=True)
    assert state(application) == "deemed_approved"


def test_an_applicant_cannot_backdate_an_answer(village):
    application = village.file()
    ask(village, application)
    village.go_to(march(8))

    answer(village, application, on=march(1))

    assert due(application) == march(22)


def test_an_empty_answer_restarts_nothing(village):
    application = village.file()
    ask(village, application)

    with refused("Nothing has changed"):
        answer(village, application, note=" ", replies={1: " "})
    assert state(application) == "waiting"


def test_sending_the_same_answer_twice_makes_one_version(village):
    application = village.file()
    ask(village, application)
    answer(village, application, replies={1: "On sheet 2."})

    with refused("Nothing has changed"):
        answer(village, application, replies={1: "On sheet 2."})
    assert application.submissions.count() == 2


def test_a_reply_to_an_item_that_a_colleague_answered_first_is_kept(village):
    application, engineer = village.file(), village.user("Edna Engineer")
    bring_in(village, application.case, engineer)
    ask(village, application)
    answer(village, application, replies={1: "Ask Edna."})

    answer(village, application, engineer, note="", replies={1: "North of the barn."})

    assert fresh(application).filed.note == "Item 1: North of the barn."
    assert application.comments.get().rounds.get().reply == "Ask Edna."


def test_an_unfinished_change_holds_up_an_answer_only_while_its_step_applies(village):
    application = village.file()
    drafts.save_step(application, "narrative", typed={"controls": [""]}, **village.by(village.owner))
    with refused("Erosion control"):
        answer(village, application)

    change(village, application, **TWO_ACRES)  # A large site has a plan in place of the narrative.
    answer(village, application)

    assert fresh(application).filed.version == 2


def test_a_decision_ends_the_wait_for_an_answer(village):
    application = village.file()
    ask(village, application)

    disapprove(village, application)

    assert state(application) == "disapproved"
    assert not fresh(application).open_requests()
