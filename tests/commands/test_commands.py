from datetime import date, timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from cases import clock, outbox
from cases.models import Office
from cases.models.office import WrongMode
from config import data_folder
from office import background
from office.mail import postman
from office.models import JobRun
from office.settings import configuration
from tests.cases.steps import at_once
from tests.village import fresh


def sweep():
    output = StringIO()
    call_command("sweep", stdout=output)
    return output.getvalue().strip()


def test_the_sweep_records_a_lapse_and_sends_its_mail_once(village, mail_server):
    village.configure(**mail_server.settings)
    village.mail_waits = True
    application = village.file()
    sweep()
    JobRun.objects.all().delete()
    village.go_to(date(2027, 3, 23))
    assert background.sweep_is_older_than(background.STALLED_AFTER)

    sweep()

    assert (fresh(application).state, fresh(application).decided_on) == ("deemed_approved", date(2027, 3, 16))
    assert sweep() == "Sent 0 emails; 0 could not be sent."
    assert len(mail_server.to(village.owner.email)) == 2  # The receipt, and the lapse.
    assert not background.sweep_is_older_than(background.STALLED_AFTER)


def test_the_sweep_counts_failed_mail_and_tries_it_again_without_waiting(village, mail_server):
    outbox.queue("olive@sampleton.example", "Hello", "Text", now=village.now)
    assert sweep() == "Sent 0 emails; 1 could not be sent."
    village.configure(**mail_server.settings)
    assert sweep() == "Sent 1 email; 0 could not be sent."


def test_one_broken_case_fails_the_command_but_not_the_others(village, monkeypatch):
    broken, sound = village.file(), village.file()
    settle = background.settle
    monkeypatch.setattr(background, "settle", lambda case, now: 1 / 0 if case == broken.case else settle(case, now))
    village.go_to(date(2027, 3, 16))
    with pytest.raises(CommandError, match="failed on 1 case"):
        sweep()
    assert fresh(sound).state == "deemed_approved"
    assert background.sweep_is_older_than(background.STALLED_AFTER)


@pytest.mark.django_db
def test_the_sweep_does_not_make_an_office_in_the_wrong_folder():
    with pytest.raises(CommandError, match="There is no office"):
        sweep()
    assert not Office.objects.exists()


@pytest.mark.django_db
@pytest.mark.parametrize(("made_as_demo", "message"), [(True, "holds the demo"), (False, "holds a real office")])
def test_the_demo_and_a_real_office_refuse_each_others_database(settings, made_as_demo, message):
    settings.DEMO = made_as_demo
    Office.load()
    settings.DEMO = not made_as_demo
    with pytest.raises(WrongMode, match=message):
        Office.load()
    with pytest.raises(CommandError, match=message):
        sweep()
    with pytest.raises(CommandError, match=message):
        call_command("serve", port=0)


def test_the_demo_never_sends_even_with_a_working_server(village, mail_server, settings):
    settings.DEMO = True
    village.configure(is_demo=True, **mail_server.settings)
    village.file()
    configuration.send_test_mail(actor=village.administrator)
    assert postman.send_mail(village.now) > 0
    assert mail_server.received == []


@pytest.mark.django_db
@pytest.mark.parametrize(("demo", "days"), [(True, 30), (False, 0)])
def test_only_the_demo_can_move_today(settings, monkeypatch, demo, days):
    settings.DEMO, moment = demo, timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: moment)
    Office.objects.create(pk=1, is_demo=demo, demo_days_ahead=30)
    assert clock.today() == timezone.localdate(moment) + timedelta(days=days)


def test_processes_that_start_together_agree_on_one_private_secret_key(tmp_path):
    folder = tmp_path / "data"
    keys = {*at_once(*[lambda: data_folder.secret_key(folder)] * 4), data_folder.secret_key(folder)}
    assert len(keys) == 1 and len(keys.pop()) >= 50
    assert (folder / "secret-key").stat().st_mode & 0o077 == 0
    assert sorted(path.name for path in folder.iterdir()) == [".gitignore", "secret-key"]


def test_a_chosen_folder_keeps_its_own_gitignore(tmp_path):
    (tmp_path / ".gitignore").write_text("*.log\n")
    data_folder.secret_key(tmp_path)
    assert (tmp_path / ".gitignore").read_text().startswith("*.log\n")
    assert "secret-key" in (tmp_path / ".gitignore").read_text()
