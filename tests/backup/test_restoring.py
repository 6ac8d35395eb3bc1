"""Each restore runs as the real command, on an office of its own."""

import json
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from launch.servers import free_port

from tests import made_once
from tests.backup.first_format import SECRET, TITLE
from tests.backup.steps import (
    FIRST_FORMAT,
    ROOT,
    assert_same_office,
    documents,
    environment,
    members,
    rewrite,
    stormdesk,
    tables,
    with_value,
)
from tests.deploy.office import wait_until

pytestmark = pytest.mark.slow

LOOK_AROUND = """
import json
from allauth.mfa.models import Authenticator
from django.test import Client
from accounts.encryption import decrypt
from accounts.models import User
from cases import clock
from cases.law import law
from cases.models import Case, Mail, Office
from cases.services.sites import new_case
from django.db import transaction
from tests.village import PASSWORD

client, reviewer = Client(), User.objects.get(is_reviewer=True)
client.force_login(reviewer)
User.objects.update(last_login=None)  # As the backup has it.
with transaction.atomic():
    added = new_case(clock.now())
    transaction.set_rollback(True)
print(json.dumps({
    "password": reviewer.check_password(PASSWORD),
    "secret": decrypt(Authenticator.objects.get().data["secret"]),
    "titles": [case.title for case in Case.objects.exclude(opened_on=None).order_by("pk")],
    "pages": [client.get(case.get_absolute_url()).status_code for case in Case.objects.exclude(opened_on=None)],
    "next_key": added.pk,
    "held": Office.load().held_since is not None,
    "leases": Mail.objects.exclude(leased_until=None).count(),
    "chapter": law().chapter,
    "links_ended": Office.load().links_ended_at is not None,
}))
"""
AS_IT_WAS = {
    "password": True,
    "secret": SECRET,
    "titles": ["Pole barn", TITLE],
    "pages": [200, 200],
    "next_key": 4,
    "held": True,
    "leases": 0,
    "chapter": "chapter 195",
    "links_ended": True,
}


def look_around(office, **variables):
    return json.loads(stormdesk(office, "shell", "-v0", "-c", LOOK_AROUND, **variables))


def files_in(office):
    found = (path for path in office.rglob("*") if path.is_file() and "backups" not in path.parts)
    return {path.relative_to(office): path.read_bytes() for path in found}


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return made_once.first_format(tmp_path_factory)


@pytest.fixture
def office(shared, tmp_path):
    return shutil.copytree(shared / "office", tmp_path / "office")


@pytest.fixture
def todays(shared):
    """The same office in this release's backup, which restores without the migrations and so far sooner."""
    return shared / "todays.tar"


@pytest.fixture
def renamed(todays, tmp_path):
    return rewrite(todays, tmp_path / "renamed.tar", with_value("cases_office", "name", "Village of Otherton"))


def shape_of(office):
    with closing(sqlite3.connect(office / "stormdesk.sqlite3")) as database:
        made = database.execute("SELECT type, name, sql FROM sqlite_master WHERE sql IS NOT NULL").fetchall()
        applied = database.execute("SELECT app, name FROM django_migrations").fetchall()
    # A migration adds its column last, so a table's parts are compared in any order.
    parts = {
        (name, part.strip("() "))
        for _, name, sql in made
        for part in re.split(r", |\(", sql.replace("IF NOT EXISTS ", ""))
    }
    return parts, sorted(applied)


def test_a_new_database_is_just_what_the_migrations_make_of_an_old_one(office, tmp_path):
    assert "No migrations to apply" in stormdesk(tmp_path / "new", "migrate")
    assert shape_of(tmp_path / "new") == shape_of(office)


def test_the_audit_finds_the_approval_whose_email_the_first_format_had_not_sent(office):
    (line,) = (line for line in stormdesk(office, "audit", fails=True).splitlines() if line.startswith("SW-"))
    assert line.startswith("SW-2027-0001") and "on March 1, 2027, but its email has not gone" in line


def test_the_first_format_opens_whole(office, todays):
    assert_same_office(FIRST_FORMAT, todays)
    assert (office / "secret-key").read_bytes() == members(FIRST_FORMAT)["secret-key"].strip()
    assert look_around(office, STORMDESK_SECRET_KEY="another key " * 5) == AS_IT_WAS


def test_a_move_can_keep_the_links(todays, tmp_path):
    unended = rewrite(todays, tmp_path / "move.tar", with_value("cases_office", "links_ended_at", None))
    stormdesk(tmp_path, "restore", unended, "--keep-links")
    assert look_around(tmp_path) == {**AS_IT_WAS, "links_ended": False}


def test_an_office_is_not_overwritten_unasked(office, renamed):
    before = files_in(office)
    assert "already holds an office. Add --replace" in stormdesk(office, "restore", renamed, fails=True)
    assert files_in(office) == before


def test_replacing_keeps_a_safety_copy_that_brings_the_old_office_back(office, renamed, tmp_path):
    document = next(path for path in (office / "documents").rglob("*") if path.is_file())
    sound = document.read_bytes()
    document.write_bytes(sound[::-1])

    stormdesk(office, "restore", renamed, "--replace")
    stormdesk(office, "backup", tmp_path / "replaced.tar")
    assert tables(tmp_path / "replaced.tar")["cases_office"][0]["name"] == "Village of Otherton"
    assert document.read_bytes() == sound

    (safety_copy,) = (office / "backups").glob("*-before-restore.tar")
    stormdesk(office, "restore", safety_copy, "--replace")
    stormdesk(office, "backup", tmp_path / "back.tar")
    assert_same_office(FIRST_FORMAT, tmp_path / "back.tar")


def test_a_restore_that_fails_at_its_last_document_changes_nothing(office, renamed, tmp_path):
    def change(found, manifest):
        found.update({"secret-key": b"another", "documents/00/new": b"new", "documents/blocked/new": b"last"})

    (office / "documents/blocked").write_text("A file where a folder is needed.")
    before = files_in(office)
    printed = stormdesk(office, "restore", rewrite(renamed, tmp_path / "b.tar", change), "--replace", fails=True)
    assert "the office is as it was" in printed
    assert files_in(office) == before


def test_a_ruined_database_is_set_aside_when_asked_and_another_towns_figures_come_back(office, todays, tmp_path):
    def change(found, manifest):
        found["parameters.toml"] = b'chapter = "chapter 77"\n'
        manifest["time_zone"] = "America/Detroit"

    town = rewrite(todays, tmp_path / "town.tar", change)
    (office / "stormdesk.sqlite3").write_bytes(b"ruined" * 1000)
    assert "cannot be read" in stormdesk(office, "restore", town, fails=True)
    assert "Set STORMDESK_TIME_ZONE=America/Detroit" in stormdesk(office, "restore", town, "--replace")
    assert [path.read_bytes() for path in office.glob("*.set-aside-*[0-9]")] == [b"ruined" * 1000]
    assert look_around(office) == {**AS_IT_WAS, "chapter": "chapter 77"}


def test_an_office_that_is_being_served_is_backed_up_but_not_restored(office):
    line = [sys.executable, ROOT / "manage.py", "serve", "--port", "0"]
    with subprocess.Popen(line, env=environment(office), stdout=subprocess.PIPE, text=True) as server:
        try:
            assert any("Press Ctrl+C" in printed for printed in server.stdout)
            assert "Stormdesk is running" in stormdesk(office, "restore", FIRST_FORMAT, "--replace", fails=True)
            wait_until(lambda: list(office.glob("backups/*-nightly.tar")), "the overdue nightly backup is made")
            (nightly,) = office.glob("backups/*-nightly.tar")
            assert "Every checksum is right" in stormdesk(office, "restore", nightly, "--check")
        finally:
            server.terminate()
    with closing(sqlite3.connect(office / "stormdesk.sqlite3")) as worker:
        worker.execute("SELECT * FROM cases_office").fetchall()
        assert "Another program" in stormdesk(office, "restore", FIRST_FORMAT, "--replace", fails=True)


def test_the_demo_and_a_real_office_do_not_replace_each_other(office, tmp_path):
    demo = rewrite(FIRST_FORMAT, tmp_path / "demo.tar", lambda found, manifest: manifest.update(demo=True))
    assert "cannot replace each other" in stormdesk(office, "restore", demo, "--replace", fails=True)


def test_an_upgrade_is_backed_up_first_into_the_data_folder(office, tmp_path):
    """The library's last migration stands in for a release: it is undone, so that `migrate` has work to do."""
    stormdesk(office, "migrate", "mfa", "0002", "--no-backup")
    assert "before this upgrade is kept in" in stormdesk(
        office, "migrate", REDIS_URL=f"redis://127.0.0.1:{free_port()}"
    )
    assert "before this upgrade" not in stormdesk(office, "migrate")
    (older,) = (office / "before-upgrade").glob("*-before-upgrade.tar")
    applied = json.loads(members(older)["stormdesk-backup.json"])["migrations"]
    assert [name[:4] for app, name in applied if app == "mfa"] == ["0001", "0002"]
    assert "Every checksum is right" in stormdesk(tmp_path / "later", "restore", older, "--check")


def test_an_earlier_release_refuses_an_upgraded_office_but_can_go_back_to_its_backup(office, todays):
    with closing(sqlite3.connect(office / "stormdesk.sqlite3")) as database, database:
        database.execute("INSERT INTO django_migrations VALUES (NULL, 'cases', '9999_later', '2030-01-01')")
    assert "newer release" in stormdesk(office, "serve", "--port", "0", fails=True)
    assert "set-aside" in stormdesk(office, "restore", todays, "--replace")


def test_documents_move_into_a_bucket_and_are_backed_up_from_it(bucket, todays, tmp_path):
    office = tmp_path / "office"
    stormdesk(office, "restore", todays, **bucket.variables)
    assert {f"documents/{path}" for path in bucket.paths()} == set(documents(FIRST_FORMAT))
    stormdesk(office, "backup", tmp_path / "again.tar", **bucket.variables)
    assert_same_office(FIRST_FORMAT, tmp_path / "again.tar")
    assert not (office / "documents").exists()
