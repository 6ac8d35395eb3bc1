"""A letter about an application says what is true when it leaves. These landowners are on paper."""

from datetime import date
from decimal import Decimal

import pytest

from cases.services.fees import account
from office.endings import withdrawal
from office.letters import deliveries
from ordinance.review import Kind
from ordinance.screening import Need
from permits.services.permit import amendments
from permits.terms import Terms
from reviews.services import determinations, late_records, permit_changes, recounts
from tests.reviews.support import (
    answer,
    approve,
    ask,
    disapprove,
    due,
    letter_of,
    march,
    publish_fee,
    record_mailed,
    refused,
    state,
    sweep_on,
    words,
)
from tests.village import fresh


@pytest.fixture
def filed(village):
    publish_fee(village, "small_permit", flat_cents=150_00)
    publish_fee(village, "large_permit", flat_cents=700_00)
    return village.file_on_paper(disturbed_sq_ft=9000)


def pay(village, application, cents):
    account.record_payment(application.case, cents=cents, method="Check", payer="Olive", **village.by(village.clerk))


def correct(village, application, sq_ft):
    return recounts.correct(
        application, kind=Kind.PERMIT, disturbed_sq_ft=Decimal(sq_ft), reason="Scaled.", **village.by(village.clerk)
    )


def test_a_withdrawn_applications_receipt_is_taken_out_and_its_letter_gives_the_unpaid_fee(village, filed):
    request = ask(village, filed)
    withdrawal.withdraw(filed, **village.by(village.clerk))
    assert letter_of(filed, "receipt").canceled and fresh(request).canceled
    said = words(letter_of(filed, "withdrawal"))
    assert "does not cancel the fee" in said and said.count("$150.00") == 2
    pay(village, filed, 150_00)
    assert "HOW TO PAY" not in (said := words(letter_of(filed, "withdrawal"))) and said.count("$150.00") == 1


def test_a_correction_remakes_the_receipt_and_gives_the_new_fee_and_the_balance(village, filed):
    pay(village, filed, 150_00)
    said = words(correct(village, filed, 90000))
    assert "March 29, 2027" in said and "is now $700.00" in said and "$550.00" in said
    receipt = words(letter_of(filed, "receipt"))
    assert "March 29, 2027" in receipt and "March 15" not in receipt and "$700.00" in receipt and "$150" not in receipt


def test_a_correction_that_moves_no_date_still_gives_the_fee(village, filed):
    record_mailed(village, ask(village, filed))
    assert "is now $700.00" in words(correct(village, filed, 90000))


def test_a_receipt_that_leaves_after_a_decision_promises_no_approval_by_silence(village, filed):
    assert "approved by law" in words(letter_of(filed, "receipt"))
    record_mailed(village, disapprove(village, filed))
    assert "approved by law" not in (said := words(letter_of(filed, "receipt"))) and "March 15" not in said


def test_an_approval_does_not_ask_for_a_fee_since_paid(village, filed):
    letter = approve(village, filed)
    assert "Pay $150.00" in words(letter)
    pay(village, filed, 150_00)
    assert "$150.00" not in words(fresh(letter)) and "nothing more from you" in words(fresh(letter))


def test_an_exemption_with_money_owed_says_so(village):
    publish_fee(village, "applicability_exemption", flat_cents=80_00)
    publish_fee(village, "technical_exemption", flat_cents=300_00)
    assert "$80.00" in words(approve(village, village.file_on_paper(Kind.APPLICABILITY_EXEMPTION)))
    technical = village.file_on_paper(Kind.TECHNICAL_EXEMPTION)
    letter = approve(village, technical, watershed="Bark", contribution=[("Basin", 900_00)])
    assert "$1,200.00 is due" in words(letter)
    pay(village, technical, 300_00)
    assert "$900.00 is due" in words(fresh(letter))


def test_a_receipt_for_changes_drops_its_date_once_they_prove_to_be_the_answer(village, filed):
    letter = ask(village, filed)
    village.go_to(march(5))
    receipt = answer(village, filed, village.clerk)
    assert "stays March 15" in words(receipt)
    deliveries.record_sent(letter.addressed, how="mailed", on=march(2), answered=True, **village.by(village.clerk))
    assert "March 15" not in words(fresh(receipt)) and due(filed) == march(19)


def test_a_determination_that_a_later_one_replaces_is_taken_out(village, filed):
    first, second = (
        determinations.determine(
            filed.case,
            need=Need.STORMWATER_MANAGEMENT,
            applies=applies,
            reason="Slope.",
            **village.by(village.reviewer),
        )
        for applies in (True, False)
    )
    assert (fresh(first).canceled, fresh(second).canceled) == (True, False)


def test_an_amendment_in_the_tray_names_the_condition_added_meanwhile_and_falls_with_a_new_version(village):
    application = village.file_on_paper()
    record_mailed(village, approve(village, application))
    permit, terms = fresh(application).permit, Terms(expires_on=date(2028, 6, 1), engineer_waived=True)
    asked = {"change": "More time.", "requested_expiry": terms.expires_on}
    amendment = permit_changes.apply_for(
        permit, Kind.AMENDMENT, request=asked, signer="Olive Owner", **village.by(village.clerk)
    )
    letter = approve(village, amendment, terms=terms)
    ours = Terms(expires_on=permit.expires_on, engineer_waived=True, special_conditions=["Guard the creek."])
    amendments.amend(permit, terms=ours, reason="Silt.", **village.by(village.reviewer))
    assert "1. Guard the creek." in words(fresh(letter))
    answer(village, amendment, village.clerk)
    assert fresh(letter).canceled and not amendment.decisions.exists()


def test_a_withdrawal_that_came_in_time_counts_though_a_lapse_was_recorded_first(village, filed):
    sweep_on(village, march(17))
    permit, by = fresh(filed).permit, village.by(village.clerk)
    theirs = [village.upload("letter.pdf", village.clerk)]
    with refused("ended on March 15"):
        withdrawal.withdraw(filed, on=march(16), documents=theirs, confirmed=True, **by)
    with refused("Attach their letter"):
        withdrawal.withdraw(filed, on=march(10), confirmed=True, **by)
    with refused("voids permit"):
        withdrawal.withdraw(filed, on=march(10), documents=theirs, **by)
    withdrawal.withdraw(filed, on=march(10), documents=theirs, confirmed=True, **by)
    assert (state(filed), fresh(filed).clock.ended_on, fresh(permit).state) == ("withdrawn", march(10), "void")
    assert f"{permit.number} is void" in words(letter_of(filed, "withdrawal"))
    assert letter_of(filed, "deemed_approval").canceled


def test_staff_are_asked_about_a_printed_notice_before_a_withdrawal_takes_it_out(village, filed):
    deliveries.print_run([disapprove(village, filed).addressed], both_sides=False, **village.by(village.clerk))
    with refused("has been printed"):
        withdrawal.withdraw(filed, **village.by(village.clerk))
    assert state(filed) == "in_review"


def test_a_timely_request_recorded_after_the_lapse_also_asks_about_its_answer(village, filed):
    letter = ask(village, filed)
    village.go_to(march(10))
    answer(village, filed, village.clerk)
    sweep_on(village, march(17))
    told = {
        "notice": fresh(letter),
        "sent_on": march(2),
        "reason": "Ill.",
        "documents": [village.upload("stamp.pdf", village.clerk)],
    }
    with refused("Version 2 came in"):
        late_records.record_timely_notice(filed, **told, **village.by(village.clerk))
    correction = late_records.record_timely_notice(filed, **told, answered=True, **village.by(village.clerk))
    assert (state(filed), due(filed)) == ("in_review", march(24)) and "on hold" not in words(correction)
