"""Each way of reaching a real mail server, through “Save and send me a test”."""

import pytest
from django.db import OperationalError
from django.db.models import QuerySet

from cases import outbox
from cases.models import Mail, Office
from cases.models.office import SettingsChange
from office.mail import postman
from tests.mail_server import certified, login
from tests.shared.visitor import Visitor

pytestmark = pytest.mark.filterwarnings("ignore:Requiring AUTH while not", "ignore:Session.login_data")
SECRET = "hush hush, 42!"
ACCOUNT = {"mail_username": "office", "mail_password": SECRET}


@pytest.fixture
def send_a_test(village, mail_server, tmp_path, monkeypatch):
    """Starts a server that demands this security and a login, fills in the page, and presses the button."""
    tls = certified(tmp_path / "mail.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "mail.pem"))
    options = {
        "none": {"auth_require_tls": False},
        "starttls": {"tls_context": tls, "require_starttls": True},
        "tls": {"ssl_context": tls, "auth_require_tls": False},  # aiosmtpd counts only STARTTLS as TLS.
    }

    def send(security, **typed):
        mail_server.stop()
        mail_server.start(**options[security], **login("office", SECRET))
        page = Visitor(village.administrator).open("/settings/mail/")
        return page.send(**{**mail_server.settings, "mail_security": security, **ACCOUNT, **typed})

    return send


@pytest.mark.parametrize("security", ["none", "starttls", "tls"])
def test_a_test_and_then_other_mail_arrive(village, mail_server, send_a_test, security):
    assert "A test went to ada@sampleton.example" in send_a_test(security)
    outbox.queue(village.owner.email, "Hello", "Text", now=village.now)
    postman.send_mail(village.now)
    assert [to for to, _ in mail_server.received] == [[village.administrator.email], [village.owner.email]]


@pytest.mark.parametrize(
    ("security", "typed", "told"),
    [
        ("starttls", {"mail_password": "wrong"}, "did not accept the user name and password"),
        ("tls", {"mail_username": "", "mail_password": ""}, "wants a user name and password"),
        ("starttls", {"mail_security": "none"}, "security setting does not match"),
        ("starttls", {"mail_security": "tls"}, "security setting does not match"),
        ("none", {"mail_password": "x" * 250}, "did not accept the user name and password"),
        ("none", {"mail_password": "x" * 251}, "up to 250 characters"),
    ],
)
def test_a_wrong_setting_is_named(mail_server, send_a_test, security, typed, told):
    assert told in send_a_test(security, **typed).problems
    assert not mail_server.received
    assert len(Office.load().mail_password) <= Office._meta.get_field("mail_password").max_length


@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_a_server_with_an_unknown_certificate_gets_nothing(mail_server, send_a_test, monkeypatch, security):
    monkeypatch.delenv("SSL_CERT_FILE")
    assert "cannot be trusted: self" in send_a_test(security).problems
    assert not mail_server.received


def test_the_password_is_stored_encrypted_and_typing_it_again_changes_nothing(send_a_test):
    send_a_test("starttls")
    stored = Office.load().mail_password
    assert stored and "hush" not in str([*Office.objects.values(), *SettingsChange.objects.values()])
    send_a_test("starttls")
    assert (Office.load().mail_password, SettingsChange.objects.count()) == (stored, 1)


def test_after_the_secret_key_changes_mail_waits_until_the_password_is_typed_again(village, send_a_test, settings):
    send_a_test("starttls")
    settings.SECRET_KEY = "another key"
    outbox.queue(village.owner.email, "Hello", "Text", now=village.now)

    assert postman.send_mail(village.now) == 0
    assert "secret key has changed" in postman.failed().get().error
    assert "secret key has changed" in send_a_test("starttls", mail_password="").problems

    assert not send_a_test("starttls").problems
    assert postman.send_mail(village.now) == 1


def test_a_mail_that_went_is_recorded_even_if_the_database_blinks(live_village, mail_server, monkeypatch):
    live_village.configure(**mail_server.settings)
    outbox.queue(live_village.owner.email, "Hello", "Text", now=live_village.now)
    update, faults = QuerySet.update, [OperationalError("The connection was lost.")]

    def blink(rows, **values):
        if mail_server.received and faults:
            raise faults.pop()
        return update(rows, **values)

    monkeypatch.setattr(QuerySet, "update", blink)
    postman.send_mail(live_village.now)
    assert (faults, Mail.objects.get().state, len(mail_server.received)) == ([], "sent", 1)
