"""Moving between SQLite and PostgreSQL, with the real command and a database made for the test."""

import os
import uuid
from urllib.parse import urlsplit

import psycopg
import pytest

from tests.backup.steps import FIRST_FORMAT, assert_same_office, rewrite, stormdesk, with_value
from tests.backup.test_restoring import AS_IT_WAS, look_around

pytestmark = pytest.mark.services


@pytest.fixture
def database_url():
    server, name = os.environ["DATABASE_URL"], f"restore_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield urlsplit(server)._replace(path=f"/{name}").geturl()
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


def test_an_office_moves_to_postgresql_and_back_and_a_failed_restore_leaves_it_whole(database_url, tmp_path):
    def on_postgresql(*arguments, **options):
        return stormdesk(tmp_path / "server", *arguments, DATABASE_URL=database_url, **options)

    on_postgresql("restore", FIRST_FORMAT)
    assert look_around(tmp_path / "server", DATABASE_URL=database_url) == AS_IT_WAS

    assert "already holds an office" in on_postgresql("restore", FIRST_FORMAT, fails=True)
    with psycopg.connect(database_url) as other:
        other.execute("CREATE TABLE another_programs AS SELECT 1 AS kept")
        assert "Another program" in on_postgresql("restore", FIRST_FORMAT, "--replace", fails=True)
    on_postgresql("backup", todays := tmp_path / "todays.tar")  # Restores without replaying the migrations.
    too_long = rewrite(todays, tmp_path / "long.tar", with_value("cases_case", "title", "x" * 121))
    assert "cases_case, line 1, column title" in on_postgresql("restore", too_long, "--replace", fails=True)
    on_postgresql("backup", tmp_path / "moved.tar")
    assert_same_office(FIRST_FORMAT, tmp_path / "moved.tar")

    on_postgresql("restore", tmp_path / "moved.tar", "--replace")
    with psycopg.connect(database_url) as other:
        assert other.execute("SELECT kept FROM another_programs").fetchall() == [(1,)]

    stormdesk(tmp_path / "desk", "restore", tmp_path / "moved.tar")
    stormdesk(tmp_path / "desk", "backup", tmp_path / "back.tar")
    assert_same_office(FIRST_FORMAT, tmp_path / "back.tar")
