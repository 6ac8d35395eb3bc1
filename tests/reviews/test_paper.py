"""A letter on paper counts from the day it is recorded as sent."""

from datetime import date

import pytest

from cases.models import Delivery, Mail
from cases.services.fees.account import balance
from ordinance.review import Kind
from reviews.services import comments, contributions, decisions, late_records
from reviews.services.late_records import Notice
from tests.reviews.support import (
    answer,
    approve,
    ask,
    ask_county,
    change,
    comment,
    disapprove,
    due,
    letter_of,
    mail_to,
    march,
    record_mailed,
    refused,
    seen_by_applicant,
    state,
    sweep_on,
    words,
)
from tests.village import fresh

NOTICES = [(ask, "waiting"), (ask_county, "waiting"), (disapprove, "disapproved"), (approve, "approved")]


def take_back(village, application, letter):
    decisions.take_back(application, letter, **village.by(village.reviewer))


def record_late(village, application, notice, **details):
    proof = [village.upload("postage.pdf", village.clerk)]
    details = {"sent_on": march(12), "reason": "The clerk was ill.", "documents": proof, **details}
    return late_records.record_timely_notice(application, notice=notice, **details, **village.by(village.clerk))


@pytest.mark.parametrize(("write", "outcome"), NOTICES)
def test_a_letter_in_the_tray_stops_nothing_until_it_is_recorded_as_sent(village, write, outcome):
    application = village.file_on_paper()
    letter = write(village, application)
    assert (state(application), fresh(letter).sent_on) == ("in_review", None)

    village.go_to(march(5))
    record_mailed(village, letter, on=march(4))

    assert (state(application), fresh(application).clock.ended_on) == (outcome, march(4))


@pytest.mark.parametrize("write", [ask, disapprove])
def test_a_letter_left_in_the_tray_is_overtaken_by_the_lapse(village, write):
    application = village.file_on_paper()
    letter = write(village, application)
    village.go_to(march(16))

    with refused("ended on March 15, 2027"):
        record_mailed(village, letter, on=march(15))

    assert (state(application), fresh(letter).canceled) == ("deemed_approved", True)
    assert words(letter) not in seen_by_applicant(application.case)


def test_until_mail_has_been_tested_an_online_applicant_is_written_to_on_paper(village):
    village.configure(mail_tested=False)
    application = village.file()

    disapprove(village, application)

    assert (state(application), Mail.objects.count()) == ("in_review", 0)


def test_no_copy_goes_out_before_the_applicants_own_letter(village):
    application = village.file_on_paper(Kind.PRELIMINARY_LETTER)
    letter = ask(village, application)
    assert not letter.mail.exists()

    record_mailed(village, letter)

    assert [mail.to for mail in letter.mail.all()] == ["plan@sampleton.example"]


def test_a_second_decision_cannot_be_written_while_one_is_in_the_tray(village):
    application = village.file_on_paper()
    disapprove(village, application)

    with refused("print tray"):
        approve(village, application)


def test_a_letter_taken_back_never_counts_and_its_comments_are_drafts_again(village):
    application = village.file_on_paper()
    letter = disapprove(village, application)

    take_back(village, application, letter)

    with refused("Do not send it"):
        record_mailed(village, letter)
    [draft] = application.comments.all()
    comments.delete(draft, revision=draft.revision, **village.by(village.reviewer))
    record_mailed(village, approve(village, application))
    assert state(application) == "approved"
    assert "uphill" not in seen_by_applicant(application.case)


def test_a_letter_that_has_gone_cannot_be_taken_back(village):
    application = village.file_on_paper()
    letter = ask(village, application)
    record_mailed(village, letter)

    with refused("already gone"):
        take_back(village, application, letter)


def test_a_decision_that_goes_out_cancels_a_request_still_in_the_tray(village):
    application = village.file_on_paper()
    request = ask(village, application)

    record_mailed(village, disapprove(village, application))

    assert request.deliveries.get().state == Delivery.State.CANCELED


def test_an_approval_in_the_tray_grants_the_version_that_it_names(village):
    application = village.file_on_paper()
    letter = approve(village, application)
    change(village, application, village.clerk, description="A barn and a road.", new_road=True)
    answer(village, application, village.clerk)
    assert "earlier version" in mail_to(village.reviewer, "New version")[0].body

    record_mailed(village, letter)

    permit = fresh(application).permit
    assert (permit.work, permit.has_stormwater_plan) == ("Build a 40 by 80 foot pole barn.", False)


@pytest.mark.parametrize(("write", "outcome"), NOTICES)
def test_a_tray_letter_that_really_went_in_time_voids_the_deemed_permit(village, write, outcome):
    application = village.file_on_paper()
    letter = write(village, application)
    sweep_on(village, march(17))
    deemed = fresh(application).permit

    correction = record_late(village, application, letter)

    assert (state(application), fresh(application).clock.ended_on) == (outcome, march(12))
    assert (fresh(deemed).state, fresh(letter).is_waiting, fresh(letter).canceled) == ("void", False, False)
    assert f"Permit {deemed.number} is void" in words(correction)
    assert ("on hold" in words(correction)) is (outcome == "waiting")
    assert letter_of(application, "deemed_approval").deliveries.get().state == Delivery.State.CANCELED


@pytest.mark.parametrize(
    ("notice", "outcome"),
    [(Notice.REQUEST, "waiting"), (Notice.DISAPPROVAL, "disapproved"), (Notice.APPROVAL, "approved")],
)
@pytest.mark.parametrize("kind", [Kind.PERMIT, Kind.CERTIFICATION])
def test_a_timely_notice_written_outside_the_portal_is_an_event_of_its_own(village, kind, notice, outcome):
    application = village.file(kind)
    village.go_to(march(17))
    village.mail_waits = True

    record_late(village, application, notice)
    sweep_on(village, march(18))

    assert state(application) == outcome
    assert application.case.events.filter(kind__in=["deemed_approved", "lapsed"]).count() == 1
    assert application.case.events.get(kind="lapse_corrected").documents.get().name == "postage.pdf"
    assert len(mail_to(village.owner, "Correction")) == 1
    assert not mail_to(village.owner, "approved by law") + mail_to(village.owner, "may proceed")


def test_the_answer_to_a_request_recorded_late_starts_a_new_period(village):
    application = village.file()
    village.go_to(march(17))
    record_late(village, application, Notice.REQUEST)

    answer(village, application)

    assert due(application) == march(31)  # Mar 18-19 (2), Mar 22-26 (7), Mar 29-31 (10).


@pytest.mark.parametrize(
    ("details", "why"),
    [
        ({"sent_on": march(16)}, "between March 1, 2027 and March 15, 2027"),
        ({"sent_on": date(2027, 2, 26)}, "between March 1, 2027 and March 15, 2027"),
        ({"documents": []}, "Attach the notice"),
        ({"reason": " "}, "Say why"),
    ],
)
def test_a_late_record_needs_a_timely_date_a_reason_and_the_document(village, details, why):
    application = village.file()
    village.go_to(march(17))

    with refused(why):
        record_late(village, application, Notice.DISAPPROVAL, **details)
    assert state(application) == "deemed_approved"


def test_there_is_nothing_to_correct_before_a_lapse(village):
    application = village.file()
    village.go_to(march(15))

    with refused("has not lapsed"):
        record_late(village, application, Notice.DISAPPROVAL)


def test_a_contribution_falls_with_the_deemed_exemption_that_it_was_charged_on(village):
    application = village.file(Kind.TECHNICAL_EXEMPTION)
    village.go_to(march(30))
    contributions.add_contribution(
        application, watershed="Bark", lines=[("Basin", 900_00)], **village.by(village.reviewer)
    )

    record_late(village, application, Notice.DISAPPROVAL)

    assert (balance(application.case), contributions.contributions_by_watershed()) == (0, {})


def test_drafts_behind_a_letter_written_outside_the_portal_are_not_carried_to_the_permit(village):
    preliminary = village.file(Kind.PRELIMINARY_LETTER)
    comment(village, preliminary, "A thought that was never sent.")
    village.go_to(march(17))
    record_late(village, preliminary, Notice.APPROVAL)

    assert not village.file(case=preliminary.case).comments.exists()
