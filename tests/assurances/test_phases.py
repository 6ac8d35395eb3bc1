"""Several instruments for one permit, one for several phases, and increases."""

from datetime import date

import pytest

from cases.services import holds
from permits.services.assurances import ledger, receiving, releases
from tests.assurances.steps import CREDIT, clerk, in_force, phase, reverse, standing
from tests.cases.steps import charge, refused, text_of
from tests.permits.steps import issue, receive, settle_conditions, terminate
from tests.village import fresh


def share_out(village, case, shares):
    return receiving.receive_for_phases(case, shares=shares, provided_by="Olive Owner", **CREDIT, **clerk(village))


def close(village, permit):
    settle_conditions(village, permit)
    return terminate(village, permit)


def more(village, permit, cents, **details):
    return receiving.require_more(permit, cents=cents, reason="A second pond.", **details, **clerk(village))


def test_closing_phase_a_of_a_50000_letter_of_credit_leaves_30000_held_for_phase_b(village):
    case = village.file().case
    a, b = phase(village, case, 2000000), phase(village, case, 3000000)
    statement = text_of(share_out(village, case, {a: 2000000, b: 3000000}))
    assert "Amount received: $50,000.00" in statement
    assert f"{a.number} | $20,000.00\n{b.number} | $30,000.00" in statement
    issue(village, a)
    issue(village, b)

    assert "Released to Olive Owner | $20,000.00" in text_of(close(village, a))

    credit = case.assurances.get()
    assert (fresh(a).state, fresh(b).state) == ("terminated", "active")
    assert (credit.state, credit.held_cents, b.held_cents) == ("partly_released", 3000000, 3000000)
    to_bank = case.letters.get(kind="issuer_release")
    assert to_bank.content["addressee"] == ["Sample Bank", "5 Vault St", "Sampleton, WI 53000"]
    assert "stays in force for $30,000.00" in text_of(to_bank)
    assert "cancel" not in text_of(to_bank)

    close(village, b)
    assert fresh(credit).state == "released"
    assert "you may cancel it" in text_of(case.letters.filter(kind="issuer_release").last())


def test_a_later_phases_share_outlasts_the_first_permit_and_then_secures_the_second(village):
    case = village.file().case
    a = phase(village, case, 2000000)
    share_out(village, case, {a: 2000000, None: 3000000})
    issue(village, a)
    close(village, a)
    b, credit = phase(village, case, 2500000), case.assurances.get()
    with refused(r"up to the \$25,000.00 still required"):
        receiving.allocate(credit, permit=b, cents=3000000, **clerk(village))

    receiving.allocate(credit, permit=b, cents=2500000, **clerk(village))
    assert ledger.shares(credit) == {b: 2500000, None: 500000}

    reverse(village, credit.entries.last())
    assert ledger.shares(credit) == {None: 3000000}


def test_an_unused_share_is_returned_less_unpaid_fees_but_not_under_a_hold(village):
    case = village.file().case
    share_out(village, case, {phase(village, case, 100000): 100000, None: 300000})
    charge(village, case, 5000)
    hold = holds.place(case, blocks="termination", reason="Open violation.", **clerk(village))
    with refused("Open violation"):
        releases.release_unused(case.assurances.get(), reason="No second phase.", **clerk(village))
    holds.lift(hold, **clerk(village))

    letter = releases.release_unused(case.assurances.get(), reason="No second phase.", **clerk(village))

    assert "Released to Olive Owner | $2,950.00" in text_of(letter) and letter.appealable
    with refused("All of this assurance secures a permit"):
        releases.release_unused(case.assurances.get(), reason="Again.", **clerk(village))


@pytest.mark.parametrize(
    ("own", "later", "why"),
    [(100001, 0, r"Only \$1,000.00"), (0, 100, "at least one permit"), (100, -1, "above zero"), (-5, 0, "above zero")],
)
def test_shares_above_what_is_required_or_for_no_permit_are_refused(village, own, later, why):
    case = village.file().case
    permit = phase(village, case, 100000)
    with refused(why):
        share_out(village, case, {permit: own, None: later})
    assert not case.assurances.exists()


def test_an_instrument_cannot_secure_another_cases_permit(village):
    with refused("not on this case"):
        share_out(village, village.file().case, {phase(village, village.file().case, 100): 100})


def test_an_increase_is_owed_until_a_rider_and_a_second_instrument_cover_it(village):
    permit = in_force(village, **CREDIT)
    assert "Please provide $4,000.00" in text_of(more(village, permit, 400000))
    assert standing(permit) == (1400000, 1000000, 400000)

    credit = permit.case.assurances.get()
    statement = text_of(receiving.add_to(credit, permit=permit, cents=300000, **clerk(village)))
    assert "Amount added: $3,000.00" in statement
    assert "$1,000.00 of the required amount is still to come" in statement
    receive(village, permit, 100000)

    assert standing(permit) == (1400000, 1400000, 0)
    assert (fresh(credit).state, credit.held_cents) == ("increased", 1300000)


def test_an_increase_may_reach_the_cost_estimate_but_not_pass_it_unless_that_is_revised(village):
    permit = in_force(village)
    more(village, permit, 1000000)
    with refused(r"may not exceed the cost estimate of \$20,000.00", field="cents"):
        more(village, permit, 1)
    more(village, permit, 1, estimate_cents=2500000)
    assert (fresh(permit).assurance_cents, fresh(permit).estimate_cents) == (2000001, 2500000)


def test_publicly_funded_work_is_never_asked_for_more(village):
    permit = village.approve_permit(village.file())
    type(permit.case).objects.update(publicly_funded=True)
    with refused("Publicly funded"):
        more(village, permit, 100, estimate_cents=100)


def test_an_expired_instrument_cannot_be_increased(village):
    permit = in_force(village, **CREDIT)
    more(village, permit, 100)
    village.go_to(date(2027, 10, 1))
    with refused("expired on September 30, 2027"):
        receiving.add_to(permit.case.assurances.get(), permit=permit, cents=100, **clerk(village))
