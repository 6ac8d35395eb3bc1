import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from benchmark import postgresql, printing, scratch
from benchmark.measuring import Failed, Measurement
from benchmark.pages import check
from benchmark.subjects import Page

MANAGE = Path(__file__).parents[2] / "manage.py"
MEASURED = [
    Measurement("Baseline", "ms", 40),
    Measurement("Cases", "ms", 50),
    Measurement("Cases", "x baseline", 1.25, 1),
    Measurement("Cases", "queries", 15, 15),
]


def test_the_table_marks_a_miss_and_the_json_gives_every_figure_a_limit():
    table = printing.as_table({"SQLite": MEASURED})
    assert "| 50 ms, **1.25 x baseline**, 15 queries |" in table and "1 of 2 targets missed" in table
    assert json.loads(printing.as_json({"SQLite": MEASURED})) == [
        {"name": "sqlite_cases_ms", "value": 50, "limit": 40},
        {"name": "sqlite_cases_x_baseline", "value": 1.25, "limit": 1},
        {"name": "sqlite_cases_queries", "value": 15, "limit": 15},
    ]


@pytest.mark.parametrize(("status", "body"), [(302, b"SW-2027"), (200, b"There are no cases yet.")])
def test_a_page_that_is_quick_because_it_is_wrong_is_not_timed(status, body):
    with pytest.raises(Failed, match="should have shown SW-"):
        check(Page("Cases", None, "/office/cases/", "SW-"), status, body)


def test_a_size_that_is_not_a_number_is_refused():
    with pytest.raises(CommandError, match="whole number from 1 to"):
        call_command("benchmark", "--cases=lots")


def test_the_scratch_office_inherits_nothing_of_a_real_one(monkeypatch):
    for name in ("DATABASE_URL", "REDIS_URL", "STORMDESK_DATA", "STORMDESK_S3_BUCKET", "STORMDESK_BACKUPS"):
        monkeypatch.setenv(name, "the-real-office")
    given = {}

    def run(command, env, **options):
        given.update(env)
        return subprocess.CompletedProcess(command, 0, "[]")

    monkeypatch.setattr(subprocess, "run", run)
    scratch.measure(None)
    assert given["STORMDESK_DATA"] and "the-real-office" not in given.values()


def test_without_postgresql_it_says_so_and_still_prints(monkeypatch, capsys):
    def absent():
        raise postgresql.Unavailable("it is not installed here")

    monkeypatch.delenv("DATABASE_URL", raising=False)
    monkeypatch.setattr(postgresql, "_own_server", absent)
    monkeypatch.setattr(scratch, "measure", lambda url, **sizes: MEASURED)
    call_command("benchmark", "--json")
    printed = capsys.readouterr()
    assert len(json.loads(printed.out)) == 3 and "PostgreSQL was not measured: it is not installed" in printed.err


@pytest.mark.slow
def test_a_small_run_measures_every_target_and_leaves_the_office_alone(tmp_path):
    """On whichever database the tests are using. No time is asserted."""
    (office := tmp_path / "stormdesk.sqlite3").write_text("a real office")
    options = ["--cases=600", "--rounds=1", "--seconds=5", "--json", f"--only={connection.vendor}", "--data", tmp_path]
    environment = {**os.environ, "DJANGO_SETTINGS_MODULE": "config.settings"}
    done = subprocess.run(
        [sys.executable, MANAGE, "benchmark", "--part=pages", *options], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    rows = {row.pop("name").removeprefix(f"{connection.vendor}_"): row for row in json.loads(done.stdout)}
    limits = {
        "today_clerk_x_baseline": 0.5,
        "cases_x_baseline": 0.5,
        "map_x_baseline": 1,
        "search_a_name_x_baseline": 1,
        "search_a_name_x_growth": 2,
        "case_page_x_baseline": 1,
        "case_page_more_queries": 0,
        "a_save_its_standing_rewritten_x_baseline": 2,
        "permits_x_growth": 1.3,
        "deadline_sweep_x_growth": 1.3,
        "two_page_letter_x_bare_weasyprint": 1.5,
        "letter_with_200_comments_x_one_with_20": 12,
        "memory_a_250_mb_upload_mb_added": 30,
        "examining_an_autocad_plan_ms": 5000,
        "first_view_of_the_heaviest_page_kb": 150,
        "50_users_at_once_errors": 0,
        "50_users_at_once_writes_lost_or_doubled": 0,
    }
    assert {name: rows[name]["limit"] for name in limits} == limits
    untimed = {name: row for name, row in rows.items() if name.endswith(("_queries", "_kb", "_errors", "_doubled"))}
    assert {name: row for name, row in untimed.items() if row["value"] > row["limit"]} == {}
    assert office.read_text() == "a real office"
