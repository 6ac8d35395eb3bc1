"""No office may end up holding only backups that it cannot open."""

import errno
import hashlib
import json
import shutil
import subprocess
from contextlib import suppress
from datetime import timedelta
from io import BytesIO
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.urls import reverse
from django.utils import timezone

from accounts.refusals import Refused
from office import background
from office.backup import administering, age, choices, folder, recovery_sheet, restoring, routine, sealing
from office.backup.choices import Choices
from office.backup.copies import Copies
from office.backup.places import Folder
from office.backup.tables import BackupState
from tests.backup.steps import MANIFEST, back_up, command, key_file, members, start_encrypting, store, stormdesk
from tests.shared.visitor import Visitor
from tests.village import PASSWORD

PRIVATE = b"The neighbor who complained is Nora Nextdoor."


def everything_in(place):
    return b"".join(path.read_bytes() for path in place.rglob("*") if path.is_file())


def run(*line, cwd):
    return subprocess.run(line, cwd=cwd, check=True, capture_output=True).stdout


def test_age_and_tar_open_a_backup_without_stormdesk(village, settings, tmp_path):
    document, key = store(village, "note.txt", PRIVATE), start_encrypting(village)
    key_file(tmp_path, key)
    command("backup", tmp_path / "whole")
    for name, backup in {"one": tmp_path / "whole", "nightly": back_up()}.items():
        (unpacked := tmp_path / name).mkdir()
        run("age", "-d", "-i", "../key.txt", "-o", "backup.tar", backup, cwd=unpacked)
        run("tar", "-xf", "backup.tar", cwd=unpacked)
        for line in (unpacked / "SHA256SUMS").read_text("utf-8").splitlines():
            assert hashlib.sha256((unpacked / line[66:]).read_bytes()).hexdigest() == line[:64]
        assert json.loads((unpacked / MANIFEST).read_bytes())["format"] == 2
    assert (tmp_path / "one/documents" / document.path).read_bytes() == PRIVATE
    shared = folder.default() / f"documents-{key.label}/{document.path}.age"
    assert run("age", "-d", "-i", "key.txt", shared, cwd=tmp_path) == PRIVATE
    kept = everything_in(folder.default()) + (tmp_path / "whole").read_bytes()
    assert not [secret for secret in (PRIVATE, settings.SECRET_KEY.encode(), key.text.encode()) if secret in kept]


def test_a_sheet_that_was_not_typed_back_encrypts_nothing_and_is_in_no_backup(village):
    by = village.by(village.administrator)
    key = recovery_sheet.draw(new_key=False, **by).key
    with pytest.raises(Refused, match="not what box"):
        recovery_sheet.type_back(key.label, dict.fromkeys(key.asked, "QQQQQQ"), encrypt_kept=True, **by)
    found = members(back_up())
    assert json.loads(found[MANIFEST])["format"] == 1
    assert key.text.encode() not in b"".join(found.values()) and not [name for name in found if "backupstate" in name]
    assert recovery_sheet.draw(new_key=False, **by).key == key


def test_an_administrator_is_asked_at_sign_in_but_never_held_up(village):
    def sign_in(user, query=""):
        return Visitor().open(f"/accounts/login/{query}").save(login=user.email, password=PASSWORD)

    asked = sign_in(village.administrator)
    assert asked.path == reverse("recovery_sheet") and "Not now" in asked and asked.visitor.open("/").path == "/"
    assert sign_in(village.administrator, "?next=/office/cases/").path == "/office/cases/"
    assert sign_in(village.clerk).path == "/"
    sheet = asked.send()
    assert choices.load().offered_key in sheet and "no-store" in sheet.response["Cache-Control"]
    start_encrypting(village)
    assert sign_in(village.administrator).path == "/"


def test_a_lost_sheet_is_printed_again_for_the_password_and_is_asked_for_each_year(village):
    key, visitor = start_encrypting(village), Visitor(village.administrator)
    page = visitor.open(reverse("recovery_sheet"))
    assert key.text not in page.send(password="a guess") and key.text in page.send(password=PASSWORD)
    back_up()
    with choices.changing() as chosen:
        chosen.sheet_seen_at = timezone.now() - timedelta(days=366)
    assert "Find the recovery sheet" in visitor.open("/")
    visitor.open(reverse("type_sheet_back")).save(**{f"box_{n}": key.boxes[n - 1].lower() for n in key.asked})
    assert "Find the recovery sheet" not in visitor.open("/") and choices.load().key == key.text


def test_a_new_sheet_has_the_earlier_key_and_gets_a_whole_backup_at_once(village, tmp_path):
    lost, first = store(village, "lost.txt", PRIVATE), start_encrypting(village)
    old = back_up()
    default_storage.delete(lost.path)
    assert not routine.is_due()
    second = start_encrypting(village)
    assert routine.is_due()
    new = back_up()
    assert recovery_sheet.draw(new_key=False, **village.by(village.administrator)).earlier == [first]
    assert "1 document" in command("restore", old, "--check", "--key", key_file(tmp_path, second, first))
    shutil.rmtree(folder.default() / f"documents-{first.label}")
    assert "1 document" in command("restore", new, "--check", "--key", key_file(tmp_path, second))
    with pytest.raises(CommandError, match=f"recovery sheet {second.label} into a text file"):
        command("restore", new, "--check", "--key", key_file(tmp_path, first))


def test_a_key_is_read_however_it_was_typed_and_a_slip_is_named(village, tmp_path):
    key, typed = start_encrypting(village), tmp_path / "typed.txt"
    path = back_up()
    loosely = f"# Our key\r\nage-secret-key-1 {' '.join(key.boxes[:5])}\r\n{'-'.join(key.boxes[5:])}".lower()
    typed.write_text(loosely.replace("0", "o"), "utf-16")
    assert "Every checksum is right" in command("restore", path, "--check", "--key", typed)
    for wrong, told in [(key.text[:-1] + "QP"[key.text[-1] == "Q"], "has a mistake"), (key.text[:-1], "no whole key")]:
        typed.write_text(wrong, "utf-8")
        with pytest.raises(CommandError, match=told):
            command("restore", path, "--key", typed)
    with pytest.raises(CommandError, match="takes a file"):
        command("restore", path, "--key", key.text)


def test_damage_to_an_encrypted_backup_is_found(village):
    start_encrypting(village)
    path = back_up()
    whole = path.read_bytes()
    flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in (40, 90, 3000)]
    for damaged in (whole[:30], whole[:-1], *flipped):
        path.write_bytes(damaged)
        with pytest.raises(CommandError, match="is damaged"):
            command("restore", path, "--check")


def test_a_disk_that_fills_at_the_last_write_is_noticed():
    class Full(BytesIO):
        def write(self, chunk):
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OSError, match="No space"):  # pyrage by itself returns as if all were well.
        age.encrypt([b"short"], Full(), age.new_key())


def test_nothing_is_pruned_for_a_backup_that_does_not_read_back(village, monkeypatch):
    start_encrypting(village)
    folder.default().mkdir()
    old = [folder.default() / f"2020-03-01-{hour:02}0000-nightly.tar" for hour in range(12)]
    for path in old:
        path.touch()
    monkeypatch.setattr(sealing, "write", lambda chunks, into, key: into.write(b"".join(chunks)[:9]))
    with pytest.raises(Refused, match="did not read back"):
        back_up()
    assert sorted(folder.default().glob("*.tar*")) == old


def test_encrypting_kept_backups_can_be_killed_at_every_step(village, monkeypatch, tmp_path):
    store(village, "note.txt", PRIVATE)
    back_up()
    first = start_encrypting(village)
    back_up()
    second = start_encrypting(village, encrypt_kept=True)
    before, sheet = shutil.copytree(folder.default(), tmp_path / "before"), key_file(tmp_path, second, first)

    def all_open(keys):
        kept = folder.kept_among(Folder(folder.default()).names())
        for each in kept:
            assert "1 document" in command("restore", folder.default() / each.name, "--check", "--key", keys)
        return {(each.made_at, each.number) for each in kept}

    def dying(work, steps, last):
        def step(*arguments):
            if next(steps) == last:
                raise SystemExit
            return work(*arguments)

        return step

    both = all_open(sheet)
    for last in count():
        shutil.rmtree(folder.default())
        shutil.copytree(before, folder.default())
        with monkeypatch.context() as patch, suppress(SystemExit):
            steps = count()
            patch.setattr(Folder, "delete", dying(Folder.delete, steps, last))
            patch.setattr(sealing, "write", dying(sealing.write, steps, last))
            BackupState.note(encrypting_kept=True)
            routine.encrypt_kept()
            break
        assert all_open(sheet) == both and BackupState.load().encrypting_kept
        routine.encrypt_kept()
        assert [each.name for each in folder.default().glob("doc*")] == [f"documents-{second.label}"]

    assert last == 7 and len(both) == 2  # Three files written, and four deleted.
    assert all_open(key_file(tmp_path, second)) == both and PRIVATE not in everything_in(folder.default())


def test_the_page_offers_to_encrypt_what_is_kept_and_leaves_the_offices_own_documents_alone(village, settings):
    document = store(village, "note.txt", PRIVATE)
    back_up()
    settings.BACKUP_DIR = settings.DATA_DIR  # Where `documents` is the store itself.
    start_encrypting(village)
    visitor = Visitor(village.administrator)
    assert "Encrypt the backups already kept" in visitor.open(reverse("backups"))
    administering.encrypt_kept(**village.by(village.administrator))
    background.back_up_if_due()
    assert "already kept" not in visitor.open(reverse("backups")) and PRIVATE not in everything_in(folder.default())
    assert (settings.MEDIA_ROOT / document.path).read_bytes() == PRIVATE


def test_the_backup_before_an_upgrade_stays_plain_in_the_data_folder(village, settings, tmp_path):
    document, key = store(village, "note.txt", PRIVATE), start_encrypting(village)
    settings.BACKUP_DIR = tmp_path
    path = Path(folder.keep_before_upgrade())
    routine.encrypt_kept()
    assert path.parent.parent == settings.DATA_DIR and json.loads(members(path)[MANIFEST])["format"] == 1
    assert (path.parent / "documents" / document.path).read_bytes() == PRIVATE
    assert key.text.encode() not in path.read_bytes()


def test_a_worker_with_its_own_data_folder_encrypts_and_a_changed_secret_key_loses_nothing(village, settings, tmp_path):
    key = start_encrypting(village)
    (worker := tmp_path / "worker").mkdir()
    settings.DATA_DIR = worker
    assert key.label in back_up().name
    settings.SECRET_KEY = "another key " * 5
    assert choices.load().key == key.text


OLD, NEW = age.new_key(), age.new_key()


@pytest.mark.parametrize(
    ("here", "opened_with", "typed", "carried", "after"),
    [
        pytest.param([NEW, OLD], OLD, [], OLD, NEW, id="an older backup does not bring a replaced key back"),
        pytest.param([NEW], "", [], "", NEW, id="a plain backup does not end encryption"),
        pytest.param([NEW], OLD, [OLD], OLD, OLD, id="the sheet in hand wins over one from a needless set-up"),
        pytest.param([], OLD, [NEW, OLD], OLD, NEW, id="the newest key on the sheet"),
        pytest.param([], "", [], OLD, OLD, id="decrypted with age first"),
    ],
)
def test_after_a_restore_backups_use_a_key_that_the_office_holds(here, opened_with, typed, carried, after):
    archive = SimpleNamespace(opened_with=opened_with, choices=Choices(key=carried))
    chosen = restoring._choices_after(archive, Choices(key="".join(here[:1]), earlier_keys=here[1:]), typed)
    assert chosen.key == after and set(chosen.keys) == {*here, *typed, carried} - {""}


@pytest.mark.slow
def test_another_computer_needs_the_sheet_once_and_backups_then_go_on_as_before(village, tmp_path):
    document, key = store(village, "note.txt", PRIVATE), start_encrypting(village)
    (drive := tmp_path / "drive").mkdir()
    administering.choose_folder(str(drive), **village.by(village.administrator))
    path, other = back_up(), tmp_path / "other"

    assert "add --key FILE" in stormdesk(other, "restore", path, fails=True)
    said = stormdesk(other, "restore", path, "--key", key_file(tmp_path, key))
    assert f"until the office is released, and then to {path.parent} again" in said
    assert (other / "documents" / document.path).read_bytes() == PRIVATE
    assert f"to {other / 'backups'}" in stormdesk(other, "backup")  # It may be only a trial.

    (other / "stormdesk.sqlite3").write_bytes(b"ruined" * 1000)
    stormdesk(other, "restore", path, "--replace")
    stormdesk(other, "shell", "-c", "from cases.models import Office; Office.objects.update(held_since=None)")
    said = stormdesk(other, "backup")
    assert f"to {path.parent}" in said and f"recovery sheet {key.label}" in said


@pytest.mark.slow
def test_a_bucket_is_a_destination_from_which_another_computer_restores(village, bucket, tmp_path):
    document, key = store(village, "note.txt", PRIVATE), start_encrypting(village)
    bucket.client.create_bucket(Bucket="backups")
    visitor, options = Visitor(village.administrator), bucket.options
    page = visitor.open(reverse("backup_bucket"))
    typed = {"endpoint": options["endpoint_url"], "name": "backups", "access_key": options["access_key"]}
    assert "cannot use that bucket" in page.send(**typed, secret_password="wrong").problems
    assert "on its way" in page.save(**typed, secret_password=options["secret_key"]).send()
    background.back_up_if_due()
    assert not routine.is_due() and "same disk" not in visitor.open("/")
    place = folder.destination(choices.load())
    assert Copies(place, key.text, []).holds(document.path, document.sha256, document.size, reread=True)

    second = start_encrypting(village, encrypt_kept=True)
    routine.encrypt_kept()
    copy, nightly = sorted(each["Key"] for each in bucket.client.list_objects_v2(Bucket="backups")["Contents"])[::-1]
    assert copy == f"stormdesk-village-of-sampleton/documents-{second.label}/{document.path}.age"
    assert Path(nightly).name in visitor.open(reverse("backups"))
    with pytest.raises(CommandError, match=nightly):
        command("restore", str(place))
    address, other = f"{options['endpoint_url']}/backups/{nightly}", tmp_path / "other"
    assert "1 document" in command("restore", address, "--check")

    keys = {f"STORMDESK_BACKUP_{name.upper()}": options[name] for name in ("access_key", "secret_key")}
    assert f"then to {place}" in stormdesk(other, "restore", address, "--key", key_file(tmp_path, second), **keys)
    assert (other / "documents" / document.path).read_bytes() == PRIVATE
