"""Partial releases, withholding, payees and a new owner's assurance."""

from datetime import date

import pytest

from cases.access import locked
from cases.services import holds
from cases.services.fees import account
from permits.letters.assurances import release_table
from permits.services.assurances import attorney, instruments, releases, replacing
from tests.assurances.steps import CREDIT, clerk, in_force, notice, offer, release_part, standing, transfer
from tests.cases.steps import charge, pay, refused, text_of
from tests.permits.steps import settle_conditions, terminate
from tests.village import fresh


def pay_out(village, permit):
    with locked(permit.case):
        return releases.pay_out(permit, **clerk(village))


def bill(village, case, cents, description):
    account.charge(case, cents=cents, description=description, **clerk(village))


def test_the_final_release_shows_each_cost_and_fee_withheld(village):
    permit = in_force(village)
    bill(village, permit.case, 40000, "Review fee")
    pay(village, permit.case, 15000)
    bill(village, permit.case, 120050, "Ditch cleaned by the Village")

    assert release_table(pay_out(village, permit))[1:] == [
        ["Cash", "Held before this release", "$10,000.00"],
        ["", "Withheld for unpaid fees and costs: Review fee", "-$250.00"],
        ["", "Withheld for unpaid fees and costs: Ditch cleaned by the Village", "-$1,200.50"],
        ["", "Released to Olive Owner", "$8,549.50"],
    ]
    assert account.balance(permit.case) == 0


def test_a_payment_of_a_charges_exact_amount_settles_that_charge(village):
    case = village.file().case
    bill(village, case, 40000, "Review fee")
    bill(village, case, 700, "Copies")
    pay(village, case, 700)
    assert releases.unpaid_items(case) == [("Review fee", 40000)]


def test_a_partial_release_lowers_what_is_required_and_withholds_too(village):
    permit = in_force(village, **CREDIT)
    charge(village, permit.case, 25000)

    entries = release_part(village, permit, 400000)

    assert standing(permit) == (600000, 600000, 0)
    assert [row[1:] for row in release_table(entries)[1:]] == [
        ["Held before this release", "$10,000.00"],
        ["Less what stays held", "-$6,000.00"],
        ["Withheld for unpaid fees and costs: Review fee", "-$250.00"],
        ["Released to Olive Owner", "$3,750.00"],
    ]
    to_bank = text_of(permit.case.letters.get(kind="issuer_release"))
    assert "Pay $250.00 to Village of Sampleton" in to_bank
    assert "stays in force for $6,000.00" in to_bank


@pytest.mark.parametrize("cents", [-1, 0, 1000000, 1000001])
def test_a_partial_release_is_never_nothing_or_everything(village, cents):
    with refused("Enter", field="cents"):
        release_part(village, in_force(village), cents)


def test_a_hold_or_a_notice_of_a_draw_stops_a_partial_release(village):
    permit = in_force(village)
    notice(village, permit, 700000)
    with refused(r"\$7,000.00 is under notice"):
        release_part(village, permit, 300001)
    release_part(village, permit, 299999)
    holds.place(permit.case, blocks="termination", reason="Open violation.", **clerk(village))
    with refused("Open violation"):
        release_part(village, permit, 1)


def test_fees_cannot_be_collected_from_an_expired_instrument_and_stay_due(village):
    permit = in_force(village, **CREDIT)
    charge(village, permit.case, 25000)
    village.go_to(date(2027, 10, 1))
    assert [entry.kind for entry in pay_out(village, permit)] == ["released"]
    assert account.balance(permit.case) == 25000


def test_nothing_is_withheld_from_a_bankrupt_holder_before_the_attorney_advises(village):
    permit = in_force(village)
    charge(village, permit.case, 25000)
    attorney.flag(permit.case, kind="bankruptcy", note="Chapter 7.", **clerk(village))
    settle_conditions(village, permit)
    with refused("flagged for bankruptcy"):
        terminate(village, permit)
    assert (fresh(permit).state, permit.held_cents) == ("active", 1000000)


def test_a_refund_goes_to_the_payee_that_staff_have_named(village):
    permit = in_force(village)
    instruments.name_payee(
        permit.case.assurances.get(), payee="Estate of Olive Owner", reason="Will.", **clerk(village)
    )
    assert [entry.payee for entry in pay_out(village, permit)] == ["Estate of Olive Owner"]


def test_a_transfer_waits_for_the_whole_new_assurance_and_then_releases_the_former_owners(village):
    permit = in_force(village)
    offer(village, permit, 400000)
    with refused(r"must first provide \$6,000.00"):
        transfer(village, permit)
    with refused(r"up to the \$6,000.00"):
        offer(village, permit, 600001)
    statement = offer(village, permit, 600000, provider_address="8 New St", **CREDIT)
    assert "new owner's assurance" in text_of(statement)
    assert statement.deliveries.get(is_addressee=False).address == ["Bea Buyer", "8 New St"]
    assert (replacing.replacement_cents(permit), permit.held_cents) == (1000000, 1000000)
    charge(village, permit.case, 25000)

    released = transfer(village, permit)

    assert [(each.kind, each.cents, each.payee) for each in released] == [
        ("withheld", -25000, ""),
        ("released", -975000, "Olive Owner"),
    ]
    assert (replacing.replacement_cents(permit), standing(permit)) == (0, (1000000, 1000000, 0))
    assert {entry.payee for entry in pay_out(village, permit)} == {"Bea Buyer"}


def test_a_buyer_gets_back_what_is_no_longer_required_by_the_day_of_the_transfer(village):
    permit = in_force(village)
    offer(village, permit, 1000000)
    release_part(village, permit, 300000)
    transfer(village, permit)
    buyers = permit.case.assurances.last()
    assert (buyers.held_cents, buyers.entries.last().payee, permit.held_cents) == (700000, "Bea Buyer", 700000)


@pytest.mark.parametrize("permit_ends", [True, False])
def test_the_sellers_fees_are_never_withheld_from_a_buyer_whose_transfer_did_not_happen(village, permit_ends):
    permit = in_force(village, 10000)
    offer(village, permit, 10000)
    charge(village, permit.case, 25000)
    buyers = permit.case.assurances.last()
    if permit_ends:
        pay_out(village, permit)
    else:
        releases.release_unused(buyers, reason="The sale fell through.", **clerk(village))
    assert (buyers.entries.last().payee, buyers.entries.last().cents) == ("Bea Buyer", -10000)


def test_another_banks_instrument_takes_the_place_of_the_old_one(village):
    permit = in_force(village, **CREDIT)
    charge(village, permit.case, 25000)
    old = permit.case.assurances.get()
    replacing.substitute(old, form="bond", provided_by="Olive Owner", issuer="Sample Surety", **clerk(village))
    assert [(each.state, each.held_cents) for each in permit.case.assurances.all()] == [
        ("released", 0),
        ("held", 1000000),
    ]
    assert standing(permit) == (1000000, 1000000, 0)
