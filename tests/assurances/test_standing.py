"""Every sum that is owed or held has a task or a home, and waiting letters keep to the books."""

from datetime import date

from cases.services.fees import account
from office.standing.parts.assurances import PROVIDE, RENEW, RETURN
from office.standing.parts.fees import PAY, REFUND
from permits.services.assurances import instruments, receiving, reminders
from permits.treasurers_statement import statement
from tests.assurances.steps import CREDIT, clerk, in_force, phase
from tests.cases.steps import charge, pay, text_of
from tests.permits.steps import issue, receive, settle_conditions, terminate
from tests.standing.support import on_today, tasks, the_task
from tests.village import fresh


def test_a_fee_is_the_applicants_task_and_an_overpayment_the_clerks(village):
    case = village.file().case
    charge(village, case, 150_00)
    assert the_task(village, case, PAY).text == "Pay $150.00."
    pay(village, case, 200_00)
    assert [(each.kind, each.cents) for each in tasks(village, case, PAY, REFUND)] == [(REFUND, 50_00)]


def test_an_assurance_is_a_task_until_all_of_it_is_in_and_its_waiting_statement_follows(village):
    permit = phase(village, village.file_on_paper().case, 5000_00)
    first = receive(village, permit, 3000_00)
    assert the_task(village, permit, PROVIDE).cents == 2000_00 and "still to come" in text_of(first)
    receive(village, permit, 2000_00)
    assert not tasks(village, permit, PROVIDE) and "still to come" not in text_of(fresh(first))


def test_a_waiting_request_for_more_does_not_ask_for_what_has_come(village):
    permit = in_force(village, paper=True)
    letter = receiving.require_more(permit, cents=500_00, reason="More pipe.", **clerk(village))
    receive(village, permit, 500_00)
    assert "Please provide" in text_of(letter) and "Please provide" not in text_of(fresh(letter))


def test_an_expiry_comes_up_at_60_days_and_is_the_offices_concern_at_30(village):
    permit = in_force(village, paper=True, **CREDIT)
    found = the_task(village, permit, RENEW)
    assert (found.from_on, found.due_on, found.urgent) == (date(2027, 8, 1), date(2027, 9, 30), False)
    village.go_to(date(2027, 8, 31))
    assert any("LC-7" in each for each in on_today(village, village.clerk, "mine"))
    reminders.attend(permit.case, village.now)
    instruments.renew(permit.case.assurances.get(), expires_on=date(2028, 9, 30), **clerk(village))
    assert permit.case.letters.get(kind="assurance_expiring").canceled


def test_a_later_phases_share_must_be_released_once_no_permit_is_open(village):
    permit = phase(village, village.file().case, 5000_00)
    shares = {permit: 5000_00, None: 3000_00}
    receiving.receive_for_phases(permit.case, shares=shares, form="cash", provided_by="Olive", **clerk(village))
    issue(village, permit)
    assert not tasks(village, permit, RETURN)
    settle_conditions(village, permit)
    terminate(village, permit)
    assert the_task(village, permit, RETURN).cents == 3000_00


def test_a_waiting_invoice_and_receipt_give_the_present_balance(village):
    case = village.file_on_paper().case
    charge(village, case, 150_00)
    invoice = account.send_invoice(case, **clerk(village))
    receipt = pay(village, case, 100_00)
    assert "Amount due: $50.00" in text_of(fresh(invoice))
    pay(village, case, 50_00)
    assert fresh(invoice).canceled and "Nothing more is due" in text_of(fresh(receipt))


def test_a_bounced_check_tells_the_payer_the_balance(village):
    case = village.file().case
    charge(village, case, 150_00)
    pay(village, case, 150_00)
    account.reverse(case.account.get(kind="payment"), reason="Returned unpaid", **clerk(village))
    told = text_of(case.letters.sent().last())
    assert all(each in told for each in ("Returned unpaid", "receipt: R-2027-0001", "Now due on this case: $150.00"))


def test_changes_share_one_waiting_letter_and_a_charge_taken_back_unheard_needs_none(village):
    case = village.file_on_paper().case
    first, second = charge(village, case, 150_00), charge(village, case, 25_00)
    letters = case.letters.waiting().filter(kind="account_change")
    assert all(each in text_of(letters.get()) for each in ("$150.00", "$25.00", "Now due on this case: $175.00"))
    for each in (first, second):
        account.reverse(each, reason="Wrong case", **clerk(village))
    assert not letters.exists()


def test_a_statement_for_a_past_day_has_that_days_expiry_and_details(village):
    held = in_force(village, **CREDIT).case.assurances.get()
    village.go_to(date(2027, 10, 20))
    instruments.renew(held, expires_on=date(2028, 9, 30), on=date(2027, 10, 15), **clerk(village))
    details = {"issuer": "Merged Bank", "issuer_address": "", "reference": "LC-8", "expires_on": date(2028, 9, 30)}
    instruments.correct_details(held, **details, on=date(2027, 10, 20), reason="A merger.", **clerk(village))

    def as_of(month, day):
        (found,) = statement(date(2027, month, day)).holdings
        return found.assurance.reference, found.assurance.expires_on.year, found.expired

    assert as_of(9, 30) == ("LC-7", 2027, False)
    assert as_of(10, 14) == ("LC-7", 2027, True)
    assert as_of(10, 15) == ("LC-7", 2028, False)
    assert as_of(10, 20) == ("LC-8", 2028, False)
