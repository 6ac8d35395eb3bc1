from datetime import date
from decimal import Decimal

import pytest
from django.db import IntegrityError, transaction

from cases import fees
from cases.letters.wording import Text, plain_text
from cases.models import AccountEntry
from cases.models.append_only import RecordIsPermanent
from cases.models.office import EditedWording
from cases.services.fees import account
from office.letters.deliveries import tray
from office.settings import fee_schedule
from tests.cases.steps import at_once, charge, pay, refusals, refused, text_of
from tests.village import ENGINEER

NEW_YEAR = date(2027, 1, 1)


@pytest.fixture
def case(village):
    return village.file().case


def set_fee(village, item="small_permit", on=NEW_YEAR, **cents):
    fee_schedule.set_fee(item, effective_on=on, actor=village.administrator, **cents)


def refund(village, case, cents):
    account.refund(case, cents=cents, payee="Olive Owner", reason="Overpaid", **village.by(village.clerk))


def reverse(village, entry):
    account.reverse(entry, reason="Mistake", **village.by(village.clerk))


def test_the_fee_is_the_one_in_force_on_the_day_of_receipt(village):
    set_fee(village, on=date(2027, 3, 2), flat_cents=20000)
    set_fee(village, flat_cents=15000)
    village.go_to(date(2027, 3, 2))
    assert account.balance(village.file_on_paper(received_on=date(2027, 3, 1)).case) == 15000
    assert account.balance(village.file().case) == 20000


def test_a_fee_entered_again_for_the_same_day_corrects_the_first(village):
    set_fee(village, flat_cents=150000)
    set_fee(village, flat_cents=15000)
    assert fees.rates_on(NEW_YEAR)["small_permit"].flat_cents == 15000
    assert fees.rates_on(date(2026, 12, 31)) == {}


def test_a_large_permit_pays_its_flat_fee_and_by_the_acre(village):
    set_fee(village, flat_cents=15000)
    set_fee(village, "large_permit", flat_cents=30000, per_acre_cents=5000)
    case = village.file_on_paper(disturbed_sq_ft=108900, engineer=ENGINEER).case  # 2.5 acres
    assert [entry.cents for entry in case.account.all()] == [30000, 12500]


def test_half_a_cent_rounds_up():
    assert fees.times(125, Decimal("0.5")) == 63


def test_publicly_funded_work_is_never_charged(village):
    set_fee(village, flat_cents=15000)
    case = village.file(publicly_funded=True).case
    assert account.balance(case) == 0
    with refused("owes no fees"):
        charge(village, case, 100)


def test_saving_the_schedule_adds_only_the_lines_that_changed(village):
    set_fee(village, flat_cents=15000)
    schedule = {"small_permit": {"flat_cents": 15000}, "certification": {"flat_cents": 9000}}
    fee_schedule.set_fees(schedule, effective_on=date(2027, 6, 1), actor=village.administrator)
    since = {item: rate.effective_on for item, rate in fees.rates_on(date(2027, 7, 1)).items()}
    assert since == {"small_permit": NEW_YEAR, "certification": date(2027, 6, 1)}


def test_only_an_administrator_sets_fees_and_never_below_zero(village):
    with refused("Only an administrator"):
        fee_schedule.set_fee("small_permit", effective_on=NEW_YEAR, actor=village.clerk, flat_cents=1)
    with refused("not negative", field="flat_cents"):
        set_fee(village, flat_cents=-1)


def test_a_contribution_rate_of_zero_takes_the_practice_off_the_schedule(village):
    for practice, cents, on in (("Wet pond", 900, NEW_YEAR), ("wet pond", 0, date(2027, 6, 1))):
        fee_schedule.set_contribution_rate(
            practice=practice, unit="cu yd", cents=cents, effective_on=on, actor=village.administrator
        )
    assert [rate.cents for rate in fees.contribution_rates_on(date(2027, 5, 31))] == [900]
    assert fees.contribution_rates_on(date(2027, 6, 1)) == []


def test_a_receipt_says_what_is_still_due_or_overpaid(village, case):
    charge(village, case, 15000)
    assert "Still due on this case: $50.00" in text_of(pay(village, case, 10000))
    assert "Nothing more is due" in text_of(pay(village, case, 5000))
    assert "$20.00 more than we have charged" in text_of(pay(village, case, 2000))


def test_a_letter_ends_with_one_balance_and_it_is_the_present_one(village, case):
    text = Text("any", "Any letter", [{"type": "text", "text": "The news."}])
    charge(village, case, 15000)
    text = account.with_balance(text, case)
    assert "Now due on this case: $150.00\n\nContact this office to pay." in plain_text(text.blocks)
    pay(village, case, 15000)
    text = account.with_balance(text, case)
    assert plain_text(text.blocks) == "The news.\n\nYOUR ACCOUNT\n\nNothing is due on this case today."
    pay(village, case, 2000)
    assert "$20.00 more than we have charged" in plain_text(account.with_balance(text, case).blocks)


def test_receipts_are_numbered_by_year_without_gaps(village, case):
    titles = [pay(village, case, 100).title]
    with refused("above zero"):
        pay(village, case, 0)
    with refused("in the future"):
        pay(village, case, 100, on=date(2027, 3, 2))
    titles.append(pay(village, case, 100).title)
    village.go_to(date(2028, 1, 3))
    titles.append(pay(village, case, 100).title)
    assert titles == ["Receipt R-2027-0001", "Receipt R-2027-0002", "Receipt R-2028-0001"]


def test_payments_on_two_cases_at_once_get_different_receipts(live_village):
    cases = [live_village.file().case for _ in range(2)]
    letters = at_once(*(lambda case=case: pay(live_village, case, 100) for case in cases))
    assert sorted(letter.title for letter in letters) == ["Receipt R-2027-0001", "Receipt R-2027-0002"]


def test_only_an_overpayment_is_refunded(village, case):
    charge(village, case, 15000)
    pay(village, case, 20000)
    with refused(r"Only \$50.00", field="cents"):
        refund(village, case, 5001)
    refund(village, case, 5000)
    assert account.balance(case) == 0


def test_a_refund_entered_twice_at_once_is_paid_once(live_village):
    case = live_village.file().case
    pay(live_village, case, 5000)
    assert len(refusals(at_once(*[lambda: refund(live_village, case, 5000)] * 2))) == 1
    assert account.balance(case) == 0


def test_a_mistake_is_reversed_once_and_both_lines_stay(village, case):
    entry = charge(village, case, 15000)
    reverse(village, entry)
    assert [line.cents for line in case.account.all()] == [15000, -15000]
    for line in case.account.all():
        with refused("only once"):
            reverse(village, line)


def test_every_line_says_what_it_is_for(village, case):
    by_clerk = village.by(village.clerk)
    with refused("what the charge is for", field="description"):
        account.charge(case, cents=100, description=" ", **by_clerk)
    with refused("who paid", field="payer"):
        account.record_payment(case, cents=100, method="Cash", payer="", **by_clerk)
    with refused("reason", field="reason"):
        account.reverse(charge(village, case, 100), reason="", **by_clerk)


def test_only_a_clerk_records_or_reverses_a_payment(village, case):
    pay(village, case, 100)
    with refused("Only a clerk"):
        account.reverse(case.account.get(), reason="Bounced", **village.by(village.reviewer))
    with refused("Only a clerk"):
        account.record_payment(case, cents=100, method="Cash", payer="Me", **village.by(village.owner))


def test_the_unsent_receipt_of_a_reversed_payment_leaves_the_tray(village):
    EditedWording.objects.create(kind="payment_receipt", parts={"title": "Receipt {number}, with thanks"})
    case = village.file_on_paper().case
    pay(village, case, 10000)
    right = pay(village, case, 1000)
    reverse(village, case.account.first())
    assert tray(village.clerk).get(letter__kind="payment_receipt").letter == right


def test_an_invoice_lists_the_account_and_how_to_pay(village, case):
    with refused("Nothing is due"):
        account.send_invoice(case, **village.by(village.clerk))
    village.configure(payment_url="https://pay.example")
    charge(village, case, 15000)
    pay(village, case, 4000)
    text = text_of(account.send_invoice(case, **village.by(village.clerk)))
    for expected in ("Amount due: $110.00", "Review fee | $150.00", "-$40.00", "Pay online at https://pay.example"):
        assert expected in text


def test_money_is_never_edited_deleted_or_overwritten(village, case):
    entry = charge(village, case, 15000)
    for change in (entry.save, entry.delete, case.account.all().delete, lambda: case.account.update(cents=0)):
        with pytest.raises(RecordIsPermanent):
            change()
    with pytest.raises(IntegrityError), transaction.atomic():
        AccountEntry(**{**case.account.values().get(), "cents": 1}).save()
    assert account.balance(case) == 15000
