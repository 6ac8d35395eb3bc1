import errno
import hashlib
import json
import os
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.db import connection, connections

from cases import files, text_index
from cases.models import Document, Office
from office.backup import reading, rows
from office.backup.places import Folder
from tests.backup.steps import MANIFEST, command, documents, members, start_encrypting, store, tables


@pytest.fixture
def out(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out/office.tar"


def test_a_backup_holds_every_table_the_documents_and_the_key(village, client, settings, out, tmp_path):
    application = village.file()
    store(village, "a.txt", b"same"), store(village, "b.txt", b"same")
    client.force_login(village.owner)
    settings.TOWN_PARAMETERS = tmp_path / "town.toml"
    settings.TOWN_PARAMETERS.write_text("# Our own figures\n")

    assert "Backed up 1 case and" in command("backup", out)

    found, records = members(out), tables(out)
    never_back = {"cache", "django_migrations", "django_session", "office_backupstate", "office_job", "office_jobrun"}
    ours = {name for name in connection.introspection.table_names() if not name.startswith(text_index.TABLE)}
    assert set(records) == ours - never_back
    assert [row["number"] for row in records["cases_case"]] == [application.case.number]
    assert set(documents(out)) == {f"documents/{row['path']}" for row in records["cases_document"]}
    assert list(found.values()).count(b"same") == 1
    assert (found["secret-key"].decode().split(), found["parameters.toml"]) == (
        [settings.SECRET_KEY],
        b"# Our own figures\n",
    )
    assert ["cases", "0001_initial"] in json.loads(found[MANIFEST])["migrations"]
    listed = found.pop("SHA256SUMS").decode().splitlines()
    assert listed == [f"{hashlib.sha256(content).hexdigest()}  {name}" for name, content in found.items()]
    assert out.stat().st_mode & 0o077 == 0
    assert Office.load().backed_up_at is not None


def test_a_filing_during_the_backup_does_not_wait_and_is_wholly_left_out(live_village, monkeypatch, out):
    live_village.file()
    dump = rows.dump

    def file_another():
        try:
            live_village.file(title="Filed meanwhile")
        finally:
            connections.close_all()

    def dump_with_a_filing(model, into):
        if model._meta.db_table == "cases_document":  # Cases have been read by now, and applications have not.
            with ThreadPoolExecutor() as other:
                other.submit(file_another).result()
        return dump(model, into)

    monkeypatch.setattr(rows, "dump", dump_with_a_filing)
    command("backup", out)
    records = tables(out)
    assert len(records["cases_case"]) == len(records["reviews_application"]) == 1
    assert live_village.file().case.number.endswith("0003")


def test_lost_and_damaged_documents_are_named_and_the_rest_is_backed_up(village, settings, out):
    lost, damaged, sound = (store(village, f"{name}.txt", name.encode()) for name in ("lost", "damaged", "sound"))
    default_storage.delete(lost.path)
    (settings.MEDIA_ROOT / damaged.path).write_bytes(b"dam4ged")

    with pytest.raises(CommandError, match="everything but 2 documents") as refusal:
        command("backup", out)

    assert "lost.txt is missing" in str(refusal.value) and "damaged.txt is damaged" in str(refusal.value)
    assert documents(out) == {f"documents/{sound.path}": b"sound"}
    assert members(out)[f"damaged/{damaged.path}"] == b"dam4ged"
    assert "lost.txt" in Office.load().backup_problem
    assert "lists 2 more documents as lost or damaged" in command("restore", out, "--check")


def test_an_upload_that_is_cleared_during_the_backup_is_no_fault(village, monkeypatch, out):
    stray = store(village, "stray.txt", b"stray")

    def cleared(path):
        Document.objects.filter(pk=stray.pk)._raw_delete("default")
        raise FileNotFoundError

    monkeypatch.setattr(default_storage, "open", cleared)
    assert "0 documents" in command("backup", out)


def test_a_store_that_is_down_stops_the_backup(village, monkeypatch, out):
    store(village, "plan.txt", b"plan")

    def down(*arguments):
        raise OSError("The store does not answer")

    monkeypatch.setattr(default_storage, "open", down)
    with pytest.raises(CommandError, match=r"plan\.txt could not be read: The store does not answer"):
        command("backup", out)
    assert list(out.parent.iterdir()) == []


def test_a_full_disk_leaves_no_file_and_no_record_of_a_backup(village, monkeypatch, out):
    def full(handle):
        assert not out.exists()
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(CommandError, match="the disk is full"):
        command("backup", out)
    assert (list(out.parent.iterdir()), Office.load().backed_up_at) == ([], None)


def test_nothing_is_overwritten_and_no_folder_is_made(village, out):
    out.write_text("last week's")
    with pytest.raises(CommandError, match="already exists"):
        command("backup", out)
    with pytest.raises(CommandError, match="There is no folder"):
        command("backup", out.parent / "unplugged/office.tar")
    assert [path.read_text() for path in out.parent.iterdir()] == ["last week's"]


@pytest.mark.django_db
def test_the_wrong_data_folder_is_not_backed_up_as_an_empty_office(out):
    with pytest.raises(CommandError, match="There is no office"):
        command("backup", out)


@pytest.mark.slow
def test_the_largest_document_is_backed_up_and_checked_in_little_memory(village, settings, out, tmp_path):
    with (tmp_path / "large").open("wb+") as large:
        large.truncate(settings.UPLOAD_LIMIT_MB * 2**20)
        files.store(File(large), name="large.bin", by=village.owner, now=village.now)
    key = start_encrypting(village)
    tracemalloc.start()
    try:
        command("backup", out)
        with reading.opened(Folder(out.parent), out.name, [key.text]) as archive:
            assert archive.documents == 1
        assert tracemalloc.get_traced_memory()[1] < 30 * 2**20 < out.stat().st_size
    finally:
        tracemalloc.stop()
