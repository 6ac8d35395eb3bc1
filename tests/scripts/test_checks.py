import re
import socket
from urllib.parse import urlsplit

import psycopg
import pytest
import redis
from launch import lowest, programs, servers

from tests.scripts.conftest import Machine

GIVEN = {"TEST_DATABASE_URL": "postgres:///given", "TEST_REDIS_URL": "redis:///given"}


@pytest.fixture
def developer(machine: Machine) -> Machine:
    for name in ["python", "ruff", "djlint", "mypy", "lint-imports"]:
        machine.program(machine.venv / "bin" / name)
    machine.program(machine.venv / "bin" / "pytest", 'echo "[$DATABASE_URL] [$REDIS_URL] [$STORMDESK_DATA]"')
    for name in ["age", "chromium", "pdftotext", *programs.FOR_PROOFS]:
        machine.program(machine.path / name)
    return machine


def test_the_quick_run_never_sees_a_live_office(developer: Machine) -> None:
    live = {"DATABASE_URL": "postgres:///live", "REDIS_URL": "redis:///live", "STORMDESK_DATA": "live"}
    result = developer.run("test", "-k", "pond", **live)
    assert (result.returncode, result.stdout) == (0, "[] [] []\n")
    assert developer.calls("pytest") == ["pytest -n 2 --dist worksteal -m not (services or slow or exhaustive) -k pond"]


def test_all_adds_a_run_on_the_given_servers(developer: Machine) -> None:
    result = developer.run("test", "--all", **GIVEN)
    assert (result.returncode, result.stdout) == (0, "[] [] []\n[postgres:///given] [] []\n[postgres:///given] [] []\n")
    assert developer.calls("pytest") == [
        "pytest -n 2 --dist worksteal -m not (services or exhaustive)",
        "pytest -n 2 --dist worksteal -m services or exhaustive or not (browser or slow or any_database)",
        f"pytest -n 2 --dist worksteal -m not browser -p no:schemathesis {' '.join(lowest.selection())}",
    ]


def test_the_lowest_versions_are_installed_once_and_only_their_own_run_sees_them(developer: Machine) -> None:
    (developer.checkout / "requirements.txt").write_text("segno==1.6.6\nsix==1.17.0\n")
    (developer.checkout / "requirements-lowest.txt").write_text("segno==1.6.0\nsix==1.17.0\n")
    developer.program(developer.venv / "bin" / "pytest", 'echo "[$PYTHONPATH]"')
    for _ in range(2):
        assert developer.run("test", "--all", **GIVEN).stdout == f"[]\n[]\n[{developer.venv}/lowest]\n"
    [install] = developer.calls("--no-deps")
    assert install.endswith("/lowest segno==1.6.0")


def test_all_fetches_the_programs_that_are_missing_once_and_puts_them_on_path(developer: Machine) -> None:
    (developer.path / "weed").unlink()
    developer.python('case "$*" in *fetch_conda*) /bin/mkdir "$3";; esac')
    developer.program(developer.venv / "bin" / "pytest", 'echo "$PATH"')
    developer.run("test")
    assert developer.calls("fetch_conda.py") == []
    for _ in range(2):
        assert f"{developer.path}:{developer.venv}/programs/bin\n" in developer.run("test", "--all", **GIVEN).stdout
    [fetch] = developer.calls("fetch_conda.py")
    assert fetch.endswith("/cache seaweedfs")


def test_a_program_that_cannot_be_fetched_is_named(developer: Machine) -> None:
    (developer.path / "verapdf").unlink()
    developer.python('case "$*" in *fetch_conda*) exit 1;; esac')
    result = developer.run("test", "--all", **GIVEN)
    assert result.returncode == 1
    assert "The slow proofs need verapdf." in result.stderr


def test_the_drill_never_sees_a_live_office(developer: Machine) -> None:
    developer.python('case "$*" in *tests.drill) echo "[$DATABASE_URL$STORMDESK_S3_BUCKET]"; exit 1;; esac')
    result = developer.run("drill", DATABASE_URL="postgres:///live", STORMDESK_S3_BUCKET="live")
    assert (result.returncode, result.stdout) == (1, "[]\n")


@pytest.mark.parametrize(("program", "step"), [("lint-imports", "import layers"), ("djlint", "template format")])
def test_a_failed_check_fails_the_run_but_does_not_stop_it(developer: Machine, program: str, step: str) -> None:
    developer.program(developer.venv / "bin" / program, "exit 1")
    result = developer.run("test")
    assert result.returncode == 1
    assert re.findall(r"FAILED +(.+?)  ", result.stderr) == [step]
    assert developer.calls("pytest")


@pytest.mark.parametrize(
    ("selection", "on_postgresql", "status"), [(["-k", "pond"], 0, 0), (["-k", "pond"], 5, 1), ([], 0, 1)]
)
def test_only_a_selection_may_leave_one_database_without_tests(
    developer: Machine, selection: list[str], on_postgresql: int, status: int
) -> None:
    developer.program(developer.venv / "bin" / "pytest", f'[ -z "$DATABASE_URL" ] && exit 5; exit {on_postgresql}')
    assert developer.run("test", "--all", *selection, **GIVEN).returncode == status


def test_a_missing_redis_fails_the_full_run(developer: Machine) -> None:
    result = developer.run("test", "--all", TEST_DATABASE_URL="postgres:///given")
    assert result.returncode == 1
    assert "apt-get install redis-server" in result.stderr


def test_a_wrong_chromium_setting_is_named(developer: Machine) -> None:
    result = developer.run("test", CHROMIUM="no-such-browser")
    assert result.returncode == 1
    assert "CHROMIUM is set to no-such-browser" in result.stderr


@pytest.mark.services
def test_throwaway_servers_answer_and_then_stop() -> None:
    with servers.postgresql() as postgresql, servers.redis() as queue:
        database_url, redis_url = postgresql.url, queue.url
        with psycopg.connect(database_url) as database:
            assert database.execute("show server_encoding").fetchone() == ("UTF8",)
        with redis.Redis.from_url(redis_url) as broker:
            assert broker.ping()
    for url in map(urlsplit, [database_url, redis_url]):
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection((url.hostname, url.port))
