import shutil
from datetime import date, datetime, time, timedelta
from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.utils import timezone

from accounts.refusals import Refused
from cases.models import Document, Office
from office import background
from office.backup import administering, choices, disk, folder, replacing, routine, writing
from office.backup.folder import Kept, Kind
from tests.backup.steps import back_up, command, documents, start_encrypting, store
from tests.village import CENTRAL


@pytest.fixture
def at(monkeypatch):
    """Moves real time to a day in March 2027."""

    def move(day, hour):
        monkeypatch.setattr(timezone, "now", lambda: datetime(2027, 3, day, hour, tzinfo=CENTRAL))

    return move


def names():
    return [each.name for each in reversed(folder.kept_among(folder.destination(choices.load()).names()))]


def test_one_backup_a_night_or_on_waking(village, at):
    for day, hour in [(1, 9), (1, 23), (2, 1), (2, 2), (2, 16), (8, 8)]:
        at(day, hour)
        background.back_up_if_due()
    assert names() == [f"2027-03-{moment}0000-nightly.tar" for moment in ("01-09", "02-02", "08-08")]


def test_a_backup_dated_ahead_by_a_wrong_clock_does_not_stop_the_others(village, at):
    folder.default().mkdir()
    (folder.default() / "2099-01-01-020000-nightly.tar").touch()
    assert routine.is_due()


def test_an_office_with_workers_backs_itself_up_too(village, settings):
    settings.REDIS_URL = "redis://127.0.0.1:1"
    background.back_up_if_due()
    assert len(names()) == 1


def test_the_folder_that_the_first_release_chose_is_still_used(village, data, tmp_path):
    (data / "backup-folder").write_bytes(bytes(tmp_path))
    start_encrypting(village)
    assert back_up().parent == tmp_path


def test_a_document_is_copied_once_and_outlives_its_loss_from_the_store(village, monkeypatch):
    old = store(village, "old.txt", b"old")
    routine.back_up()
    copy = folder.default() / "documents" / old.path
    first = copy.stat()
    default_storage.delete(old.path)
    store(village, "new.txt", b"new")

    path, backup = routine.back_up()

    assert (backup.problem, documents(path)) == ("", {})
    assert (copy.stat().st_ino, copy.stat().st_mtime_ns) == (first.st_ino, first.st_mtime_ns)
    assert "2 documents. Every checksum is right" in command("restore", path, "--check")


def test_a_decayed_copy_fails_the_check_and_is_made_again_in_its_turn(village, monkeypatch, tmp_path):
    document = store(village, "plan.txt", b"plan")
    path = back_up()
    (folder.default() / "documents" / document.path).write_bytes(b"pl4n")
    with pytest.raises(CommandError, match="does not match its checksum"):
        command("restore", path, "--check")
    with pytest.raises(CommandError, match="needs the documents folder"):
        command("restore", shutil.copy(path, tmp_path), "--check")

    monkeypatch.setattr(writing, "_CHECKED_EVERY", 1)
    routine.back_up()
    assert "Every checksum is right" in command("restore", path, "--check")


def test_two_years_of_nights_leave_the_last_days_weeks_and_months():
    kept = [Kept(datetime(2025, 1, 1, tzinfo=CENTRAL), Kind.BEFORE_RESTORE)]
    for night in range(730):
        day = date(2027, 3, 31) - timedelta(days=729 - night)
        kept.append(Kept(datetime.combine(day, time(2), CENTRAL), Kind.NIGHTLY))
        kept = sorted(set(kept) - set(folder.expired(kept)))
    months = [date(2026, month, 1) for month in range(4, 13)] + [date(2027, month, 1) for month in (1, 2, 3)]
    mondays = [date(2027, 2, 8) + timedelta(weeks=week) for week in range(8)]
    days = [date(2027, 3, day) for day in range(22, 32)]
    assert [each.made_at.date() for each in kept] == sorted({date(2025, 1, 1), *months, *mondays, *days})


def test_only_our_own_expired_and_unfinished_files_are_removed(village, at):
    folder.default().mkdir()
    ours = [f"2027-03-01-{hour:02}0000-nightly.tar" for hour in range(12)]
    others = ["notes.txt", "2027-03-01-013000-OTHER5-nightly.tar.age", "2027-13-45-000000-nightly.tar"]
    for name in (*ours, *others, ".crashed.partial"):
        (folder.default() / name).touch()
    at(1, 15)
    path = back_up()
    assert {each.name for each in folder.default().iterdir()} - {".lock"} == {ours[0], *ours[3:], path.name, *others}


def test_an_unplugged_disk_is_reported_and_never_stood_in_for(village, tmp_path):
    (drive := tmp_path / "drive").mkdir()
    administering.choose_folder(str(drive), **village.by(village.administrator))
    (own := drive / "stormdesk-village-of-sampleton").rename(tmp_path / "pulled")

    background.back_up_if_due()
    assert "Connect its disk" in Office.load().backup_problem and list(drive.iterdir()) == []
    assert Path(folder.keep_before_restore(choices.load())).parent == folder.default()

    (tmp_path / "pulled").rename(own)
    background.back_up_if_due()
    assert (Office.load().backup_problem, len(names())) == ("", 1)


def test_a_copy_goes_once_no_backup_lists_it(village, at, monkeypatch):
    for name in ("NEWEST_KEPT", "WEEKS_KEPT", "MONTHS_KEPT"):
        monkeypatch.setattr(folder, name, 1)
    key = start_encrypting(village)
    kept = store(village, "kept.txt", b"kept")

    def night(day):
        at(day, 3)
        return back_up()

    def copies():
        return {each.stem for each in folder.default().glob(f"documents-{key.label}/*/*")}

    night(1)
    stray = store(village, "stray.txt", b"stray")
    saved = shutil.copy(night(2), folder.default() / "for the auditor.tar.age")
    Document.objects.filter(pk=stray.pk)._raw_delete("default")
    night(3)
    assert copies() == {kept.sha256, stray.sha256}
    saved.write_bytes(saved.read_bytes()[:-1])  # What it lists can no longer be told.
    night(4)
    assert copies() == {kept.sha256, stray.sha256}
    saved.unlink()
    night(5)
    assert copies() == {kept.sha256}


def test_the_safety_copy_spares_an_old_backup_that_was_brought_back_to_be_restored(village, at):
    at(1, 13)
    wanted = store(village, "wanted.txt", b"wanted")
    path = back_up()
    Document.objects.filter(pk=wanted.pk)._raw_delete("default")
    command("backup", other := folder.default().parent / "other.tar")
    for hour in (1, *range(14, 24)):  # With these beside it, it is past its time.
        shutil.copy(other, folder.default() / f"2027-03-01-{hour:02}0000-nightly.tar")
    at(2, 9)
    folder.keep_before_restore(choices.load())
    assert "1 document. Every checksum is right" in command("restore", path, "--check")


def test_a_second_backup_at_once_is_turned_away_and_is_no_failure(village):
    folder.default().mkdir()
    with disk.lock(folder.default() / ".lock", busy=Refused("")), pytest.raises(CommandError, match="being made now"):
        command("backup")
    assert Office.load().backup_problem == ""


def test_commands_share_an_office_but_not_with_a_restore():
    with replacing.in_use(), replacing.in_use(), pytest.raises(Refused, match="is running"), replacing.alone():
        pass
