"""Slips in taking money: what cannot be is refused, and what is unlikely is asked about once."""

from datetime import date

import pytest
from django.contrib.sessions.models import Session
from django.db import IntegrityError, transaction

from accounts.refusals import NeedsConfirmation
from cases.services.fees import account
from cases.services.fees.payment_checks import without_card_numbers
from ordinance.review import Kind
from reviews.services import contributions
from tests.assurances.steps import CREDIT, phase
from tests.cases.steps import charge, pay, refused
from tests.permits.steps import receive
from tests.reviews.support import approve
from tests.shared.visitor import Visitor

CARD = "4111 1111 1111 1111"


@pytest.fixture
def case(village):
    case = village.file().case
    charge(village, case, 150_00)
    return case


def asked(words):
    return pytest.raises(NeedsConfirmation, match=words)


def test_money_dated_1999_is_refused_and_a_date_just_before_the_case_is_asked_about(village, case):
    permit = phase(village, case, 5000_00)
    for take in (lambda **how: pay(village, case, 100, **how), lambda **how: receive(village, permit, 100, **how)):
        with refused("Check the year", field="on"):
            take(on=date(1999, 3, 1), confirmed=True)
        with asked("before this case began"):
            take(on=date(2027, 2, 25), confirmed=False)
    with refused("cannot be before", field="on"):
        pay(village, case, 200_00)
        account.refund(case, cents=100, payee="Olive", reason="Over", on=date(1999, 3, 1), **village.by(village.clerk))


def test_the_same_check_is_refused_unless_the_first_was_reversed(village, case):
    pay(village, case, 75_00, reference="1042")
    with refused("already recorded", field="reference"):
        pay(village, case, 75_00, reference="#01042")
    account.reverse(case.account.get(kind="payment"), reason="Returned unpaid", **village.by(village.clerk))
    pay(village, case, 75_00, reference="1042", confirmed=False)


def test_one_check_may_pay_on_two_cases_after_a_question(village, case):
    other = village.file().case
    charge(village, other, 90_00)
    pay(village, case, 150_00, reference="1042")
    with asked(f"already recorded on {case.number}"):
        pay(village, other, 90_00, reference="1042", confirmed=False)
    pay(village, other, 90_00, reference="1042", payer="Someone Else", confirmed=False)


def test_the_same_instrument_entered_again_is_asked_about(village, case):
    permit = phase(village, case, 5000_00)
    receive(village, permit, 2500_00, **CREDIT, confirmed=False)
    with asked("LC-7 from Sample Bank is already held"):
        receive(village, permit, 2500_00, **CREDIT, confirmed=False)


def test_15000_against_150_and_an_odd_date_are_asked_about_together_and_once(village, case):
    page = Visitor(village.clerk).open(case, "account/payment/").send(cents="15,000", on="2/25/2027")
    assert "This is $15,000.00, but only $150.00 is due." in page and "before this case began" in page
    assert account.balance(case) == 150_00
    page.save(confirmed=True)
    assert account.balance(case) == -14_850_00


@pytest.mark.parametrize("typed", [CARD, "visa 4111111111111111 exp 1/30", "5555-5555-5555-4444", "3782 822463 10005"])
def test_a_card_number_is_known_however_it_is_typed(typed):
    assert sum(map(str.isdigit, without_card_numbers(typed))) < 4


@pytest.mark.parametrize("typed", ["1042", "4111111111111112", "9400111899223100001234", "262-555-0101", "ends 1111"])
def test_other_numbers_are_left_alone(typed):
    assert without_card_numbers(typed) == typed


def test_a_card_number_is_neither_stored_nor_shown_again(village, case):
    page = Visitor(village.clerk).open(case, "account/payment/").send(method="Card", reference=CARD)
    assert "looks like a card number" in page and "4111 " not in page.response.text
    assert not case.account.filter(kind="payment").exists()


def test_a_form_rescued_after_sign_out_keeps_no_card_number(village, case, client):
    client.post(f"{case.get_absolute_url()}account/payment/", {"reference": CARD, "payer": "Olive Owner"})
    kept = str([each.get_decoded() for each in Session.objects.all()])
    assert "Olive Owner" in kept and CARD not in kept


def test_a_contribution_or_any_charge_entered_again_is_asked_about(village, case):
    with asked("same charge"):
        account.charge(case, cents=150_00, description="review fee", **village.by(village.clerk))
    exemption = village.file(Kind.TECHNICAL_EXEMPTION)
    approve(village, exemption, watershed="Bark River", contribution=[("Basin", 2500_00)])
    with asked(r"\$2,500.00 is already charged"):
        contributions.add_contribution(
            exemption, watershed="Bark River", lines=[("Basin", 2500_00)], **village.by(village.reviewer)
        )


@pytest.mark.parametrize(
    "line",
    [
        {"kind": "charge", "cents": -1},
        {"kind": "payment", "cents": 1, "receipt_number": "R-1"},
        {"kind": "payment", "cents": -1},
        {"kind": "reversal", "cents": -1},
    ],
)
def test_the_database_refuses_a_line_that_cannot_be(village, case, line):
    with pytest.raises(IntegrityError), transaction.atomic():
        case.account.create(**line, happened_on=village.now.date(), recorded_at=village.now)
