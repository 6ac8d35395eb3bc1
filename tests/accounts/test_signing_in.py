"""Accounts, and what becomes of a form when its sign-in has ended."""

import re

from django.contrib.sessions.models import Session

from accounts.models import User
from office.mail import postman
from portal.public.sign_in import SignUpForm
from tests.shared.visitor import Visitor, pdf
from tests.village import PASSWORD

LONG = "Strip the topsoil & pile it <uphill>.\n" * 200 + "Then seed."


def sign_in(page, user, password=PASSWORD):
    return page.send(login=user.email, password=password)


def test_sign_up_refuses_a_weak_password_and_a_taken_address(visitor):
    page = visitor.open("/accounts/signup/").send(name="Nina\x07  New", email="Nina@Example.org", password1="short")
    assert "10 characters" in page.problems
    assert page.send(email="OLIVE@sampleton.example", password1=PASSWORD).problems
    assert page.save(password1=PASSWORD).path == "/my-cases/"
    user = User.objects.get(email="nina@example.org")
    assert (user.name, list(user.roles)) == ("Nina New", [])


def test_a_sign_up_that_loses_a_race_for_its_address_is_told_to_sign_in(village, visitor, monkeypatch):
    monkeypatch.setattr(SignUpForm, "validate_unique_email", lambda form, email: email)  # Free when it was checked.
    page = visitor.open("/accounts/signup/").send(name="Olive", email=village.owner.email, password1=PASSWORD)
    assert page.status == 409 and "Sign in to it" in page


def test_sign_in_ignores_case_goes_nowhere_else_and_signs_out(village, visitor):
    page = visitor.open("/accounts/login/?next=https://elsewhere.example/")
    assert sign_in(page, village.owner, "wrong").problems
    assert page.save(login=" OLIVE@sampleton.example ", password=PASSWORD).path == "/my-cases/"
    visitor.open("/accounts/logout/").save()
    assert visitor.open("/my-cases/").path == "/accounts/login/"


def test_a_reset_link_goes_by_mail_to_the_offices_address_and_works_once(village, visitor, mail_server):
    village.configure(**mail_server.settings)
    elsewhere = Visitor(village.owner)
    for address in (village.owner.email, "nobody@example.org"):
        assert "we will email it a link" in visitor.open("/accounts/password/reset/").save(email=address)
    assert postman.send_mail(village.now) == 1
    link = re.search(r"https://permits\.example(/\S+)", mail_server.to(village.owner.email)[0].get_content())[1]
    visitor.open(link).save(password1="a new long phrase", password2="a new long phrase")
    assert not Visitor().open(link).forms
    assert elsewhere.open("/my-cases/").path == "/accounts/login/"
    assert sign_in(visitor.open("/accounts/login/"), village.owner, "a new long phrase").path == "/my-cases/"


def test_changing_a_password_needs_the_old_one(village, owner):
    page, new = owner.open("/accounts/password/change/"), {"password1": "a new phrase", "password2": "a new phrase"}
    assert page.send(oldpassword="wrong", **new).problems
    page.save(oldpassword=PASSWORD, **new)
    assert User.objects.get(pk=village.owner.pk).check_password("a new phrase")


def test_a_long_description_survives_an_expired_login(village, owner):
    page = owner.open(village.draft(), "steps/work/")
    Session.objects.all().delete()
    assert page.autosave(description=LONG).status_code == 401
    back = sign_in(page.send(description=LONG), village.owner)
    assert (back.path, back.value("description")) == (page.path, LONG)
    assert "has not been sent yet" in back
    back.save()
    assert owner.open(page.path).value("description") == LONG


def test_a_form_made_stale_by_signing_in_again_is_handed_back_unsent(village, owner):
    case = village.file().case
    page = owner.open(case, "message/")
    owner.open("/accounts/logout/").save()
    sign_in(owner.open("/accounts/login/"), village.owner)
    back = page.send(text=LONG, documents_files=pdf())
    assert back.value("text") == LONG and "Attach your files again" in back
    assert not case.events.filter(kind="message").exists()


def test_a_form_from_another_site_is_refused_and_not_kept(village, owner):
    url = village.file().case.get_absolute_url() + "message/"
    filled = owner.open(url).filled(text="Planted")
    assert owner.client.post(url, filled, headers={"Origin": "https://elsewhere.example"}).status_code == 403
    assert owner.open(url).value("text") == ""
