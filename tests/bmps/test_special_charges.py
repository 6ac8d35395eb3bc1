from datetime import date

import pytest

from cases.services.fees.account import balance
from office.letters.deliveries import tray
from permits.services.bmps import special_charges
from permits.services.permit import transfers
from tests.cases.steps import refused, text_of
from tests.permits.changes import BUYER


@pytest.fixture
def case(village):
    return village.file().case


def prepare(village, case, by=None, **details):
    details = {"cents": 100000, "what_for": "Swept the road.", **details}
    return special_charges.prepare(case, **details, **village.by(by or village.clerk))


def settle(village, charge, outcome, note=""):
    special_charges.record_outcome(charge, outcome=outcome, note=note, **village.by(village.clerk))


def test_the_statement_goes_to_the_treasurer_with_a_copy_to_the_landowner(village, case):
    charge = prepare(village, case, pay_by=date(2027, 4, 1))

    for expected in ("MRTT 0336.011 | $1,000.00", "Swept the road.", "195-8A(10)", "unpaid after April 1, 2027"):
        assert expected in text_of(charge.statement)
    assert [(each.name, each.state) for each in charge.statement.deliveries.all()] == [
        ("Clerk or Treasurer", "to_print"),
        ("Olive Owner", "sent"),
    ]
    assert balance(case) == 0


def test_parcels_share_the_cost_to_the_cent_and_none_pays_twice(village, case):
    charge = prepare(village, case, tax_keys=["A 1", "B 2", "C 3", "B2"])
    assert [cents for _, cents in charge.shares] == [33334, 33333, 33333]


@pytest.mark.parametrize("bad", [{"cents": 0}, {"what_for": " "}, {"pay_by": date(2027, 2, 28)}])
def test_a_charge_needs_an_amount_a_cause_and_time_to_pay(village, case, bad):
    with refused(None, field=next(iter(bad))):
        prepare(village, case, **bad)


def test_only_the_desk_prepares_one(village, case):
    for user in (village.owner, village.inspector):
        with refused("Only a clerk or reviewer"):
            prepare(village, case, by=user)


def test_canceling_tells_everyone_who_had_the_statement_and_is_final(village, case):
    charge = prepare(village, case)
    settle(village, charge, "on_tax_roll")
    with refused("reason", field="note"):
        settle(village, charge, "canceled")
    settle(village, charge, "canceled", "Wrong parcel.")

    assert case.letters.last().deliveries.count() == 2
    assert "take it off" in text_of(case.letters.last())
    with refused("already canceled"):
        settle(village, charge, "paid")


def test_a_canceled_charges_statement_leaves_the_print_tray(village, case):
    settle(village, prepare(village, case), "canceled", "Wrong parcel.")
    assert not tray(village.clerk).filter(letter__kind="special_charge")


def test_a_former_landowner_hears_by_post_that_their_charge_is_canceled(village):
    case = village.approve_permit(village.file()).case
    charge = prepare(village, case)
    transfers.record_involuntary(case, owner=BUYER, cause="Sale.", on=date(2027, 3, 1), **village.by(village.clerk))

    settle(village, charge, "canceled", "Wrong parcel.")

    assert case.letters.last().deliveries.get(name="Olive Owner").state == "to_print"
