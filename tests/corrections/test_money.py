"""Correct this, for the account, the ledger and transfers."""

from datetime import date

import pytest

from cases.access import is_party
from cases.services.fees import account
from office.endings import transfers
from office.standing.parts.assurances import ASK_ATTORNEY, DEMANDED, RETURN
from permits.services.assurances import attorney, demands, receiving
from permits.treasurers_statement import statement
from tests.assurances.steps import CREDIT, clerk, draw, in_force, notice, release_part, standing
from tests.cases.steps import charge, pay, text_of
from tests.corrections.support import correct, correction_page
from tests.permits.changes import BUYER, set_fee
from tests.permits.steps import settle_conditions, terminate
from tests.standing.support import tasks
from tests.village import fresh


def closed(village, **how):
    permit = in_force(village, **how)
    village.go_to(date(2027, 9, 1))
    settle_conditions(village, permit)
    return permit, terminate(village, permit)


def test_a_wrong_amount_on_a_closed_permit_is_corrected_with_its_release_and_the_holder_is_told(village):
    permit, _ = closed(village)
    page = correction_page(village.clerk, "assurance-entry", permit.assurance_entries.first())
    page = page.send(cents="1,000", reason="The check was for $1,000.")
    assert "also puts $1,000.00 on record as released" in page
    page.preview(confirmed=True).save()
    assert [statement(date(2027, month, 1)).closing.cents for month in (3, 9)] == [1000_00, 0]
    assert (permit.case.assurances.get().state, tasks(village, permit, RETURN)) == ("released", [])
    assert "Amount | $10,000.00 | $1,000.00" in text_of(permit.case.letters.get(kind="record_corrected"))


def test_waiting_letters_follow_a_corrected_release(village):
    permit, letter = closed(village, paper=True, **CREDIT)
    correct(village.clerk, "assurance-entry", permit.assurance_entries.last(), payee="Hal Heir")
    assert "Released to Hal Heir | $10,000.00" in text_of(fresh(letter))
    assert "to Hal Heir" in text_of(permit.case.letters.waiting().get(kind="issuer_release"))
    assert not permit.case.letters.filter(kind="record_corrected").exists()


def test_a_corrected_partial_release_changes_what_is_required_and_keeps_its_demand(village):
    permit = in_force(village, **CREDIT)
    charge(village, permit.case, 250_00)
    correct(village.clerk, "assurance-entry", release_part(village, permit, 3000_00)[1], cents="1,750")
    assert (standing(permit), len(tasks(village, permit, DEMANDED))) == ((8000_00, 8000_00, 0), 1)


def test_a_corrected_receipt_keeps_its_waiting_statement(village):
    permit = in_force(village, paper=True)
    correct(village.clerk, "assurance-entry", permit.assurance_entries.get(), cents="9,000")
    told = text_of(permit.case.letters.waiting().get(kind="assurance_statement"))
    assert "Amount received: $9,000.00" in told and "$1,000.00 of the required amount is still to come" in told


def test_a_detail_that_was_always_wrong_is_right_in_past_statements_too(village):
    permit, _ = closed(village, **CREDIT)
    correct(village.clerk, "assurance", permit.case.assurances.get(), reference="LC-77")
    assert statement(date(2027, 3, 1)).holdings[0].assurance.reference == "LC-77"


def test_a_payment_is_corrected_under_a_new_receipt_and_the_payer_gets_the_balance(village):
    case = village.file().case
    charge(village, case, 150_00)
    pay(village, case, 15_000_00, reference="1042")
    correct(village.clerk, "account-line", case.account.last(), cents="150")
    assert [each.cents for each in case.account.all()] == [150_00, -15_000_00, 15_000_00, -150_00]
    assert "Nothing is due" in text_of(case.letters.filter(kind="account_change").last())
    assert "was $15,000.00, now $150.00" in case.events.get(kind="corrected").detail


def test_a_charge_entered_by_hand_is_corrected_and_a_scheduled_fee_only_struck(village):
    set_fee(village, "small_permit", 150_00)
    case = village.file().case
    correct(village.reviewer, "account-line", charge(village, case, 900_00), cents="90")
    assert "Entered by mistake" in correction_page(village.clerk, "account-line", case.account.first())
    correct(village.clerk, "account-line", case.account.first())
    assert account.balance(case) == 90_00


def test_an_increase_typed_too_high_is_lowered_but_never_below_what_is_held(village):
    permit = in_force(village)
    receiving.require_more(permit, cents=5000_00, reason="More pipe.", **clerk(village))
    page = correction_page(village.clerk, "assurance-required", permit)
    assert "holds $10,000.00" in page.send(assurance_cents="500", reason="Mistyped.")
    correct(village.clerk, "assurance-required", permit, assurance_cents="10,500")
    assert standing(permit) == (10_500_00, 10_000_00, 500_00)
    assert "$15,000.00 | $10,500.00" in text_of(permit.case.letters.get(kind="record_corrected"))


@pytest.mark.parametrize("paid", [0, 100_00])
def test_a_banks_answer_entered_by_mistake_opens_the_demand_again(village, paid):
    permit = in_force(village, **CREDIT)
    (entry,) = draw(village, notice(village, permit, 100_00), 100_00)
    village.post(permit.case.letters.get(kind="assurance_demand"))
    demands.record_answer(entry.demand, cents=paid, confirmed=True, **clerk(village))
    correct(village.clerk, "demand-answer", entry.demand)
    assert (len(tasks(village, permit, DEMANDED)), account.balance(permit.case)) == (1, 100_00)


def test_advice_recorded_by_mistake_puts_the_flag_back_and_only_staff_hear_of_it(village):
    case = in_force(village).case
    flag = attorney.flag(case, kind="default", note="Work stopped.", **clerk(village))
    attorney.clear(flag, attorney="Lee Law", advice="Go ahead.", **clerk(village))
    correct(village.clerk, "attorney-flag", flag, cleared_on="")
    assert tasks(village, case, ASK_ATTORNEY)
    correct(village.clerk, "attorney-flag", flag, mistake=True)
    assert not tasks(village, case, ASK_ATTORNEY)
    assert {each.audience for each in case.events.filter(kind="corrected")} == {"staff"}


def test_an_involuntary_transfer_is_redated_or_taken_back(village):
    permit = in_force(village)
    village.go_to(date(2027, 8, 2))
    transfers.record_involuntary(permit.case, owner=BUYER, cause="Death", on=date(2027, 7, 1), **clerk(village))
    heir = permit.case.owner
    correct(village.clerk, "involuntary-transfer", heir, on="7/15/2027")
    assert "July 15, 2027" in text_of(permit.case.letters.get(kind="involuntary_transfer"))
    correct(village.clerk, "involuntary-transfer", heir, mistake=True)
    assert is_party(village.owner, permit.case) and permit.versions.last().holder == "Olive Owner"
    assert not permit.case.letters.waiting().filter(deliveries__party=heir).exists()
