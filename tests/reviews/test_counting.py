"""When the review period starts and ends."""

from datetime import UTC, date, datetime, time

import pytest

from accounts.refusals import NeedsConfirmation
from cases.models import Case, Delivery
from cases.services.fees.account import balance
from office import background
from ordinance.review import Kind
from reviews.assessment import assess
from reviews.models import Application
from reviews.services import housekeeping
from tests.reviews.support import (
    TWO_ACRES,
    answer,
    april,
    ask,
    due,
    letter_of,
    mail_to,
    march,
    printed,
    publish_fee,
    refused,
    state,
    sweep_on,
    words,
)
from tests.village import ENGINEER, fresh


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        ({}, date(2026, 12, 8)),  # Nov 23-25 (3), Nov 30-Dec 4 (8), Dec 7-8 (10).
        (TWO_ACRES, date(2026, 12, 22)),  # Then Dec 9-11 (13), Dec 14-18 (18), Dec 21-22 (20).
    ],
)
def test_the_day_of_receipt_weekends_and_holidays_are_not_counted(village, answers, expected):
    village.close_on(date(2026, 11, 26), date(2026, 11, 27))
    village.go_to(date(2026, 11, 20))

    assert due(village.file(**answers)) == expected


@pytest.mark.parametrize(
    ("answers", "last_day", "next_day"),
    [
        ({}, date(2027, 1, 5), date(2027, 1, 6)),  # Dec 21-24 (4), Dec 28-31 (8), Jan 4-5 (10).
        (TWO_ACRES, date(2027, 1, 20), date(2027, 1, 21)),  # Jan 6-8 (13), Jan 11-15 (18), Jan 19-20 (20).
    ],
)
def test_nothing_lapses_until_the_last_day_has_ended(village, answers, last_day, next_day):
    village.close_on(date(2026, 12, 25), date(2027, 1, 1), date(2027, 1, 18))
    village.go_to(date(2026, 12, 18))
    application = village.file(**answers)

    village.go_to(last_day, time(23, 59, 59))
    background.sweep(village.now.astimezone(UTC))
    assert (state(application), due(application)) == ("in_review", last_day)

    village.go_to(next_day, time(0))
    background.sweep()
    assert (state(application), fresh(application).decided_on) == ("deemed_approved", next_day)


@pytest.mark.parametrize(
    ("kind", "sq_ft", "expected"),
    [
        # Mar 2-5 (4), Mar 8-12 (9), Mar 15 (10); Mar 16-19 (14), Mar 22-26 (19), Mar 29 (20).
        (Kind.PERMIT, 43559, march(15)),
        (Kind.PERMIT, 43560, march(29)),
        (Kind.PERMIT, 43561, march(29)),
        (Kind.PRELIMINARY_LETTER, 87120, march(15)),
        (Kind.CERTIFICATION, 87120, march(15)),
        (Kind.APPLICABILITY_EXEMPTION, 87120, march(15)),
        (Kind.TECHNICAL_EXEMPTION, 3200, march(29)),
    ],
)
def test_each_kind_and_size_has_ten_or_twenty_days(village, kind, sq_ft, expected):
    assert due(village.file_on_paper(kind, disturbed_sq_ft=sq_ft)) == expected


@pytest.mark.parametrize(("sq_ft", "advised"), [(43560, True), (43561, False)])
def test_staff_are_advised_to_act_within_ten_days_on_exactly_one_acre(village, sq_ft, advised):
    village.file(disturbed_sq_ft=sq_ft, engineer=ENGINEER)

    [notice] = mail_to(village.reviewer, "New filing")
    assert ("act by March 15, 2027" in notice.body) is advised


def test_an_application_received_on_saturday_has_monday_as_day_one(village):
    village.go_to(march(6))
    application = village.file()

    # Mar 8-12 (5), Mar 15-19 (10).
    assert (application.received_on, due(application)) == (march(6), march(19))


def test_only_the_offices_open_weekdays_count(village):
    village.configure(open_weekdays=[0, 1, 2, 3])

    # Mar 2-4 (3), Mar 8-11 (7), Mar 15-17 (10).
    assert due(village.file()) == march(17)


def test_no_clock_runs_on_a_draft_and_every_paper_gives_the_day_of_first_receipt(village):
    village.go_to(date(2027, 2, 1))
    draft = village.draft()
    sweep_on(village, march(1))
    assert (state(draft), draft.periods.count()) == ("draft", 0)

    application = village.submit(draft)
    village.go_to(march(3))
    housekeeping.assign(application, to=village.reviewer, **village.by(village.clerk))
    request = ask(village, application)
    village.go_to(march(8))
    receipt = answer(village, application)

    assert fresh(application).received_on == march(1)
    filed, assigned, answered = mail_to(village.reviewer)
    for text in (words(request), words(receipt), filed.body, assigned.body, answered.body):
        assert "on March 1, 2027" in text
        assert "February" not in text


def test_receipt_late_in_the_evening_has_the_offices_date_not_the_utc_date(village):
    draft = village.draft()
    village.now = datetime(2027, 3, 2, 5, 30, tzinfo=UTC)  # 11:30 p.m. on March 1 in Wisconsin.
    application = village.submit(draft)

    assert (application.received_on, due(application)) == (march(1), march(15))
    for text in (printed(letter_of(application, "receipt")), mail_to(village.owner)[0].body):
        assert "March 1, 2027 at 11:30 p.m." in text
        assert "March 2," not in text


def test_a_paper_form_counts_from_its_stamp_and_names_who_keyed_it_in(village):
    village.go_to(april(7))
    application = village.file_on_paper(received_on=april(5))

    # Apr 6-9 (4), Apr 12-16 (9), Apr 19 (10).
    assert due(application) == april(19)
    event = application.case.events.get(kind="received")
    assert (event.happened_on, event.actor) == (april(5), village.clerk)
    assert "keyed in by Carl Clerk" in event.summary
    in_tray = Delivery.objects.filter(state=Delivery.State.TO_PRINT).values_list("letter__kind", flat=True)
    assert sorted(in_tray) == ["claim_code", "receipt"]


def test_a_paper_form_cannot_be_received_in_the_future(village):
    with refused("in the future"):
        village.file_on_paper(received_on=march(2))


def test_a_backdated_receipt_that_would_lapse_at_once_needs_confirmation(village):
    village.go_to(march(16))

    with pytest.raises(NeedsConfirmation, match=r"March 15, 2027.*approved by law"):
        village.file_on_paper(received_on=march(1))
    assert not Case.objects.exists()

    application = village.file_on_paper(received_on=march(1), confirmed=True)
    assert (application.state, application.decided_on) == ("deemed_approved", march(16))


def test_the_clock_runs_on_an_incomplete_application_with_its_fee_unpaid(village):
    publish_fee(village, "small_permit", flat_cents=150_00)
    application = village.file_on_paper(description="", controls="", contractor={})
    assert assess(application).missing_documents

    sweep_on(village, march(16))

    assert (state(application), balance(application.case)) == ("deemed_approved", 150_00)


def test_lists_show_a_lapse_before_any_worker_has_recorded_it(village):
    village.draft()
    village.file()
    village.file(Kind.CERTIFICATION)
    village.file(**TWO_ACRES)

    def standing(day):
        return [each.standing for each in Application.objects.as_of(day)]

    assert standing(march(15)) == ["draft", "in_review", "in_review", "in_review"]
    assert standing(march(16)) == ["draft", "deemed_approved", "lapsed", "in_review"]
