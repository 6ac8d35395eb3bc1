from datetime import date, timedelta

import pytest
from django.utils import timezone

from accounts.models import User
from cases import outbox
from cases.letters import printing
from cases.models import Mail
from cases.pdf.render import PdfUnavailable
from cases.services.accounts import invitations
from office import background
from office.letters import deliveries, emailed_letters
from office.mail import postman
from reviews.services import decisions
from tests.cases.steps import at_once, name_engineer, refused, waiting_for
from tests.village import fresh

OLIVE = "olive@sampleton.example"


@pytest.fixture
def server(village, mail_server):
    village.configure(**mail_server.settings)
    village.mail_waits = True
    return mail_server


def queue(village, to=OLIVE, subject="Hello", body="Text"):
    return outbox.queue(to, subject, body, now=village.now)


def disapprove(village, application):
    return decisions.disapprove(application, reasons=["No silt fence."], **village.by(village.reviewer))


def test_a_disapproval_on_day_nine_shows_as_failed_and_goes_once_when_the_server_is_back(village, server):
    application = village.file()
    postman.send_mail(village.now)
    server.received.clear()
    server.stop()
    village.go_to(date(2027, 3, 12))
    letter = disapprove(village, application)

    assert postman.send_mail(village.now) == 0
    assert "did not answer" in postman.failed().get(letter=letter, to=OLIVE).error

    server.start()
    village.go_to(date(2027, 3, 15))
    for _ in range(2):
        background.sweep()
        postman.retry_now()
        postman.send_mail(village.now)

    [message] = server.to(OLIVE)
    assert "No silt fence." in message.get_body().get_content()
    assert next(message.iter_attachments()).get_content().startswith(b"%PDF-")
    assert (fresh(application).state, postman.failed().count()) == ("disapproved", 0)


def test_when_the_server_is_down_all_mail_shows_as_failed_and_waits_before_the_next_try(village, server):
    queue(village), queue(village)
    server.stop()
    postman.send_mail(village.now)
    server.start()
    assert (postman.failed().count(), postman.send_mail(village.now)) == (2, 0)
    Mail.objects.update(next_try_at=timezone.now())
    assert postman.send_mail(village.now) == 2


def test_two_postmen_at_once_send_each_mail_once(live_village, mail_server):
    live_village.configure(**mail_server.settings)
    for number in range(12):
        queue(live_village, subject=str(number))
    assert sum(at_once(*[lambda: postman.send_mail(live_village.now)] * 2)) == 12
    assert sorted(int(message["Subject"]) for message in mail_server.to(OLIVE)) == list(range(12))


def test_mail_taken_by_a_postman_that_died_goes_after_its_lease_with_the_same_id(village, server):
    mail = queue(village)
    Mail.objects.update(leased_until=timezone.now() + timedelta(minutes=5))
    assert postman.send_mail(village.now) == 0
    Mail.objects.update(leased_until=timezone.now())
    postman.send_mail(village.now)
    assert [message["Message-ID"] for message in server.to(OLIVE)] == [mail.message_id]


def test_user_text_adds_no_header_or_recipient(village, server):
    village.configure(name='Village of "Peña", WI\nBcc: a@sampleton.example')
    queue(village, subject="Peña's barn\r\nBcc: b@sampleton.example", body="One\n.\n" + "x" * 3000)
    postman.send_mail(village.now)
    [(recipients, message)] = server.received
    assert (recipients, message["Bcc"]) == ([OLIVE], None)
    assert message["Subject"] == "Peña's barn Bcc: b@sampleton.example"
    assert [each.addr_spec for each in message["From"].addresses] == ["permits@sampleton.example"]
    assert message.get_content().splitlines()[:3] == ["One", ".", "x" * 3000]


def test_a_sender_with_an_accented_domain_can_send(village, server):
    village.configure(mail_from="permits@bücher.example")
    queue(village)
    postman.send_mail(village.now)
    assert server.to(OLIVE)[0]["From"].addresses[0].domain == "xn--bcher-kva.example"


def test_a_refused_address_or_oversized_mail_holds_up_no_other(village, server):
    server.stop()
    server.start(data_size_limit=5000)
    server.unknown_addresses.add("gone@sampleton.example")
    large, lost = queue(village, body="long line\n" * 1000), queue(village, "gone@sampleton.example")
    queue(village)
    assert postman.send_mail(village.now) == 1
    assert "too large" in fresh(large).error
    assert "refused the recipient" in fresh(lost).error


def test_an_unforeseen_fault_in_one_mail_is_shown_and_holds_up_no_other(village, server, monkeypatch):
    broken, _ = queue(village), queue(village)
    prepare = postman._message
    monkeypatch.setattr(postman, "_message", lambda mail, office: 1 / 0 if mail == broken else prepare(mail, office))
    assert postman.send_mail(village.now) == 1
    assert list(postman.failed()) == [broken]


def test_a_letter_goes_without_its_pdf_when_none_can_be_made(village, server, monkeypatch):
    def unavailable(html):
        raise PdfUnavailable

    monkeypatch.setattr(printing, "render", unavailable)
    village.file()
    background.drain_outbox()
    [message] = server.to(OLIVE)
    assert "March 15, 2027" in message.get_content()


def test_a_one_time_link_is_not_kept_after_sending(village, server):
    token = invitations.invite(name_engineer(village, village.file().case), **village.by(village.owner))
    postman.send_mail(village.now)
    assert token in server.to("edna@sampleton.example")[0].get_content()
    assert not Mail.objects.filter(body__contains=token)


def test_mail_to_a_deactivated_person_stops_and_a_landowners_letter_goes_on_paper(village, server):
    letter = disapprove(village, village.file())
    User.objects.update(is_active=False)
    postman.send_mail(village.now)
    assert server.to(OLIVE) == server.to(village.reviewer.email) == []
    assert letter.deliveries.get(is_addressee=True) in deliveries.tray(village.clerk)


def test_a_reminder_that_is_no_longer_true_is_not_sent(village, server):
    outbox.queue(OLIVE, "Due today", "Text", now=village.now, true_through=date(2027, 3, 1))
    village.go_to(date(2027, 3, 2))
    postman.send_mail(village.now)
    assert not server.received and not waiting_for(OLIVE)


def test_staff_can_send_a_failing_letter_on_paper_instead(village):
    application = village.file()
    village.mail_waits = True
    letter = disapprove(village, application)
    mail = letter.mail.get(to=OLIVE)

    emailed_letters.send_on_paper_instead(mail, **village.by(village.clerk))

    assert deliveries.tray(village.clerk).get().letter == letter
    assert (fresh(mail).state, fresh(application).state) == ("canceled", "in_review")
    with refused("no longer waiting"):
        emailed_letters.send_on_paper_instead(mail, **village.by(village.clerk))


def test_a_reminder_that_staff_gave_up_on_is_not_queued_again(village):
    village.file()
    village.go_to(date(2027, 3, 8))
    background.sweep()
    reminders = waiting_for(village.reviewer.email).exclude(true_through=None)
    emailed_letters.send_on_paper_instead(reminders.get(), **village.by(village.clerk))
    background.sweep()
    assert not reminders.exists()
