"""Fees and review time (195-7E)."""

from datetime import date
from decimal import Decimal

import pytest

from cases.services.fees.account import balance
from ordinance.review import Kind
from reviews.services import fees, recounts
from tests.reviews.support import (
    TWO_ACRES,
    answer,
    change,
    letter_of,
    march,
    publish_fee,
    refused,
    seen_by_applicant,
    words,
)


def log(village, application, hours, **details):
    fees.log_time(application, hours=Decimal(hours), work="Plan review", **details, **village.by(village.reviewer))


def test_the_fee_is_the_flat_and_per_acre_parts_of_the_schedule(village):
    publish_fee(village, "large_permit", flat_cents=500_00, per_acre_cents=75_00)
    publish_fee(village, "stormwater_plan", flat_cents=400_00)

    application = village.file(**TWO_ACRES, new_road=True)

    assert balance(application.case) == 1050_00  # $500 + 2 x $75 + $400.
    assert "Fee: $1,050.00" in words(letter_of(application, "receipt"))


def test_the_schedule_of_the_day_of_first_receipt_holds_through_new_versions(village):
    publish_fee(village, "small_permit", flat_cents=150_00)
    publish_fee(village, "small_permit", flat_cents=200_00, effective_on=march(2))
    village.go_to(march(3))
    application = village.file_on_paper(received_on=march(1))

    answer(village, application, village.clerk)

    assert [entry.cents for entry in application.case.account.all()] == [150_00]


def test_corrected_acreage_reverses_the_fee_and_charges_the_right_one(village):
    publish_fee(village, "small_permit", flat_cents=150_00)
    publish_fee(village, "large_permit", flat_cents=500_00)
    application = village.file()

    recounts.correct(
        application, kind=Kind.PERMIT, disturbed_sq_ft=Decimal(87120), reason="Scaled.", **village.by(village.clerk)
    )

    assert [entry.cents for entry in application.case.account.all()] == [150_00, -150_00, 500_00]


def test_review_time_is_charged_at_the_published_rate(village):
    publish_fee(village, "applicability_exemption", per_hour_cents=135_50)
    application = village.file(Kind.APPLICABILITY_EXEMPTION)

    log(village, application, "1.25")

    assert balance(application.case) == 169_38  # $169.375, rounded up.


def test_publicly_funded_work_pays_neither_fee_nor_review_time(village):
    publish_fee(village, "small_permit", flat_cents=150_00, per_hour_cents=100_00)
    application = village.file(publicly_funded=True)

    log(village, application, 2)

    assert (application.case.account.count(), application.review_time.get().hours) == (0, 2)
    assert "Plan review" not in seen_by_applicant(application.case)


def test_work_that_turns_out_to_be_publicly_funded_gets_every_charge_reversed_once(village):
    publish_fee(village, "small_permit", flat_cents=150_00, per_hour_cents=100_00)
    application = village.file()
    log(village, application, 2)
    assert balance(application.case) == 350_00

    change(village, application, publicly_funded=True)
    answer(village, application)
    answer(village, application, note="One more thing.")

    assert balance(application.case) == 0


@pytest.mark.parametrize(
    ("hours", "on", "why"),
    [
        (0, None, "more than zero"),
        (10000, None, "no more than"),
        (1, march(2), "future"),
        (1, date(2027, 2, 1), "before"),
    ],
)
def test_review_time_must_be_real_hours_on_a_real_day(village, hours, on, why):
    with refused(why):
        log(village, village.file(), hours, on=on)


def test_no_time_is_logged_on_a_draft(village):
    draft = village.draft(Kind.CERTIFICATION, case=village.file().case)

    with refused("not been filed"):
        log(village, draft, 1)
