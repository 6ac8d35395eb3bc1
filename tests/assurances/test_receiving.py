from datetime import date

import pytest

from cases.models.append_only import RecordIsPermanent
from cases.services.fees import account
from permits.services.assurances import receiving
from tests.cases.steps import at_once, charge, refusals, refused, text_of
from tests.permits.steps import approved, issue, receive, secured, settle_conditions, terminate
from tests.shared.visitor import Visitor
from tests.village import fresh

CREDIT = {"form": "letter_of_credit", "issuer": "Sample Bank", "reference": "LC-7"}


def test_the_statement_gives_purpose_amount_type_and_every_condition_for_release(village):
    text = text_of(receive(village, approved(village), 500000, **CREDIT))
    for expected in (
        "WHAT IT IS FOR",
        "Amount received: $5,000.00",
        "Type: Irrevocable letter of credit LC-7 from Sample Bank",
        "As-built survey",
        "Verification of construction",
        "Final inspection",
        "Recorded maintenance agreement",
    ):
        assert expected in text
    assert "still to come" not in text


def test_a_statement_for_part_of_the_amount_adds_up(village):
    permit = approved(village)
    receive(village, permit, 100000)
    text = text_of(receive(village, permit, 150000))
    assert "Total now held: $2,500.00" in text
    assert "$2,500.00 of the required amount is still to come" in text


@pytest.mark.parametrize(
    ("cents", "details", "field"),
    [
        (0, {}, "cents"),
        (500001, {}, "cents"),
        (100, {"form": "bond"}, "issuer"),
        (100, {"form": "promise"}, "form"),
        (100, {"provided_by": " "}, "provided_by"),
        (100, {**CREDIT, "expires_on": date(2027, 2, 28)}, "expires_on"),
        (100, {"on": date(2027, 3, 2)}, "on"),
    ],
)
def test_an_assurance_that_is_too_large_incomplete_or_expired_is_refused(village, cents, details, field):
    with refused(".", field=field):
        receive(village, approved(village), cents, **details)


def test_an_assurance_entered_twice_at_once_is_held_once(live_village):
    permit = approved(live_village)
    assert len(refusals(at_once(*[lambda: receive(live_village, permit, 500000)] * 2))) == 1
    assert permit.held_cents == 500000


def test_the_ledger_is_permanent(village):
    with pytest.raises(RecordIsPermanent):
        secured(village).assurance_entries.update(cents=0)


def test_unpaid_fees_are_withheld_from_cash_before_a_letter_of_credit(village):
    permit = approved(village)
    receive(village, permit, 400000, **CREDIT)
    receive(village, permit, 100000)
    issue(village, permit)
    charge(village, permit.case, 25000)
    settle_conditions(village, permit)

    text = text_of(terminate(village, permit))

    withheld = permit.assurance_entries.get(kind="withheld")
    assert (withheld.assurance.form, withheld.cents) == ("cash", -25000)
    assert "Withheld for unpaid fees" in text and "You may appeal" in text
    assert "Released to Olive Owner | $750.00" in text
    assert "Released to Olive Owner | $4,000.00" in text
    assert (permit.held_cents, account.balance(permit.case)) == (0, 0)
    assert [assurance.state for assurance in permit.case.assurances.all()] == ["released", "released"]


def test_fees_beyond_the_assurance_stay_due_and_what_was_withheld_cannot_be_charged_again(village):
    permit = secured(village, 20000)
    charge(village, permit.case, 25000)
    settle_conditions(village, permit)
    assert "$50.00 in fees is still due" in text_of(terminate(village, permit))
    with refused("withheld from the assurance"):
        account.reverse(permit.case.account.get(kind="payment"), reason="Mistake", **village.by(village.clerk))


def test_closing_one_phase_leaves_the_other_phases_assurance_held(village):
    first = secured(village, 2000000)
    second = secured(village, 3000000, village.submit(village.draft(case=first.case)))
    settle_conditions(village, first)
    terminate(village, first)
    assert (first.held_cents, second.held_cents) == (0, 3000000)


@pytest.mark.parametrize(("more", "owed"), [(0, False), (1, True)])
def test_the_holder_of_a_permit_in_force_is_asked_for_any_cent_still_owed(village, more, owed):
    permit = secured(village)
    if more:
        details = {"cents": more, "estimate_cents": 600000, "reason": "A larger pond."}
        receiving.require_more(permit, **details, **village.by(village.clerk))
    assert fresh(permit).assurance_owed_cents == more
    assert ("of financial assurance for permit" in Visitor(village.owner).open(permit.case)) == owed
