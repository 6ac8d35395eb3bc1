import re
from io import StringIO

import pytest
from allauth.mfa.models import Authenticator
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from cases.models.office import SettingsChange
from office.accounts import api_tokens, two_factor
from office.today import subscriptions
from tests.cases.steps import at_once, refusals
from tests.reviews.support import refused
from tests.shared.visitor import Visitor
from tests.signing_in import App, enroll, reset_link
from tests.village import PASSWORD, fresh

SET_UP, ENTER_CODE = "/accounts/two-factor/set-up/", "/accounts/login/code/"


def key_on(page):
    return re.search(r"type this one: ((?:[A-Z2-7]{4} ){8})", page.text)[1]


def codes_on(page):
    return re.findall(r"<li>(\d{4} \d{4})</li>", page.body.decode())


def give_password(user, password=PASSWORD, where="/accounts/login/"):
    return Visitor().open(where).send(login=user.email, password=password)


def require(village):
    app = enroll(village, village.administrator)
    two_factor.require_of_staff(True, **village.by(village.administrator))
    return app


def history():
    return list(SettingsChange.objects.values_list("summary", flat=True))


def test_an_applicant_turns_it_on_and_then_needs_a_code(village, visitor):
    visitor.open("/accounts/signup/").save(name="Nina", email="nina@example.org", password1=PASSWORD)
    nina, page = User.objects.get(name="Nina"), visitor.open(SET_UP)
    assert key_on(visitor.open(SET_UP)) == key_on(page), "A reload keeps the key that the app already has"
    app, elsewhere = App(key_on(page)), Visitor(nina)
    assert "not the code" in page.send(code="12345", password=PASSWORD).problems
    code = app.code()
    assert "not your password" in page.send(code=code, password="wrong").problems
    assert not fresh(nina).has_two_factor

    kept = page.save(code=f"{code[:3]} {code[3:]}", password=PASSWORD)
    assert len(set(codes_on(kept))) == 10 and "no-store" in kept.response["Cache-Control"]
    assert "You have 10 left" in kept.save() and not codes_on(visitor.open(kept.path))
    assert elsewhere.open("/my-cases/").path == "/accounts/login/"

    asked = give_password(nina, where="/claim/")
    assert asked.path == ENTER_CODE and asked.visitor.open("/my-cases/").path != "/my-cases/"
    asked = give_password(nina, where="/claim/")
    assert "has been used" in asked.send(code=code).problems
    assert asked.save(code=app.code()).path == "/claim/"


def test_the_key_is_never_stored_in_the_clear(village, owner):
    page = owner.open(SET_UP)
    key = key_on(page).replace(" ", "")
    assert key not in str([each.get_decoded() for each in Session.objects.all()])
    page.save(code=App(key).code(), password=PASSWORD)
    stored = {each.type: each.data for each in Authenticator.objects.all()}
    assert key not in str(stored) and not re.fullmatch("[0-9a-f]+", stored["recovery_codes"]["seed"])


def test_a_recovery_code_works_once_and_new_codes_end_the_old(village):
    enroll(village, village.owner)
    first, second, *_ = two_factor.unused_recovery_codes(village.owner)
    inside = give_password(village.owner).save(code=first)
    assert "You have 9 recovery codes left" in inside
    assert give_password(village.owner).send(code=first).problems
    new = codes_on(inside.visitor.open("/accounts/two-factor/codes/new/").save(password=PASSWORD))
    assert give_password(village.owner).send(code=second).problems
    assert give_password(village.owner).save(code=new[0]).path == "/my-cases/"


def test_a_code_sent_twice_at_one_moment_works_once(live_village):
    user = live_village.owner
    for code in (enroll(live_village, user).code(), two_factor.unused_recovery_codes(user)[0]):
        assert len(refusals(at_once(*[lambda code=code: two_factor.use_code(user, code)] * 4))) == 3


def test_guessing_codes_is_cut_off_even_after_signing_in_afresh(village):
    app = enroll(village, village.owner)
    for _ in range(10):
        assert give_password(village.owner).send(code="1").status == 200
    page = give_password(village.owner).send(code=app.code())
    assert page.status == 429 and "too many wrong codes" in page.problems


def test_the_code_page_can_be_left_and_opens_for_nobody_else(village, visitor):
    enroll(village, village.owner)
    assert visitor.open(ENTER_CODE).path == "/accounts/login/"
    assert give_password(village.owner).send("cancel").path == "/accounts/login/"


def test_a_password_reset_does_not_get_around_it(village, visitor):
    app = enroll(village, village.owner)
    visitor.open(reset_link(village.owner)).save(password1="a new long phrase", password2="a new long phrase")
    assert visitor.open("/my-cases/").path == "/accounts/login/"
    asked = give_password(village.owner, "a new long phrase")
    assert asked.path == ENTER_CODE and asked.save(code=app.code()).path == "/my-cases/"


def test_moving_to_a_new_phone_ends_the_old_one_only_once_the_new_one_works(village):
    old = enroll(village, village.owner)
    page = Visitor(village.owner).open(SET_UP)
    assert page.send(code="1", password=PASSWORD).problems and fresh(village.owner).has_two_factor
    new = App(key_on(page))
    page.save(code=new.code(), password=PASSWORD)
    assert give_password(village.owner).send(code=old.code()).problems
    assert give_password(village.owner).save(code=new.code()).path == "/my-cases/"


def test_turning_it_off_needs_the_password(village):
    enroll(village, village.owner)
    page = Visitor(village.owner).open("/accounts/two-factor/off/")
    assert page.send(password="wrong").problems
    assert "Your password alone" in page.save(password=PASSWORD)
    assert give_password(village.owner).path == "/my-cases/"


def test_an_administrator_requires_it_only_once_they_have_it_and_then_cannot_drop_it(village, administrator):
    assert "set it up for yourself" in administrator.open("/settings/two-factor/")
    with refused("for your own account first"):
        two_factor.require_of_staff(True, **village.by(village.administrator))
    enroll(village, village.administrator)
    administrator = Visitor(village.administrator)
    administrator.open("/settings/two-factor/").save(required=True)
    assert history() == ["Required two-factor sign-in of staff", "Turned on two-factor sign-in"]
    assert "requires" in administrator.open("/accounts/two-factor/off/").send(password=PASSWORD).problems
    assert "your own account" in administrator.open("/settings/two-factor/reset/").send(
        email=village.administrator.email, sure=True
    )
    administrator.open("/settings/two-factor/").save(required=False)
    assert Visitor(village.clerk).open("/").path == "/"


def test_staff_without_it_are_led_to_it_and_back_to_what_they_were_typing(village, clerk, owner):
    note = clerk.open(village.file().case, "note/")
    require(village)
    assert note.autosave(text="Call the county.").status_code == 403
    page = note.send(text="Call the county.")
    assert page.path == SET_UP and "requires this of all staff" in page
    back = page.save(code=App(key_on(page)).code(), password=PASSWORD).save()
    assert (back.path, back.value("text")) == (note.path, "Call the county.")
    assert owner.open("/my-cases/").path == "/my-cases/"


def test_a_token_and_a_feed_pause_until_their_owner_has_it(village):
    token = api_tokens.make("GIS", **village.by(village.clerk))
    feed = subscriptions.new_feed(**village.by(village.clerk))

    def statuses():
        read = Client().get("/api/v1/cases", headers={"Authorization": f"Bearer {token}"})
        return read.status_code, Client().get(f"/calendar/{feed}.ics").status_code

    require(village)
    assert statuses() == (401, 404)
    enroll(village, village.clerk)
    assert statuses() == (200, 200)


def test_the_rule_costs_a_page_no_query_of_its_own(village):
    require(village)
    visitor = Visitor(village.administrator)
    with CaptureQueriesContext(connection) as queries:
        assert visitor.open("/fees/").path == "/fees/"
    (asked,) = [each["sql"] for each in queries if re.search("mfa_authenticator|signinpolicy", each["sql"])]
    assert '"accounts_user"."password"' in asked


def test_an_administrator_resets_a_lost_phone(village):
    require(village)
    enroll(village, village.clerk)
    phone, feed = Visitor(village.clerk), subscriptions.new_feed(**village.by(village.clerk))
    page = Visitor(village.administrator).open("/settings/two-factor/reset/")
    assert "Nobody with that address" in page.send(email=village.owner.email, sure=True).problems
    page.save(email=village.clerk.email.upper(), sure=True)
    assert "Reset the two-factor sign-in of Carl Clerk" in history()[0]
    assert phone.open("/office/cases/").path == "/accounts/login/"
    assert give_password(village.clerk).path == SET_UP
    enroll(village, village.clerk)
    assert subscriptions.reader_of(feed) is None
    with refused("Only an administrator"):
        two_factor.reset(village.administrator.email, **village.by(village.clerk))


def test_a_command_lets_the_last_administrator_back_in_even_after_the_secret_key_is_lost(village, settings):
    app = require(village)
    settings.SECRET_KEY = "another key"
    assert "secret key has changed" in give_password(village.administrator).send(code=app.code()).problems
    with pytest.raises(CommandError, match=village.administrator.email):
        call_command("unlock", "nobody@example.org")
    call_command("unlock", village.administrator.email, stdout=(said := StringIO()))
    assert "is now off for Ada" in said.getvalue() and "command on the server" in history()[0]
    assert give_password(village.administrator).path == SET_UP
