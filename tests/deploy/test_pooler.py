"""An office behind a real PgBouncer with its stock settings, in the mode that keeps least between statements."""

import subprocess
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import psycopg
import pytest
from django.db import connection
from launch import ROOT, checks, servers

from tests.deploy.office import ServedOffice
from tests.deploy.person import Person

pytestmark = pytest.mark.services
ASK = """
from accounts.models import User
from django.db import connection, transaction

def held():
    with connection.cursor() as cursor:
        return cursor.execute("SELECT count(*) FROM pg_cursors").fetchone()[0]

print([held() for _ in User.objects.iterator(1)])
with transaction.atomic():
    print([held() for _ in User.objects.iterator(1)])
"""


def test_queries_are_planned_for_a_small_office(db):
    with connection.cursor() as cursor:
        cursor.execute("SELECT current_setting('jit'), current_setting('random_page_cost')")
        assert cursor.fetchone() == ("off", "1.1")


def test_two_web_processes_start_and_serve_through_pgbouncer(tmp_path, mail_server):
    with ExitStack() as running:
        postgresql = running.enter_context(servers.postgresql())
        pooler = running.enter_context(servers.pgbouncer(postgresql.url))
        variables = checks.without_live_office() | {
            "DATABASE_URL": pooler.url,
            "STORMDESK_DATA": str(tmp_path / "data"),
        }
        stormdesk, ports, webs = [sys.executable, str(ROOT / "manage.py")], [], []
        for name in ("one", "two"):
            (tmp_path / name).mkdir()
            ports.append(servers.free_port())
            web = servers.Server([*stormdesk, "serve", "--port", ports[-1]], tmp_path / name, "Ctrl+C", env=variables)
            webs.append(running.enter_context(web))
        for web in webs:
            web.launch()
        for web in webs:
            web.wait_until_ready()
        assert sum("Preparing the database" in web.log for web in webs) == 1

        direct = running.enter_context(psycopg.connect(postgresql.url, autocommit=True))
        site = SimpleNamespace(
            webs=webs,
            person=lambda: Person(f"127.0.0.1:{ports[0]}", int(ports[0])),
            query=lambda sql: direct.execute(sql).fetchall(),
        )
        office = ServedOffice(site, mail_server)
        office.file()
        office.audit()
        assert not [web.log for web in webs if "Traceback" in web.log]

        assert site.query("SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND objid = 195") == []  # Starting's.
        asked = subprocess.run([*stormdesk, "shell", "-v0", "-c", ASK], env=variables, capture_output=True, text=True)
        assert asked.stdout == "[0, 0]\n[1, 1]\n", asked.stderr
