from datetime import date, timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from launch.servers import free_port

from cases.models import Office, Party
from cases.models.office import SettingsChange
from office.backup import administering, choices, routine
from office.backup.tables import BackupState
from tests.backup.steps import back_up, command, start_encrypting
from tests.reviews.support import bring_in
from tests.shared.visitor import Visitor
from tests.village import PASSWORD


@pytest.fixture
def administrator(village, client):
    client.force_login(village.administrator)
    return client


@pytest.mark.parametrize(
    ("days", "problem", "warning"),
    [(3, "", None), (5, "", "The last backup was 5\xa0days ago"), (0, "Disk full.", "The last backup had a problem")],
)
def test_administrators_alone_are_warned_of_an_old_or_failed_backup(village, administrator, days, problem, warning):
    village.configure(backed_up_at=timezone.now() - timedelta(days=days), backup_problem=problem)
    today = administrator.get("/").text
    assert warning in today if warning else "last backup" not in today
    age = f"{days}\xa0days ago" if days else "just now"
    assert f"The last backup was made {age}" in administrator.get(reverse("settings")).text
    administrator.force_login(village.clerk)
    assert "last backup" not in administrator.get("/").text


def test_a_download_needs_the_password_and_counts_once_it_is_whole(village, administrator, tmp_path):
    village.file()
    key = start_encrypting(village)
    url = reverse("download_backup")
    assert "That is not your password" in administrator.post(url, {"password": "a guess"}).text
    response = administrator.post(url, {"password": PASSWORD})
    assert Office.load().backed_up_at is None
    (tmp_path / "download.tar").write_bytes(b"".join(response.streaming_content))
    assert Office.load().backed_up_at is not None
    assert "1 case" in command("restore", tmp_path / "download.tar", "--check")
    assert SettingsChange.objects.first().summary == "Downloaded a backup"
    assert response["Content-Disposition"].endswith(f'-{key.label}.tar.age"')
    assert b"secret-key" not in (tmp_path / "download.tar").read_bytes()


def test_a_failed_backup_is_never_called_made_and_a_download_does_not_hide_it(village, tmp_path):
    by, visitor = village.by(village.administrator), Visitor(village.administrator)
    (drive := tmp_path / "drive").mkdir()
    administering.choose_folder(str(drive), **by)
    assert "Backed up." in visitor.open(reverse("backups")).send()
    drive.rename(tmp_path / "pulled")
    village.configure(backed_up_at=timezone.now() - timedelta(minutes=11))

    page = visitor.open(reverse("backups")).send()
    assert "A backup failed just now. The last good one was made 11 minutes ago." in page
    assert "Backed up" not in page and "Is its disk connected?" in page
    list(administering.download(**by)[1])
    assert "The last backup failed." in visitor.open("/")

    (tmp_path / "pulled").rename(drive)
    assert routine.is_due()  # Though tonight's is there, or the warning would stay until tomorrow.


def test_a_backup_that_could_not_be_recorded_still_shows_as_the_last(village):
    back_up()
    village.configure(backed_up_at=timezone.now() - timedelta(minutes=11))
    assert "The last backup was made just now." in Visitor(village.administrator).open(reverse("backups"))


def test_backups_that_stay_on_the_records_disk_are_a_task_until_one_is_taken_away(village, administrator):
    task = "Backups stay on the same disk"
    back_up()
    assert task in administrator.get("/").text
    list(administering.download(**village.by(village.administrator))[1])
    assert task not in administrator.get("/").text
    BackupState.note(left_disk_at=timezone.now() - timedelta(days=15))
    assert task in administrator.get("/").text


def test_only_encrypted_backups_go_to_a_bucket_and_only_to_a_whole_address(village):
    page = Visitor(village.administrator).open(reverse("backup_bucket"))
    typed = {"endpoint": f"127.0.0.1:{free_port()}", "name": "backups", "access_key": "a", "secret_password": "b"}
    assert "recovery sheet first" in page.send(**typed).problems
    start_encrypting(village)
    for wrong, told in [
        ({"endpoint": f"https://{typed['endpoint']}/backups"}, "address alone"),
        ({"name": "my backups"}, "name alone"),
        ({"secret_password": ""}, "Enter the secret key"),
        ({"region": "not a region"}, "short name"),
    ]:
        assert told in page.send(**typed | wrong).problems
    assert choices.load().bucket is None


def test_only_in_the_demo_does_an_account_with_no_password_go_unasked(village, client):
    village.administrator.set_unusable_password()
    village.administrator.save()
    client.force_login(village.administrator)
    assert not client.post(reverse("download_backup")).streaming


def test_an_administrator_gets_nothing_of_their_own_case(village, administrator):
    case = village.file(title="Our own barn").case
    bring_in(village, case, village.administrator, Party.Role.REPRESENTATIVE)
    assert "cannot download" in administrator.post(reverse("download_backup"), {"password": PASSWORD}).text
    village.configure(held_since=village.now)
    village.go_to(date(2027, 3, 23))
    page = administrator.get(reverse("restored")).text
    assert case.number not in page and "Ask a colleague" in page


def test_the_restored_page_lists_what_has_fallen_due_since_the_backup(village, administrator):
    expired, in_force = (village.approve_permit(village.file(), expires_on=date(2027, 3, day)) for day in (22, 23))
    village.mail_waits = True
    village.file(title="Overdue barn")
    village.configure(held_since=village.now)
    village.go_to(date(2027, 3, 23))
    page = administrator.get(reverse("restored")).text
    assert f"Permit {expired.number} expires" in page and f"Permit {in_force.number} expires" not in page
    assert "Overdue barn" in page and "To olive@sampleton.example" in page


def test_a_folder_that_will_not_do_is_refused_with_the_reason(administrator, settings, tmp_path):
    (tmp_path / "stormdesk-village-of-sampleton").write_text("in the way")
    for typed, told in [
        ("E:\\Backups", "drive E: is /mnt/e"),
        (tmp_path / "unplugged", "has no such folder"),
        (settings.STATIC_DIR / "shared", "Anyone on the web can read"),
        (settings.MANUAL_DIR / "images", "Anyone on the web can read"),
        (tmp_path, "cannot write there"),
        ("/" + "x" * 400, "cannot write there"),
    ]:
        assert told in administrator.post(reverse("backup_folder"), {"folder": typed}).text
    assert choices.load().folder == ""


def test_nobody_chooses_a_folder_in_the_demo(village, administrator, settings, tmp_path):
    settings.DEMO = True
    village.configure(is_demo=True)
    assert "its own folder" in administrator.post(reverse("backup_folder"), {"folder": tmp_path}).text
    assert choices.load().folder == ""
