from datetime import date

import pytest

from accounts.refusals import NotAllowed
from cases.access import can_open_letter
from cases.services.fees.account import balance
from enforcement.models import Deposit
from enforcement.services import citations, configuration
from tests.enforcement import steps
from tests.reviews.support import march, refused, words
from tests.village import fresh


@pytest.fixture
def authority(village):
    return steps.set_up_citations(village)


def deposit(village, cited, cents, **changes):
    details = {"payer": "Olive Owner", "method": "Check 12", "statement_signed": True, **changes}
    return citations.take_deposit(cited, cents=cents, **details, **village.by(village.clerk))


def test_a_citation_carries_everything_that_the_ordinance_lists(village, authority, permit, violation):
    letter = steps.cite(village, violation).letter
    *blocks, signature = letter.content["blocks"]
    letter.content["blocks"] = blocks
    required = {
        "[1] name and address": "Olive Owner\nAddress: N12 W34567 Sample Rd",
        "[2] allegations": "Graded the lot with no silt fence.",
        "[3] time and place": "March 1, 2027 at 8:00 a.m.\nPlace of offense: 9 Mill Road",
        "[4] section": "195-13A(5)",
        "[5] designation": "Not maintaining erosion control",
        "[6] court time": "April 14, 2027 at 6:00 p.m.",
        "[7][a] deposit": "cash deposit of $187.00 with the Village Clerk",
        "[7][b] no appearance": "need not come to court",
        "[7][c] no contest": "treated as having pleaded no contest",
        "[7][d] default": "warrant for your arrest",
        "[7][e] restitution": "restitution",
        "[8] signed statement": "Sign the statement below",
        "mandatory": "Appearance: Not mandatory",
        "municipal court": "Date of birth: July 4, 1970",
        "permit": permit.number,
        "officer": "Ivan Inspector, Code Officer",
    }
    assert [name for name, text in required.items() if text not in words(letter)] == []
    assert (signature["type"], letter.content["signer"]["name"]) == ("fields", "Ivan Inspector")
    assert not can_open_letter(village.owner, letter) and letter.deliveries.get().state == "to_print"


def test_only_someone_whom_the_board_has_authorized_can_cite(village, authority, violation):
    with pytest.raises(NotAllowed, match="Village Board"):
        steps.cite(village, violation, by=village.reviewer)
    configuration.end_authority(authority, revoked_in="Resolution 9", **village.by(village.administrator))
    with pytest.raises(NotAllowed, match="Village Board"):
        steps.cite(village, violation)
    with pytest.raises(NotAllowed):
        configuration.authorize(village.clerk, title="Clerk", granted_in="Me", **village.by(village.clerk))


def test_the_deposit_is_the_schedules_on_the_day_and_is_never_made_up(village, authority, violation):
    configuration.set_deposits({"upkeep": 25000}, effective_on=march(3), **village.by(village.administrator))
    first = steps.cite(village, violation)
    village.go_to(march(3))
    second = steps.cite(village, violation, offense_at=steps.at(march(2)), must_appear=True)
    assert (fresh(first).deposit_cents, second.deposit_cents) == (18700, 25000)
    assert "You must appear in court" in second.letter.html
    with refused("no cash deposit for this offense"):
        steps.cite(village, steps.violation_on(village, violation.case, practice="conditions"))


def test_a_citation_is_refused_what_a_court_would_throw_out(village, authority, violation):
    for changes, why in [
        ({"born_on": None}, "date of birth"),
        ({"offense_at": steps.at(date(2027, 2, 28))}, "cannot be before March 1"),
        ({"offense_at": steps.at(march(1), 15)}, "has not come yet"),
        ({"court_at": steps.at(march(1), 15)}, "after today"),
    ]:
        with refused(why):
            steps.cite(village, violation, **changes)
    steps.cite(village, violation)
    with refused("CIT-2027-0001 already covers that day"):
        steps.cite(village, violation)


def test_a_deposit_gets_a_receipt_and_stays_off_the_account_of_fees(village, authority, violation):
    cited = steps.cite(village, violation)
    with refused("must be signed"):
        deposit(village, cited, 18700, statement_signed=False)
    assert "still $87.00 short" in words(deposit(village, cited, 10000))
    with refused(r"up to the \$87.00"):
        deposit(village, cited, 8701)
    assert deposit(village, cited, 8700).title == "Receipt R-2027-0002 for a cash deposit"
    assert (cited.deposited_cents, balance(violation.case)) == (18700, 0)

    citations.reverse_deposit(cited, reason="The check bounced.", **village.by(village.clerk))
    assert (cited.deposited_cents, cited.deposits.count()) == (0, 3)
    village.go_to(date(2027, 4, 15))
    with refused("before the court date"):
        deposit(village, cited, 18700)


def test_the_courts_outcome_is_recorded_even_after_the_violation_is_closed(village, authority, violation):
    cited = steps.cite(village, violation)
    steps.close(village, violation)
    village.go_to(date(2027, 4, 15))
    with refused("amount that the court imposed"):
        citations.record_outcome(cited, outcome="guilty", **village.by(village.clerk))
    citations.record_outcome(cited, outcome="guilty", judgment_cents=45000, **village.by(village.clerk))
    assert violation.case.events.last().summary == "Citation CIT-2027-0001: found guilty, $450.00"


def test_a_reversed_deposits_receipt_is_taken_out(village, authority, violation):
    village.mail_waits = True
    cited = steps.cite(village, violation)
    first = deposit(village, cited, 18700)
    citations.reverse_deposit(cited, reason="The check bounced.", **village.by(village.clerk))
    second = deposit(village, cited, 18700, method="Cash")

    assert (fresh(first).canceled, fresh(second).canceled) == (True, False)
    assert second.subject(Deposit) == cited.deposits.last()
