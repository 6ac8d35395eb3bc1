"""A partial release counts when its letter leaves, and the letter's sums are the ledger's (195-8C(7), (8))."""

from datetime import date

from ordinance.review import Kind
from permits.treasurers_statement import statement
from tests.assurances.steps import CREDIT, in_force, notice
from tests.cases.steps import charge, pay, text_of
from tests.corrections.support import correct
from tests.permits.changes import apply_for, approve
from tests.village import fresh


def approved(village, permit, cents):
    application = apply_for(village, permit, Kind.PARTIAL_RELEASE, by=village.clerk, release_cents=cents)
    return approve(village, application, release_cents=cents)


def test_a_waiting_release_of_6000_is_taken_out_by_notice_of_a_draw_of_8000(village):
    permit = in_force(village, 10_000_00, paper=True)
    letter = approved(village, permit, 6000_00)
    notice(village, permit, 8000_00)
    assert fresh(letter).canceled and permit.held_cents == 10_000_00


def test_the_holder_and_the_bank_are_told_the_same_sum_on_the_day_the_letter_left(village):
    permit = in_force(village, 30_000_00, paper=True, **CREDIT)
    charge(village, permit.case, 250_00)
    letter = approved(village, permit, 20_000_00)
    village.go_to(date(2027, 3, 9))
    village.post(letter, on=date(2027, 3, 4))
    told = text_of(fresh(letter))
    assert "releasing $19,750.00. We still hold $10,000.00" in told and "keep back $250.00" in told
    assert "Released: $19,750.00" in text_of(permit.case.letters.get(kind="issuer_release"))
    assert {each.happened_on for each in permit.assurance_entries.filter(cents__lt=0)} == {date(2027, 3, 4)}


def test_a_fee_paid_while_the_letter_waits_is_no_longer_kept_back(village):
    permit = in_force(village, 30_000_00, paper=True)
    charge(village, permit.case, 250_00)
    letter = approved(village, permit, 20_000_00)
    pay(village, permit.case, 250_00)
    assert "releasing $20,000.00" in text_of(fresh(letter)) and "keep back" not in text_of(fresh(letter))


def test_the_ledger_follows_a_corrected_day_of_mailing(village):
    permit = in_force(village, 30_000_00, paper=True, **CREDIT)
    charge(village, permit.case, 250_00)
    letter = approved(village, permit, 20_000_00)
    village.go_to(date(2027, 3, 9))
    correct(village.clerk, "sending", village.post(letter).addressed, sent_on="3/4/2027")
    assert [statement(date(2027, 3, day)).closing.cents for day in (3, 4)] == [30_000_00, 10_000_00]
    assert permit.case.demands.get().closed_on is None and permit.case.letters.get(kind="issuer_release").is_waiting
