"""Corrections, calendar changes and extensions."""

from decimal import Decimal

import pytest

from accounts.refusals import NeedsConfirmation
from cases.models import ClosedDay
from ordinance.review import Kind
from reviews.disturbance import disturbed_sq_ft
from reviews.services import recounts
from tests.reviews.support import (
    TWO_ACRES,
    answer,
    approve,
    april,
    ask,
    change,
    comment,
    due,
    mail_to,
    march,
    refused,
    seen_by_applicant,
    state,
    sweep_on,
    words,
)
from tests.village import fresh


def correct(village, application, sq_ft=3200, kind=Kind.PERMIT, **details):
    details = {"reason": "Scaled from the plan.", **details}
    return recounts.correct(
        application, kind=kind, disturbed_sq_ft=Decimal(sq_ft), **details, **village.by(village.reviewer)
    )


def apply_calendar(village, application, **details):
    return recounts.apply_calendar(application, **details, **village.by(village.administrator))


def extend(village, application, until):
    return recounts.record_extension(
        application, authority="Plan Commission", requested_on=march(1), until=until, **village.by(village.reviewer)
    )


def test_corrected_acreage_is_recounted_from_the_same_receipt_and_the_applicant_is_told(village):
    application = village.file()
    village.go_to(march(10))

    letter = correct(village, application, 87120)

    assert due(application) == march(29)  # Twenty working days from March 1.
    assert "now March 29, 2027" in words(letter)
    assert len(mail_to(village.owner, "New due date")) == 1
    assert fresh(application).filed.answers.disturbed_sq_ft == 3200


def test_the_corrected_acreage_decides_what_the_site_owes_during_construction(village):
    application = village.file()
    correct(village, application, 87120)
    assert disturbed_sq_ft(village.approve_permit(application)) == 87120


def test_a_recount_that_would_lapse_at_once_changes_nothing_until_it_is_confirmed(village):
    application = village.file(**TWO_ACRES)
    village.go_to(march(17))

    with pytest.raises(NeedsConfirmation, match="ended on March 15, 2027"):
        correct(village, application, 40000)
    assert (due(application), fresh(application).corrected_sq_ft) == (march(29), None)

    correct(village, application, 40000, confirmed=True)
    assert (state(application), fresh(application).decided_on) == ("deemed_approved", march(16))


def test_a_correction_made_while_waiting_sets_the_length_of_the_next_period(village):
    application = village.file()
    ask(village, application)
    assert "due date" not in words(correct(village, application, 87120))

    village.go_to(march(8))
    answer(village, application)

    assert due(application) == april(5)  # Mar 9-12 (4), 15-19 (9), 22-26 (14), Mar 29-Apr 2 (19), Apr 5 (20).


def test_the_applicants_own_new_figure_replaces_staffs_correction(village):
    application = village.file()
    correct(village, application, 87120)
    ask(village, application)

    change(village, application, disturbed_sq_ft=5000)
    answer(village, application)

    assert (due(application), fresh(application).corrected_sq_ft) == (march(15), None)


def test_the_applicant_is_told_when_a_corrected_kind_changes_what_silence_means(village):
    application = village.file()

    letter = correct(village, application, kind=Kind.PRELIMINARY_LETTER)
    sweep_on(village, march(16))

    assert "stays March 15, 2027" in words(letter)
    assert "without a preliminary review letter" in words(letter)
    assert state(application) == "lapsed"


@pytest.mark.parametrize(("details", "why"), [({"reason": ""}, "reason"), ({"sq_ft": -1}, "less than zero")])
def test_a_correction_needs_a_reason_and_a_real_area(village, details, why):
    with refused(why):
        correct(village, village.file(), **details)


def test_a_calendar_change_moves_a_deadline_only_when_staff_apply_it(village):
    application = village.file()
    village.close_on(march(10))
    sweep_on(village, march(3))
    assert due(application) == march(15)

    letter = apply_calendar(village, application)

    assert due(application) == march(16)  # Mar 2-5 (4), Mar 8, 9, 11, 12 (8), Mar 15-16 (10).
    assert "now March 16, 2027" in words(letter)
    assert apply_calendar(village, application) is None
    assert application.case.events.filter(kind="recounted").count() == 1


def test_a_period_that_has_lapsed_never_reopens(village):
    application = village.file()
    village.go_to(march(16))
    village.close_on(march(10), march(11))

    assert apply_calendar(village, application) is None
    with refused("approved by law"):
        correct(village, application, 87120)
    assert (state(application), due(application)) == ("deemed_approved", march(15))


def test_removing_a_holiday_needs_confirmation_if_the_period_would_be_over(village):
    village.close_on(march(10))
    application = village.file()
    village.go_to(march(16))
    ClosedDay.objects.all().delete()

    with pytest.raises(NeedsConfirmation):
        apply_calendar(village, application)
    assert due(application) == march(16)


@pytest.mark.parametrize("kind", [Kind.PERMIT, Kind.APPLICABILITY_EXEMPTION, Kind.TECHNICAL_EXEMPTION])
def test_there_is_no_extension_on_a_permit_or_an_exemption(village, kind):
    application = village.file(kind)
    ask(village, application)

    with refused(r"195-7F\(1\)\(d\)"):
        extend(village, application, april(30))


def test_an_extension_needs_a_notice_that_went_out_in_time(village):
    application = village.file_on_paper(Kind.PRELIMINARY_LETTER)
    ask(village, application)  # It is still in the tray.

    with refused("timely notice"):
        extend(village, application, april(30))


@pytest.mark.parametrize("kind", [Kind.PRELIMINARY_LETTER, Kind.CERTIFICATION])
def test_an_extension_holds_off_the_lapse_until_its_date(village, kind):
    application = village.file(kind)
    ask(village, application)
    extend(village, application, april(15))
    answer(village, application)

    sweep_on(village, april(15))
    assert state(application) == "in_review"
    sweep_on(village, april(16))
    assert state(application) == "lapsed"


def test_an_extension_never_shortens_a_period_or_an_earlier_extension(village):
    application = village.file(Kind.PRELIMINARY_LETTER)
    ask(village, application)
    extend(village, application, march(10))
    with refused("after March 10, 2027"):
        extend(village, application, march(9))

    answer(village, application)

    assert due(application) == march(15)


def test_an_extension_does_not_follow_an_application_corrected_to_a_permit(village):
    application = village.file(Kind.PRELIMINARY_LETTER)
    ask(village, application)
    answer(village, application)
    extend(village, application, april(15))

    correct(village, application)

    assert due(application) == march(15)


def test_the_authority_may_disapprove_instead_and_our_draft_comments_stay_private(village):
    application = village.file(Kind.PRELIMINARY_LETTER)
    ask(village, application)
    comment(village, application, "A half-formed doubt.")

    letter = extend(village, application, None)

    assert state(application) == "disapproved"
    assert "Plan Commission did not grant more time" in words(letter)
    assert "half-formed" not in seen_by_applicant(application.case)


def test_the_authoritys_refusal_leaves_a_letter_already_issued_standing(village):
    application = village.file(Kind.PRELIMINARY_LETTER)
    approve(village, application, conditions=["Move the pond."])

    letter = extend(village, application, None)

    assert (state(application), fresh(letter).is_waiting) == ("approved", False)
