from datetime import date

import pytest

from cases.models import ClosedDay, Mail, Office
from office.letters import deliveries
from office.mail import smtp
from office.settings import configuration
from office.settings.calendar import pending_moves
from reviews.services import decisions, recounts
from tests.cases.steps import refused
from tests.village import fresh


def change(village, **changes):
    configuration.change(changes, actor=village.administrator)


def moves(village, user=None):
    found = pending_moves(village.now.date(), user or village.clerk)
    return [(move.due_on, move.lapses_at_once) for move in found]


def test_until_a_test_mail_succeeds_letters_go_to_the_tray_and_stop_no_clock(village, mail_server):
    change(village, **mail_server.settings)
    mail_server.stop()
    with refused("did not answer"):
        configuration.send_test_mail(actor=village.administrator)
    application = village.file()
    decisions.disapprove(application, reasons=["No fence."], **village.by(village.reviewer))
    assert (fresh(application).state, len(deliveries.tray(village.clerk)), Mail.objects.count()) == ("in_review", 2, 0)

    mail_server.start()
    configuration.send_test_mail(actor=village.administrator)

    assert len(mail_server.to(village.administrator.email)) == 1
    assert village.file().case.letters.get().deliveries.get().how == "online"


def test_only_a_changed_mail_setting_needs_a_new_test(village):
    change(village, phone="262-555-0100", mail_port=587)
    assert Office.load().mail_tested
    change(village, mail_port=2525)
    change(village, mail_tested=True)
    assert not Office.load().mail_tested


def test_a_test_mail_does_not_vouch_for_settings_changed_meanwhile(village, monkeypatch):
    monkeypatch.setattr(smtp, "send", lambda *args: change(village, mail_port=2525))
    with refused("during the test"):
        configuration.send_test_mail(actor=village.administrator)
    assert not Office.load().mail_tested


def test_mail_is_not_sent_in_the_clear_when_the_server_lacks_starttls(village, mail_server):
    change(village, **{**mail_server.settings, "mail_security": "starttls"})
    with refused("security setting"):
        configuration.send_test_mail(actor=village.administrator)
    assert not mail_server.received


def test_a_password_that_cannot_be_sent_is_not_quoted(village, mail_server):
    mail_server.stop()
    mail_server.start(auth_require_tls=False)
    change(village, **mail_server.settings, mail_username="office", mail_password="señor")
    with refused("has a character that the mail server cannot take.$"):
        configuration.send_test_mail(actor=village.administrator)


def test_settings_are_the_administrators_and_never_include_the_mode(village):
    with refused("Only an administrator"):
        configuration.change({"name": "Mine"}, actor=village.clerk)
    with refused("not a setting"):
        change(village, is_demo=True)


@pytest.mark.parametrize("days", [[], [0, 5]])
def test_the_office_is_open_on_some_weekday_and_never_on_a_weekend(village, days):
    with refused("Monday to Friday", field="open_weekdays"):
        change(village, open_weekdays=days)


def test_set_up_lists_what_is_left(village):
    assert [task.page for task in configuration.setup_tasks(village.now) if not task.done] == ["fees"]


def test_a_new_holiday_moves_a_deadline_only_when_staff_apply_it(village):
    application = village.file()
    configuration.close_on(date(2027, 3, 10), "Training", actor=village.administrator)
    assert fresh(application).clock.due_on == date(2027, 3, 15)
    assert moves(village) == [(date(2027, 3, 16), False)]

    letter = recounts.apply_calendar(application, **village.by(village.administrator))

    assert (fresh(application).clock.due_on, moves(village)) == (date(2027, 3, 16), [])
    assert "March 16, 2027" in letter.mail.get(to=village.owner.email).body


def test_closing_on_fridays_is_a_calendar_change(village):
    village.file()
    change(village, open_weekdays=[0, 1, 2, 3])
    assert moves(village) == [(date(2027, 3, 17), False)]  # March 2-4 (3), 8-11 (7), 15-17 (10).


def test_a_move_that_would_lapse_at_once_says_so(village):
    village.close_on(date(2027, 3, 10))
    village.file()
    village.go_to(date(2027, 3, 16))
    configuration.reopen(ClosedDay.objects.get(), actor=village.administrator)
    assert moves(village) == [(date(2027, 3, 15), True)]


def test_a_period_that_has_run_out_never_reopens(village):
    application = village.file()
    village.go_to(date(2027, 3, 16))
    village.close_on(date(2027, 3, 10))
    assert moves(village) == []
    recounts.apply_calendar(application, **village.by(village.clerk))
    assert fresh(application).state == "deemed_approved"


def test_moves_are_shown_only_to_staff_who_are_not_on_the_case(village):
    village.file(by=village.reviewer)
    village.close_on(date(2027, 3, 10))
    assert moves(village)
    assert moves(village, village.reviewer) == moves(village, village.owner) == []
