import re
from datetime import date
from unittest.mock import MagicMock

import pytest
from django.test import RequestFactory

from accounts.refusals import NotAllowed, Refused
from cases.access import is_party
from cases.models import Mail
from cases.services.accounts import invitations
from cases.services.fees import account
from office.endings import transfers as endings
from office.mail import postman, smtp
from office.standing.parts.assurances import BUYER_PROVIDES, RETURN
from ordinance.review import Kind
from permits.services.assurances import instruments
from permits.services.assurances.releases import release_unused
from permits.services.assurances.replacing import receive_replacement
from permits.services.permit import transfers
from portal.shared.actions import Page, act
from portal.shared.forms.base import Confirm
from reviews.services import decisions, filing
from tests.assurances.steps import CREDIT, in_force, notice
from tests.cases.steps import charge, pay, text_of
from tests.permits.changes import BUYER, SALE, apply_for, approve, mail_it, secured_permit, set_fee
from tests.reviews.support import bring_in
from tests.shared.visitor import Visitor
from tests.standing.support import tasks, the_task
from tests.village import fresh

HEIR = {**BUYER, "name": "Hal Heir"}


def new_assurance(village, permit, cents=20_000_00):
    receive_replacement(permit, form="cash", cents=cents, provided_by="Nina Newowner", **village.by(village.clerk))


def test_a_transfer_is_verified_only_with_its_fee_a_new_assurance_and_new_parties(village):
    permit = secured_permit(village)
    set_fee(village, "transfer", 100_00)
    application = apply_for(village, permit, Kind.TRANSFER, **{**SALE, "new_contractor": {}})

    with pytest.raises(Refused) as refusal:
        approve(village, application)

    for lack in ("$100.00 is due", "erosion control installer", "must provide $20,000.00"):
        assert lack in refusal.value.message
    assert permit.case.owner.name == "Olive Owner"


def test_a_buyer_must_secure_the_permit_even_if_the_sellers_letter_of_credit_has_lapsed(village):
    permit = in_force(village, 20_000_00, **CREDIT)
    village.go_to(date(2027, 10, 1))
    instruments.write_off(permit.case.assurances.get(), **village.by(village.clerk))
    application = apply_for(village, permit, Kind.TRANSFER, **SALE, new_engineer=SALE["new_contractor"])

    with pytest.raises(Refused, match=r"must provide \$20,000.00"):
        approve(village, application)
    new_assurance(village, permit)
    approve(village, application)

    assert (permit.case.owner.name, permit.held_cents) == ("Nina Newowner", 20_000_00)


def test_verification_moves_the_permit_and_returns_the_former_owners_assurance(village):
    permit = secured_permit(village)
    application = apply_for(village, permit, Kind.TRANSFER, **SALE)
    new_assurance(village, permit)
    village.go_to(date(2027, 3, 5))

    approve(village, application)

    case = permit.case
    assert (case.owner.name, case.owner.started_on) == ("Nina Newowner", date(2027, 3, 5))
    assert [version.holder for version in permit.versions.all()] == ["Olive Owner", "Nina Newowner"]
    assert permit.held_cents == 20_000_00
    assert {each.provided_by: each.held_cents for each in case.assurances.all()} == {
        "Olive Owner": 0,
        "Nina Newowner": 20_000_00,
    }


def test_the_former_side_loses_access_but_still_gets_the_verification(village, monkeypatch):
    monkeypatch.setattr(smtp, "send", lambda office, message, **how: None)
    monkeypatch.setattr(postman, "pdf_of", lambda letter: 1 / 0)  # The mail goes without its PDF.
    permit = village.approve_permit(village.file())
    engineer = village.user("Edna Engineer")
    bring_in(village, permit.case, engineer, "engineer")

    letter = approve(village, apply_for(village, permit, Kind.TRANSFER, **SALE))
    postman.send_mail(village.now)

    assert not is_party(village.owner, permit.case) and not is_party(engineer, permit.case)
    assert letter.mail.get(to=village.owner.email).state == "sent"
    assert Mail.objects.filter(to="nina@sampleton.example", carries_secret=True).count() == 1
    assert permit.versions.last().letter.deliveries.get().name == "Nina Newowner"


def test_on_paper_the_transfer_takes_effect_when_the_verification_is_sent(village):
    permit = village.approve_permit(village.file())
    village.configure(mail_tested=False)
    letter = approve(village, apply_for(village, permit, Kind.TRANSFER, **SALE))
    assert permit.case.owner.name == "Olive Owner"

    mail_it(village, letter)

    assert permit.case.owner.name == "Nina Newowner"
    assert permit.case.letters.get(kind="claim_code").deliveries.get().name == "Nina Newowner"


def test_a_representative_cannot_give_the_permit_away(village):
    permit = village.approve_permit(village.file())
    engineer = village.user("Edna Engineer")
    bring_in(village, permit.case, engineer, "engineer")
    with pytest.raises(NotAllowed):
        apply_for(village, permit, Kind.TRANSFER, by=engineer, **SALE)


def test_an_involuntary_transfer_is_free_dated_truly_and_keeps_the_old_assurance(village):
    permit = secured_permit(village)
    set_fee(village, "transfer", 100_00)
    village.go_to(date(2027, 8, 2))

    letter = transfers.record_involuntary(
        permit.case, owner=BUYER, cause="Foreclosure", on=date(2027, 7, 15), **village.by(village.clerk)
    )

    case = permit.case
    assert (case.owner.name, permit.versions.last().effective_on) == ("Nina Newowner", date(2027, 7, 15))
    assert (account.balance(case), case.assurances.get().provided_by, permit.held_cents) == (
        0,
        "Olive Owner",
        20_000_00,
    )
    assert "July 15, 2027" in text_of(letter) and "$20,000.00" in text_of(letter)
    assert not is_party(village.owner, case)


def test_an_involuntary_transfer_ends_the_former_owners_own_transfer_request(village):
    permit = village.approve_permit(village.file())
    application = apply_for(village, permit, Kind.TRANSFER, **{**SALE, "new_owner": {**BUYER, "name": "Bob Buyer"}})
    transfers.record_involuntary(
        permit.case, owner=BUYER, cause="Death", on=date(2027, 3, 1), **village.by(village.clerk)
    )

    with pytest.raises(Refused, match="changed hands"):
        approve(village, application)


def test_the_new_holder_of_an_expired_permit_is_not_invited_to_start_work(village):
    permit = village.approve_permit(village.file())
    village.go_to(date(2028, 2, 1))
    transfers.record_involuntary(
        permit.case, owner=BUYER, cause="Death", on=date(2028, 1, 20), **village.by(village.clerk)
    )

    first, second = (text_of(each.letter) for each in permit.versions.all())
    assert "before work starts, and post" in first and "This permit has expired" not in first
    assert "before work starts, and post" not in second and "This permit has expired" in second


@pytest.mark.parametrize("ending", ["withdrawn", "disapproved", "overtaken"])
def test_a_buyers_assurance_is_returned_when_the_transfer_fails(village, ending):
    permit, clerk = secured_permit(village, 9500_00), village.by(village.clerk)
    application = apply_for(village, permit, Kind.TRANSFER, **SALE)
    new_assurance(village, permit, 9500_00)
    if ending == "withdrawn":
        filing.withdraw(application, **clerk)
    elif ending == "disapproved":
        village.mail_waits = True
        village.post(decisions.disapprove(application, reasons=["No plans."], **village.by(village.reviewer)))
    else:
        endings.record_involuntary(permit.case, owner=HEIR, cause="Death", on=date(2027, 3, 1), **clerk)
    returning = the_task(village, permit, RETURN)
    assert returning.text == "Return $9,500.00 to Nina Newowner: the transfer did not go ahead."
    letter = release_unused(returning.about.load(), reason="No sale.", **clerk)
    assert letter.content["copies"] == ["Nina Newowner"] and not tasks(village, permit, RETURN)


def test_one_buyers_assurance_never_counts_for_the_next_but_does_if_the_same_one_tries_again(village):
    permit, clerk = secured_permit(village, 9500_00), village.by(village.clerk)
    first = apply_for(village, permit, Kind.TRANSFER, **SALE)
    new_assurance(village, permit, 9500_00)
    filing.withdraw(first, **clerk)
    second = apply_for(village, permit, Kind.TRANSFER, **{**SALE, "new_owner": HEIR})
    with pytest.raises(Refused, match=r"must provide \$9,500.00"):
        approve(village, second)
    assert len(tasks(village, permit, RETURN, BUYER_PROVIDES)) == 2
    filing.withdraw(second, **clerk)
    approve(village, apply_for(village, permit, Kind.TRANSFER, **SALE))
    assert (permit.case.owner.name, permit.held_cents) == ("Nina Newowner", 9500_00)


@pytest.mark.parametrize(
    ("left_open", "why"), [("credit", "Refund the"), ("notice", "withdraw the notice"), ("release", "partial release")]
)
def test_the_sellers_money_is_settled_before_a_transfer_is_verified(village, left_open, why):
    permit = secured_permit(village)
    application = apply_for(village, permit, Kind.TRANSFER, **SALE)
    new_assurance(village, permit)
    if left_open == "credit":
        pay(village, permit.case, 50_00)
    elif left_open == "notice":
        notice(village, permit, 100_00)
    else:
        apply_for(village, permit, Kind.PARTIAL_RELEASE, release_cents=100_00)
    page = Visitor(village.reviewer).open(application, "approve/")
    assert why in page and why in page.send()
    assert fresh(application).is_open


def test_a_transfer_to_a_buyer_with_no_email_gets_past_its_preview_and_takes_the_day_it_left(village):
    permit = secured_permit(village)
    village.configure(mail_tested=False)
    application = apply_for(village, permit, Kind.TRANSFER, **{**SALE, "new_owner": BUYER})
    new_assurance(village, permit)
    Visitor(village.reviewer).open(application, "approve/").send_letter()
    village.go_to(date(2027, 3, 9))
    village.post(permit.case.letters.get(kind="transfer_approval"), on=date(2027, 3, 4))
    assert permit.assurance_entries.get(kind="released").happened_on == date(2027, 3, 4)
    assert permit.case.letters.waiting().filter(kind="claim_code").exists()


def test_no_preview_shows_an_access_code(village):
    case = village.file_on_paper().case

    def print_both(data):
        invitations.print_claim_code(case, **village.by(village.clerk))
        charge(village, case, 100)

    def post(**typed):
        request = RequestFactory().post("/", typed)
        request.user, request.session, request._messages = village.clerk, {}, MagicMock()
        return act(request, Page("Both", "Send", "/", preview=True), Confirm(request, case=case), print_both)

    shown = post().content.decode()
    assert "Change to your account" in shown and "Your code" not in shown
    assert post(previewed=re.search(r'name="previewed" value="(\w+)"', shown)[1]).status_code == 302
