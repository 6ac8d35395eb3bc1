"""An address is confirmed by a link, can be changed, and an invitation that went astray can be taken back."""

import re

import pytest

from accounts.models import User
from cases.models import Delivery, Letter, Mail, Party
from cases.services import parties
from cases.services.accounts import addresses, invitations, wrong_person
from office.accounts import api_tokens, staff
from office.backup import revoking_links
from office.today import subscriptions
from reviews.services import drafts
from tests.reviews.support import refused
from tests.shared.visitor import Visitor
from tests.signing_in import reset_link
from tests.village import PASSWORD, fresh

NEW, NEW_PASSWORD = "olive@elsewhere.example", {"password1": "a new long phrase", "password2": "a new long phrase"}


@pytest.fixture
def unconfirmed(village):
    User.objects.filter(pk=village.owner.pk).update(email_confirmed=False)
    return fresh(village.owner)


def link_to(address):
    return re.search(
        r"https://permits\.example(/\S+)", Mail.objects.filter(to=address, carries_secret=True).last().body
    )[1]


def signs_in(address):
    return not Visitor().open("/accounts/login/").send(login=address, password=PASSWORD).problems


def test_a_new_account_is_sent_a_link_that_confirms_it_once(visitor):
    home = visitor.open("/accounts/signup/").save(name="Nina", email="nina@example.org", password1=PASSWORD)
    assert "Please confirm nina@example.org" in home
    assert "Please confirm" not in visitor.open(link := link_to("nina@example.org")).save()
    assert User.objects.get(name="Nina").email_confirmed and "no longer works" in visitor.open(link)


def test_an_existing_account_gets_one_link_at_its_next_sign_in_if_the_office_has_mail(village, unconfirmed):
    village.configure(mail_tested=False)
    assert signs_in(unconfirmed.email) and not Mail.objects.exists()
    village.configure(mail_tested=True)
    assert signs_in(unconfirmed.email) and signs_in(unconfirmed.email) and signs_in(village.clerk.email)
    assert [mail.to for mail in Mail.objects.all()] == [unconfirmed.email]


def test_the_link_can_be_sent_again_which_ends_the_last_and_is_limited(unconfirmed, owner):
    owner.open("/accounts/email/").save()
    first = link_to(unconfirmed.email)
    for _ in range(4):
        owner.open("/accounts/email/").save()
    assert owner.open(first).status == 404 and owner.open(link_to(unconfirmed.email)).forms
    assert owner.open("/accounts/email/").send().status == 429


def test_someone_else_who_gets_the_link_cannot_confirm_the_account(unconfirmed, owner, clerk):
    owner.open("/accounts/email/").save()
    assert Visitor().open(link_to(unconfirmed.email)).path == "/accounts/login/"
    assert "another account" in clerk.open(link_to(unconfirmed.email)).send().problems
    assert not fresh(unconfirmed).email_confirmed


def test_filing_does_not_wait_for_it(village, unconfirmed):
    assert village.file(by=unconfirmed).state == "in_review"


def test_a_password_reset_confirms_the_address(unconfirmed, visitor):
    visitor.open(reset_link(unconfirmed)).save(**NEW_PASSWORD)
    assert fresh(unconfirmed).email_confirmed


@pytest.mark.parametrize(
    ("sent_to", "mailed", "confirmed"),
    [("Olive@sampleton.example", True, True), (NEW, True, False), ("olive@sampleton.example", False, False)],
)
def test_an_invitation_confirms_only_the_address_that_it_was_mailed_to(
    village, unconfirmed, sent_to, mailed, confirmed
):
    case, clerk = village.file_on_paper().case, village.by(village.clerk)
    parties.update(case.owner, details={"email": sent_to}, **clerk)
    village.configure(mail_tested=mailed)
    token = invitations.invite(case.owner, **clerk)
    village.configure(mail_tested=True)
    invitations.accept(token, **village.by(unconfirmed))
    assert fresh(unconfirmed).email_confirmed == confirmed


def test_a_mailed_staff_invitation_confirms_the_address(village, unconfirmed):
    token = staff.invite(name="Olive", email=unconfirmed.email, roles=["clerk"], **village.by(village.administrator))
    staff.accept(token, actor=unconfirmed)
    assert fresh(unconfirmed).email_confirmed


def test_a_changed_address_gets_the_letters_and_the_old_one_opens_nothing(village, owner):
    old, reset = village.owner.email, reset_link(village.owner)
    village.mail_waits = True
    application = village.file()
    page = owner.open("/accounts/email/change/")
    assert "not your password" in page.send(email=NEW, password="wrong").problems
    assert "Another account" in page.send(email=village.clerk.email, password=PASSWORD).problems
    page.save(email=NEW, password=PASSWORD)
    assert fresh(village.owner).email == old

    owner.open(link_to(NEW)).save()

    assert application.case.letters.get().addressed.state == Delivery.State.TO_PRINT
    village.approve_permit(application)
    assert application.case.letters.last().addressed.email == application.case.owner.email == NEW
    assert signs_in(NEW) and not signs_in(old) and not Visitor().open(reset).forms
    assert NEW in Mail.objects.filter(to=old).last().body


def test_a_new_password_ends_a_move_that_someone_else_may_have_begun(village, owner, visitor):
    reset = reset_link(village.owner)
    addresses.ask(NEW, **village.by(village.owner))
    visitor.open(reset).save(**NEW_PASSWORD)
    assert not addresses.open_links().exists()


def test_without_mail_an_address_changes_at_once_and_is_unconfirmed(village, owner):
    village.configure(mail_tested=False)
    owner.open("/accounts/email/change/").save(email=NEW, password=PASSWORD)
    assert (fresh(village.owner).email, fresh(village.owner).email_confirmed) == (NEW, False)


def test_an_administrator_corrects_an_address_and_the_timeline_keeps_the_old_one(village, administrator):
    case, old = village.file().case, village.owner.email
    administrator.open(f"/accounts/{village.owner.pk}/email/").save(email=NEW, reason="She came to the counter.")
    assert (fresh(village.owner).email, fresh(village.owner).email_confirmed) == (NEW, False)
    assert case.events.last().detail == f"It was {old}. She came to the counter." and link_to(NEW)


@pytest.fixture
def astray(village):
    """An engineer's draft, whose signing link a stranger has accepted."""
    village.engineer, village.stranger = village.user("Edna Engineer"), village.user("Sam Stranger")
    draft = village.draft(by=village.engineer, role=Party.Role.ENGINEER)
    token = drafts.ask_owner_to_sign(draft, email=village.stranger.email, **village.by(village.engineer))
    invitations.accept(token, **village.by(village.stranger))
    return draft


def test_the_sender_takes_back_a_signing_link_and_the_right_landowner_signs(village, astray):
    Visitor(village.engineer).open(f"/people/{astray.case.owner.pk}/wrong-person/").save(reason="I mistyped it.")
    assert Visitor(village.stranger).open(astray).status == 404 and astray.case.owner.email == ""
    token = drafts.ask_owner_to_sign(astray, email=village.owner.email, **village.by(village.engineer))
    invitations.accept(token, **village.by(village.owner))
    assert village.submit(fresh(astray)).case.letters.get().addressed.email == village.owner.email


def test_staff_take_it_back_with_whoever_was_let_in_and_learn_which_letters_went_astray(village, astray):
    case, friend = village.submit(astray, village.stranger).case, village.user("Fay Friend")
    stranger = village.by(village.stranger)
    place = parties.add(case, role="representative", details={"name": "Fay", "email": friend.email}, **stranger)
    invitations.accept(invitations.invite(place, **stranger), **village.by(friend))
    with refused("Only whoever sent"):
        wrong_person.take_back(case.owner, reason="No.", **village.by(friend))

    wrong_person.take_back(case.owner, reason="The owner called.", **village.by(village.clerk))

    assert [party.user for party in case.parties.exclude(user=None)] == [village.engineer]
    assert case.letters.get().title in case.events.get(kind="access_taken_back").detail
    village.approve_permit(fresh(astray))
    assert case.letters.last().addressed.state == Delivery.State.TO_PRINT


def test_a_landowner_who_came_by_no_invitation_cannot_be_shut_out(village):
    with refused("Nobody has accepted"):
        wrong_person.take_back(village.file().case.owner, reason="Why not.", **village.by(village.clerk))


def test_after_a_restore_no_earlier_link_works_and_each_says_what_to_do(village, owner, visitor):
    clerk, reset = village.by(village.clerk), reset_link(village.owner)
    case = village.file_on_paper().case
    code = re.search(r"Your code: ([-\w]+)", case.letters.get(kind="claim_code").html)[1]
    joining = staff.invite(name="Nina", email="n@example.org", roles=["clerk"], **village.by(village.administrator))
    token, feed = api_tokens.make("GIS", **clerk), subscriptions.new_feed(**clerk)
    addresses.ask(NEW, **village.by(village.owner))
    moving = link_to(NEW)

    revoking_links.end_all()

    assert "We restored our records" in owner.open("/claim/").send(code=code).problems
    assert all("We restored our records" in owner.open(each) for each in (f"/join/{joining}/", moving))
    assert not visitor.open(reset).forms
    assert (api_tokens.use(token, village.now), subscriptions.reader_of(feed)) == (None, None)
    assert not Mail.objects.filter(carries_secret=True, state="queued").exists()
    assert not Letter.objects.waiting().filter(kind="claim_code").exists()
    assert [each.party for each in revoking_links.to_invite_again(village.clerk)] == [case.owner]
    invitations.print_claim_code(case, **clerk)
    assert not revoking_links.to_invite_again(village.clerk)
