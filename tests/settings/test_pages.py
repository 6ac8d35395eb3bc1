"""Setting up an office, and keeping its settings."""

import re
from datetime import date

import pytest

from accounts.models import Role, User
from cases.models import ClosedDay, Contact, Mail, Office
from office.settings import first_run
from reviews.models import StandardText
from tests.reviews.support import due, march
from tests.shared.visitor import Visitor
from tests.village import PASSWORD


@pytest.mark.django_db
def test_the_set_up_link_makes_one_administrator():
    link = f"/setup/{first_run.new_setup_token()}/"
    typed = {"office_name": "Village of Sampleton", "name": "Ada", "email": "Ada@example.org"}
    page = Visitor().open(link).send(**typed, public_url="permits.example/setup/", password="short")
    assert "10 characters" in page.problems
    page = page.save(password=PASSWORD)
    assert "/settings/" in page.links and "AGE-SECRET-KEY-1" in page.send()
    assert set(User.objects.get().roles) == set(Role) and Office.load().public_url == "https://permits.example"
    assert Visitor().open(link).status == 404


def test_the_offices_name_and_addresses(administrator, visitor):
    page = administrator.open("/settings/office/")
    for address in ("javascript:alert(1)", "ftp://example.org", "http://[", "two words"):
        assert "web address" in page.send(payment_url=address).problems, address
    page.save(name="Town of <Example>", public_url="permits.example.gov/settings/")
    assert "Town of <Example>" in visitor.open("/") and Office.load().public_url == "https://permits.example.gov"


def test_mail_counts_as_working_only_after_a_test_arrives(village, administrator, mail_server):
    mail_server.stop()
    failed = administrator.open("/settings/mail/").send(**mail_server.settings)
    assert "test did not go" in failed.problems and not Office.load().mail_tested
    mail_server.start()
    failed.save()
    assert Office.load().mail_tested and len(mail_server.to(village.administrator.email)) == 1


def test_the_mail_password_is_never_shown_and_never_follows_a_changed_server(village, administrator, mail_server):
    village.configure(**mail_server.settings, mail_password="hush-hush")
    page = administrator.open("/settings/mail/")
    assert b"hush-hush" not in page.body
    page.send(mail_from="office@sampleton.example")
    assert Office.load().mail_password == "hush-hush"
    page.send(mail_username="other")
    assert Office.load().mail_password == ""


def test_a_calendar_change_moves_a_deadline_only_when_applied(village, administrator):
    application = village.file()
    calendar = administrator.open("/settings/calendar/")
    assert calendar.send(open_weekdays=[]).problems
    moves = administrator.open("/settings/calendar/add/").save(day="3/5/2027", name="Snow")
    assert "to March 16, 2027" in moves and due(application) == march(15)
    moves.save(), moves.save()
    assert due(application) == march(16)
    remove = administrator.open(f"/settings/calendar/{ClosedDay.objects.get().pk}/remove/")
    remove.save(), remove.save()
    calendar.save(open_weekdays=["0", "2"], holidays=calendar.form.choices["holidays"][:1]).save()
    assert due(application) == date(2027, 4, 5)


def test_published_fees_are_public_and_charged(village, administrator, visitor):
    page = administrator.open("/settings/fees/")
    assert page.send(small_permit_flat_cents="lots").problems
    page.save(small_permit_flat_cents="$150")
    administrator.open(page.path).save(effective_on="1/1/2028", small_permit_flat_cents="175")
    assert "$150.00" in visitor.open("/fees/") and "$175.00" in visitor.open("/fees/")
    assert village.file().case.account.get().cents == 15000


def test_staff_are_invited_changed_and_deactivated(village, administrator):
    invite = administrator.open("/settings/staff/invite/")
    assert invite.send(name="Nina", email="nina@sampleton.example").problems
    invite.save(name="Nina", email="nina@sampleton.example", roles=["clerk"])
    user = village.user("Nina New")
    nina = Visitor(user)
    assert "Waiting on others (0)" in nina.open(re.search(r"/join/\S+/", Mail.objects.get().body)[0]).save()
    administrator.open(f"/settings/staff/{user.pk}/").save(roles=["inspector"])
    assert nina.open("/office/paper/").status == 403
    administrator.open(f"/settings/staff/{user.pk}/").save(active=False)
    assert nina.open("/office/cases/").path == "/accounts/login/"
    last = administrator.open(f"/settings/staff/{village.administrator.pk}/").send(roles=["clerk"])
    assert "needs an active administrator" in last.problems


def test_an_administrator_who_hands_over_the_role_lands_on_a_page_they_can_open(village, administrator):
    village.user("Next Administrator", "administrator")
    administrator.open(f"/settings/staff/{village.administrator.pk}/").save(roles=["inspector"])


def test_a_canceled_invitation_stops_working(village, administrator):
    staff = administrator.open("/settings/staff/invite/").save(name="Nina", email="n@example.org", roles=["clerk"])
    link = re.search(r"/join/\S+/", Mail.objects.get().body)[0]
    administrator.open(next(each for each in staff.links if each.endswith("/cancel/"))).save()
    assert Visitor().open(link).status == 404


def test_contacts_and_standard_texts_are_kept(village, clerk):
    page = clerk.open("/settings/contacts/add/").send(kind="authority", name="Village Board")
    assert "mailing address or an email" in page.problems
    page.save(email="board@example.org")
    contact = Contact.objects.get(name="Village Board")
    assert "The Board" in clerk.open(f"/settings/contacts/{contact.pk}/").save(name="The Board")
    assert "The Board" not in clerk.open(f"/settings/contacts/{contact.pk}/remove/").save()
    added = clerk.open("/settings/library/add/?text=Sweep.&next=//elsewhere.example").save(use="comment", title="Road")
    assert (added.path, StandardText.objects.get(title="Road").text) == ("/settings/library/", "Sweep.")
