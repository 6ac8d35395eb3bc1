"""A real mail server that is slow, silent or unwilling. RFC 5321 says what each answer means."""

import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connections
from django.utils import timezone

from cases import outbox
from cases.models import Mail, Office
from office import background
from office.letters import deliveries
from office.mail import postman, smtp
from office.settings import configuration
from reviews.services import decisions
from tests.mail_server import login
from tests.shared.visitor import Visitor
from tests.village import fresh

OLIVE = "olive@sampleton.example"


@pytest.fixture
def server(village, mail_server):
    village.configure(**mail_server.settings)
    return mail_server


def queue(village):
    return outbox.queue(OLIVE, "Hello", "Text", now=village.now)


def later(village):
    """A round after every wait and lease has run out."""
    Mail.objects.update(next_try_at=None, leased_until=None)
    return postman.send_mail(village.now)


def test_the_answer_to_a_message_is_awaited_for_ten_minutes(village, server, monkeypatch):
    waits, read = [], socket.SocketIO.readinto

    def timed(reader, buffer):
        length = read(reader, buffer)
        waits.append((bytes(buffer[:3]), reader._sock.gettimeout()))
        return length

    monkeypatch.setattr(socket.SocketIO, "readinto", timed)
    queue(village)
    assert postman.send_mail(village.now) == 1
    assert waits[-3:-1] == [(b"354", 300), (b"250", 600)]


def test_a_server_that_never_answers_gets_a_letter_once_and_paper_takes_over(village, mail_server, monkeypatch):
    application = village.file()
    Mail.objects.update(state="sent")
    village.configure(**mail_server.settings)
    village.mail_waits = True
    letter = decisions.disapprove(application, reasons=["No silt fence."], **village.by(village.reviewer))
    monkeypatch.setattr(postman, "pdf_of", lambda letter: 1 / 0)  # The mail goes without its PDF.
    read = socket.SocketIO.readinto

    def ten_minutes_pass(reader, buffer):
        if reader._sock.gettimeout() == smtp.IN_BACKGROUND.acceptance and stalled.wait(60):
            raise TimeoutError
        return read(reader, buffer)

    monkeypatch.setattr(socket.SocketIO, "readinto", ten_minutes_pass)
    with mail_server.stalling("DATA") as stalled:
        assert postman.send_mail(village.now) == 0
    postman.retry_now()
    assert (later(village), len(mail_server.to(OLIVE))) == (0, 1)
    assert (fresh(application).state, deliveries.tray(village.clerk).get().letter) == ("in_review", letter)
    assert "It may have arrived." in Visitor(village.clerk).open("/office/mail/")


def test_after_a_hang_up_only_staff_send_it_again(village, server):
    queue(village)
    server.answers["DATA"] = None
    postman.send_mail(village.now)
    server.answers.clear()
    assert (later(village), len(server.received)) == (0, 1)
    clerk = Visitor(village.clerk)
    assert "Email it again" in clerk.open("/office/mail/")
    clerk.in_background("/office/mail/", {"again": Mail.objects.get().pk})
    assert postman.send_mail(village.now) == 1


def test_a_postman_that_dies_after_the_server_has_it_does_not_send_it_twice(village, server, monkeypatch):
    mail = queue(village)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(postman, "_record_as_sent", lambda *details: 1 / 0)
        postman.send_mail(village.now)
    assert not postman.failed()  # For all that anyone knows, it is still being sent.
    assert (later(village), len(server.received), list(postman.failed())) == (0, 1, [mail])


def test_a_postman_whose_lease_was_taken_over_sends_nothing(village, server, monkeypatch):
    message = postman._message
    monkeypatch.setattr(postman, "_message", lambda *args: Mail.objects.update(state="sent") and message(*args))
    queue(village)
    assert (postman.send_mail(village.now), server.received) == (0, [])


def test_a_slow_server_takes_up_one_worker_and_no_mail_is_left_behind(live_village, mail_server):
    live_village.configure(**mail_server.settings)
    queue(live_village)

    def drain():
        try:
            return background.drain_outbox(live_village.now)
        finally:
            connections.close_all()

    with ThreadPoolExecutor() as pool:
        with mail_server.stalling("DATA") as stalled:
            first = pool.submit(drain)
            assert stalled.wait(60)
            queue(live_village)
            assert (background.sweep(), pool.submit(drain).result(60), postman.failed().count()) == (0, 0, 0)
        assert first.result(60) == 2


@pytest.mark.parametrize(
    ("command", "answer", "told", "goes"),
    [
        ("MAIL", "421 4.3.2 Shutting down", "asked us to try later. It said: “421 4.3.2 Shutting down”", "by itself"),
        ("RCPT", "450 4.2.0 Greylisted", "asked us to try later", "by itself"),
        ("DATA", "451 4.3.0 Disk full", "asked us to try later", "by itself"),
        ("MAIL", "550 5.7.1 Not yours", "will not send from permits@sampleton.example", "once mended"),
        ("RCPT", "554 5.7.1 Relay access denied", "will not send from permits@sampleton.example", "once mended"),
        ("RCPT", "550 5.1.1 No such user", "refused the recipient's address", "never"),
        ("DATA", "554 5.7.1 Looks like spam", "refused this email. It said: “554 5.7.1 Looks like spam”", "never"),
    ],
)
def test_what_each_refusal_means(village, server, command, answer, told, goes):
    mail, server.answers[command] = queue(village), answer
    postman.send_mail(village.now)
    assert told in fresh(mail).error
    server.answers.clear()
    by_itself = later(village)
    configuration.send_test_mail(actor=village.administrator)
    assert {(1, 0): "by itself", (0, 1): "once mended", (0, 0): "never"}[by_itself, later(village)] == goes


@pytest.mark.filterwarnings("ignore:Requiring AUTH while not", "ignore:Session.login_data")
def test_a_refused_sign_in_is_not_repeated_and_loses_no_mail(village, server):
    server.stop()
    server.start(auth_require_tls=False, **login("office", "right"))
    queue(village), queue(village)
    assert (postman.send_mail(village.now), outbox.is_held_up()) == (0, True)
    assert [each.stop for each in postman.failed()] == ["sender", "sender"]
    page = Visitor(village.administrator).open("/settings/mail/")
    page.send(**server.settings, mail_username="office", mail_password="right")
    assert (postman.send_mail(village.now), outbox.is_held_up()) == (2, False)


@pytest.mark.parametrize("why", ["restored", "server down"])
def test_no_page_says_that_held_mail_is_on_its_way(village, server, why):
    person = Visitor(village.owner)
    type(village.owner).objects.update(email_confirmed=False)
    assert "on its way" in person.open("/accounts/email/").send()
    if why == "restored":
        Office.objects.update(held_since=timezone.now())
        assert "no link can go yet" in Visitor().open("/accounts/password/reset/done/")
    else:
        server.stop()
        postman.send_mail(village.now)
    page = person.open("/accounts/email/").send()
    assert "has not gone yet" in page and "on its way" not in page and "we sent" not in page
