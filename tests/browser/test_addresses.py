"""A mistyped address is put right and confirmed, and an invitation that went astray is taken back."""

import re

from playwright.sync_api import expect

from cases.models import Mail
from cases.services import parties
from cases.services.accounts import invitations
from tests.browser.pages import check_accessible, follow, press, see
from tests.browser.steps import fill_in, sign_up
from tests.village import PASSWORD


def test_someone_who_mistyped_their_address_changes_it_and_confirms_the_new_one(visit):
    page = visit(path="/accounts/login/", phone=True)
    sign_up(page, "Hazel Home", "hazel@hoem.example")
    follow(page, "No link, or the wrong address?")
    check_accessible(page)
    follow(page, "Change your email address")
    fill_in(page, {"New email address": "hazel@home.example", "Your password": PASSWORD})
    press(page, "Send the link")
    see(page, "It becomes hazel@home.example when you open the link")

    page.goto(re.search(r"/accounts/\S*confirm/\S+/", Mail.objects.get(to="hazel@home.example").body)[0])
    press(page, "Confirm it")
    see(page, "Your email address is confirmed.")
    expect(page.get_by_role("region", name="Your email address")).to_have_count(0)


def test_the_clerk_takes_back_an_invitation_and_records_consent_to_email(village, visit):
    case, stranger, clerk = village.file_on_paper().case, village.user("Sam Stranger"), village.by(village.clerk)
    parties.update(case.owner, details={"email": stranger.email}, **clerk)
    invitations.accept(invitations.invite(case.owner, **clerk), **village.by(stranger))

    page = visit(village.clerk, f"{case.get_absolute_url()}people/")
    follow(page, re.compile(r"^Wrong person\?"))
    see(page, "Sam Stranger (sam@sampleton.example) accepted the invitation meant for Olive Owner.")
    fill_in(page, {"Reason": "Ms. Owner called."})
    press(page, "Take it back")
    follow(page, "Record consent to email")
    fill_in(page, {"The address that they signed for": "olive@home.example"})
    press(page, "Record their consent")
    see(page, "Gets letters by email")
    check_accessible(page)
