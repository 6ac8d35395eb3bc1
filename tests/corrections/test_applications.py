"""Correcting what was keyed in about an application. The village's day starts as March 1, 2027."""

from datetime import date
from decimal import Decimal

import pytest

from cases.models import Party
from cases.services.fees.account import balance
from ordinance.review import Kind
from ordinance.screening import Need
from reviews.assessment import assess
from reviews.services import determinations, fees, filing, recounts, requests
from tests.corrections.support import correct, correction_page
from tests.reviews.support import (
    answer,
    april,
    ask,
    ask_county,
    change,
    disapprove,
    due,
    letter_of,
    march,
    publish_fee,
    record_mailed,
    state,
    sweep_on,
    words,
)
from tests.shared.visitor import Visitor
from tests.standing.support import item
from tests.village import fresh


def told(application):
    return words(application.case.letters.filter(kind="record_corrected").latest("pk"))


@pytest.fixture
def paper(village):
    publish_fee(village, "small_permit", flat_cents=150_00, per_hour_cents=100_00)
    application = village.file_on_paper()
    record_mailed(village, letter_of(application, "receipt"))
    return application


def test_the_day_a_filing_came_is_corrected_and_the_applicant_gets_the_new_due_date(village, paper):
    village.go_to(march(5))
    correct(village.clerk, "filing", paper, received_on="3/3/2027")
    assert (fresh(paper).received_on, fresh(paper).filed.received_on, due(paper)) == (march(3), march(3), march(17))
    assert "March 1, 2027 | March 3, 2027" in told(paper) and "March 17, 2027" in told(paper)
    assert "was March 1, 2027" in paper.case.events.get(kind="corrected").detail


@pytest.mark.parametrize("notice", [None, ask, disapprove])
def test_an_earlier_day_that_ends_the_period_before_any_notice_approves_by_law_after_asking(village, paper, notice):
    if notice:
        record_mailed(village, notice(village, paper))
    page = correction_page(village.clerk, "filing", paper).send(received_on="2/1/2027", reason="The stamp.")
    assert "approved by law at once" in page and state(paper) != "deemed_approved"
    page.send_letter(confirmed=True)
    assert (state(paper), fresh(paper).permit.issued_on) == ("deemed_approved", date(2027, 2, 16))


def test_a_corrected_day_moves_a_lapse_but_never_reopens_it(village, paper):
    sweep_on(village, march(18))
    page = correction_page(village.clerk, "filing", paper).send(received_on="3/4/2027", reason="The stamp.")
    assert "never reopens" in page.problems
    assert (
        "approved by law"
        in correction_page(village.clerk, "filing", paper, mistake=True).send(reason="Twice.").problems
    )
    page.send_letter(received_on="3/2/2027")
    assert (state(paper), fresh(paper).decided_on, fresh(paper).permit.issued_on) == (
        "deemed_approved",
        march(17),
        march(17),
    )


def test_a_filing_cannot_have_come_after_we_wrote_about_it_and_an_online_one_has_its_own_date(village, paper):
    record_mailed(village, ask(village, paper))
    village.go_to(march(5))
    assert (
        "in hand by March 1"
        in correction_page(village.clerk, "filing", paper).send(received_on="3/2/2027", reason="Oh.").problems
    )
    assert correction_page(village.clerk, "filing", village.file()).status == 404


def test_a_filing_entered_by_mistake_has_no_clock_and_no_fee(village, paper):
    correct(village.clerk, "filing", paper, mistake=True)
    sweep_on(village, april(1))
    assert (item(village, paper).status.label, balance(paper.case)) == ("Entered by mistake", 0)
    assert not paper.case.permits.exists() and "nothing is approved" in told(paper)


def test_an_area_that_was_unknown_is_entered_after_approval_by_law(village):
    publish_fee(village, "large_permit", flat_cents=700_00)
    application = village.file_on_paper(disturbed_sq_ft=None)
    sweep_on(village, march(16))
    correct(village.clerk, "area", application, disturbed_sq_ft="90000")
    assert (state(application), due(application)) == ("deemed_approved", march(15))
    assert (fresh(application).disturbed_sq_ft, balance(application.case)) == (90000, 700_00)


def test_the_day_of_a_paper_answer_is_corrected_or_the_answer_is_struck(village, paper):
    record_mailed(village, ask(village, paper))
    village.go_to(march(10))
    change(village, paper, village.clerk, description="Someone else's barn.")
    answer(village, paper, village.clerk)
    version = fresh(paper).filed
    correct(village.clerk, "version", version, received_on="3/8/2027")
    assert due(paper) == march(22) and "March 22, 2027" in told(paper)
    correct(village.clerk, "version", version, mistake=True)
    assert (state(paper), fresh(paper).filed.answers.description) == ("waiting", "Build a 40 by 80 foot pole barn.")


def test_an_agencys_answer_is_redated_or_struck(village):
    application = village.file()
    ask_county(village, application)
    village.go_to(march(10))
    request = application.requests.get()
    requests.record_agency_answer(request, on=march(10), **village.by(village.clerk))
    correct(village.clerk, "agency-answer", request, answered_on="3/8/2027")
    assert due(application) == march(22)
    correct(village.clerk, "agency-answer", request, mistake=True)
    assert state(application) == "waiting" and "on hold" in told(application)


def test_an_extension_is_redated_or_struck(village):
    application = village.file(Kind.CERTIFICATION)
    ask(village, application), answer(village, application)
    recounts.record_extension(
        application, authority="Plan Commission", requested_on=march(1), until=april(30), **village.by(village.clerk)
    )
    correct(village.clerk, "extension", application, until="3/30/2027")
    assert due(application) == march(30)
    correct(village.clerk, "extension", application, mistake=True)
    assert due(application) == march(15)


def test_a_withdrawal_entered_by_mistake_never_stopped_the_clock(village):
    application = village.file()
    village.go_to(march(5))
    filing.withdraw(application, **village.by(village.clerk))
    correct(village.clerk, "withdrawal", application, on="3/3/2027")
    assert (fresh(application).decided_on, fresh(application).clock.ended_on) == (march(3), march(3))
    correct(village.clerk, "withdrawal", application, mistake=True)
    assert (state(application), due(application)) == ("in_review", march(15)) and "March 15, 2027" in told(application)


def test_review_time_is_corrected_with_its_charge(village, paper):
    fees.log_time(paper, hours=Decimal(15), work="Plans.", **village.by(village.reviewer))
    correct(village.reviewer, "review-time", paper.review_time.get(), hours="1.5")
    assert balance(paper.case) == 300_00
    correct(village.reviewer, "review-time", paper.review_time.get(struck_on=None), mistake=True)
    assert balance(paper.case) == 150_00


def test_a_determination_entered_by_mistake_leaves_the_thresholds_to_decide(village):
    application = village.file()
    determinations.determine(
        application.case, need=Need.STORMWATER_MANAGEMENT, applies=True, reason="Slope.", **village.by(village.reviewer)
    )
    correct(village.reviewer, "determination", application.case.determinations.get())
    assert not assess(fresh(application)).scope.stormwater_plan and "Entered by mistake" in told(application)


def test_an_engineer_who_said_she_was_the_landowner_puts_it_right_and_keeps_what_she_typed(village):
    edna = village.user("Edna Engineer")
    draft = village.draft(by=edna)
    place = draft.case.parties.get(user=edna)
    assert f"/correct/role/{place.pk}/" in Visitor(edna).open(draft).links
    correct(edna, "role", place, role="engineer")
    owner = fresh(draft.case).owner
    assert (owner.name, owner.user, draft.case.parties.get(user=edna).role) == ("Olive Owner", None, "engineer")
    assert "The landowner must sign" in Visitor(edna).open(draft, "check/")


def test_a_landowner_who_chose_another_role_can_sign_after_correcting_it(village):
    draft = village.draft(role=Party.Role.REPRESENTATIVE)
    correct(village.owner, "role", draft.case.parties.get(user=village.owner), role="owner")
    assert village.submit(draft).state == "in_review"
    assert correction_page(village.owner, "role", fresh(draft.case).owner).status == 404
