"""What is asked of a bank or surety is demanded, not paid, until the money is recorded."""

from datetime import date

import pytest

from accounts.refusals import NeedsConfirmation
from cases.services.fees import account
from office.standing.parts.assurances import DEMANDED
from office.standing.parts.fees import PAY
from permits.services.assurances import attorney, demands, reminders
from permits.treasurers_statement import statement
from tests.assurances.steps import CREDIT, clerk, draw, in_force, notice, release_part, standing
from tests.cases.steps import charge, pay, refused, text_of
from tests.standing.support import tasks, the_task
from tests.village import fresh


@pytest.fixture
def permit(village):
    return in_force(village, 20_000_00, **CREDIT)


@pytest.fixture
def demand(village, permit):
    (entry,) = draw(village, notice(village, permit, 2400_00), 2400_00)
    return entry.demand


def movements(day):
    return {each.label: each.cents for each in statement(day).movements if each.cents < 0}


def test_a_demand_is_a_task_with_no_receipt_until_the_money_is_recorded(village, demand):
    case = demand.case
    assert not case.account.filter(kind="payment").exists()
    assert demand.entries.get().label == "Demanded"
    assert [(each.kind, each.cents) for each in tasks(village, case, DEMANDED, PAY)] == [(DEMANDED, 2400_00)]
    told = text_of(case.letters.get(kind="assurance_drawn"))
    assert "demanding $2,400.00" in told and "we have drawn" not in told and "Now due" not in told

    village.post(case.letters.get(kind="assurance_demand"))
    village.go_to(date(2027, 3, 20))
    letter = demands.record_answer(demand, cents=2400_00, on=date(2027, 3, 18), **clerk(village))
    assert "It paid $2,400.00 on March 18, 2027" in text_of(letter)
    assert (account.balance(case), tasks(village, case, DEMANDED, PAY)) == (0, [])
    assert movements(date(2027, 3, 17)) == {"Demanded, and not paid": -2400_00}
    assert movements(date(2027, 3, 18)) == {"Drawn": -2400_00}
    with refused("already closed"):
        demands.record_answer(demand, cents=2400_00, **clerk(village))


def test_the_holder_owes_what_the_issuer_does_not_pay(village, demand):
    with refused("no more than", field="cents"):
        demands.record_answer(demand, cents=24_000_00, **clerk(village))
    with pytest.raises(NeedsConfirmation, match=r"other \$400.00"):
        demands.record_answer(demand, cents=2000_00, **clerk(village))
    letter = demands.record_answer(demand, cents=2000_00, confirmed=True, **clerk(village))
    assert "Now due on this case: $400.00" in text_of(letter)
    assert the_task(village, demand, PAY).cents == 400_00


def test_a_demand_that_has_gone_is_to_be_withdrawn_once_the_holder_pays(village, demand):
    village.post(demand.case.letters.get(kind="assurance_demand"))
    pay(village, demand.case, 2400_00)
    assert the_task(village, demand, DEMANDED).text.startswith("Withdraw the demand on Sample Bank")
    demands.withdraw(demand, reason="The holder paid.", **clerk(village))
    assert account.balance(demand.case) == 0
    assert demand.case.letters.get(kind="demand_withdrawn").content["copies"] == ["Sample Bank"]


def test_reversing_the_issuers_payment_opens_the_demand_again(village, demand):
    demands.record_answer(demand, cents=2400_00, **clerk(village))
    account.reverse(fresh(demand).payment, reason="Wrong case.", **clerk(village))
    assert the_task(village, demand, DEMANDED).cents == 2400_00


def test_what_is_demanded_is_not_withheld_as_well(village, permit, demand):
    assert [each.kind for each in release_part(village, permit, 5000_00)] == ["partly_released"]


def test_a_release_tells_the_bank_that_an_unpaid_demand_stands(village, permit, demand):
    release_part(village, permit, 5000_00)
    assert "demand for $2,400.00 still stands" in text_of(permit.case.letters.get(kind="issuer_release"))


def test_what_is_withheld_from_a_letter_of_credit_is_demanded_too(village, permit):
    charge(village, permit.case, 250_00)
    release_part(village, permit, 5000_00)
    assert (account.balance(permit.case), account.due(permit.case)) == (250_00, 0)
    assert the_task(village, permit, DEMANDED).cents == 250_00


def test_a_fee_paid_before_the_bank_is_written_to_is_released_after_all(village, permit):
    charge(village, permit.case, 250_00)
    release_part(village, permit, 5000_00)
    pay(village, permit.case, 250_00)
    to_bank = text_of(permit.case.letters.waiting().get(kind="issuer_release"))
    assert "Released: $5,000.00" in to_bank and "Pay " not in to_bank
    assert (standing(permit), tasks(village, permit, DEMANDED)) == ((15_000_00, 15_000_00, 0), [])


@pytest.mark.parametrize("why", ["bankruptcy", "withdrawn", "expired"])
def test_a_demand_that_may_no_longer_go_leaves_the_tray_and_the_ledger(village, permit, demand, why):
    if why == "bankruptcy":
        attorney.flag(permit.case, kind=why, note="Chapter 11.", **clerk(village))
    elif why == "withdrawn":
        demands.withdraw(demand, reason="The slope is seeded.", **clerk(village))
    else:
        village.go_to(date(2027, 10, 1))
        reminders.attend(permit.case, village.now)
    assert permit.case.letters.get(kind="assurance_demand").canceled
    assert (standing(permit), account.balance(permit.case)) == ((20_000_00, 20_000_00, 0), 0)
    assert "ankruptcy" not in text_of(permit.case.letters.get(kind="demand_withdrawn"))
