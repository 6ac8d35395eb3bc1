"""The two ways to run an office, each with a way to hold a write in the middle of its transaction."""

import sqlite3
from contextlib import closing, contextmanager, suppress

import psycopg
from launch import checks, servers

from tests.deploy.compose import PROGRAMS, READY, stack
from tests.deploy.office import wait_until
from tests.deploy.person import Person


class Composed:
    name = "The services of docker-compose.yml, behind the proxy, on PostgreSQL and Redis"
    has_proxy = True

    def __init__(self, folder, running):
        self.stack = running.enter_context(stack(folder))
        self.data, self.person, self.query = self.stack.data, self.stack.person, self.stack.query
        self.webs, self.servers = self.stack.webs, self.stack.servers
        [self.web], [self.worker] = self.stack.webs, self.stack.workers

    @contextmanager
    def holding(self, table):
        """Yields a function that returns once a new row for this table is stuck."""
        with closing(self.stack.connect()) as connection:
            connection.execute(
                "CREATE OR REPLACE FUNCTION wait() RETURNS trigger LANGUAGE plpgsql"
                "  AS 'BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN NEW; END';"
                f"CREATE OR REPLACE TRIGGER held BEFORE INSERT ON {table} FOR EACH ROW EXECUTE FUNCTION wait();"
                "SELECT pg_advisory_lock(1)"
            )
            stuck = "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'advisory'"
            yield lambda: wait_until(lambda: self.query(stuck), f"a write to {table} is under way")
        with suppress(psycopg.OperationalError):  # The fault may have been the database's own.
            self.query(f"DROP TRIGGER held ON {table}")

    def sweep_now(self):
        """Beat sweeps when it starts, which saves waiting out its minute."""
        self.stack.beat.kill()
        self.stack.beat.start()


class Embedded:
    name = "One `stormdesk serve` on SQLite, which is its own worker"
    has_proxy = False

    def __init__(self, folder, running):
        self.data, self._port = folder / "data", servers.free_port()
        command = [*PROGRAMS["stormdesk"], "serve", "--port", self._port, "--data", str(self.data)]
        server = servers.Server(command, folder, READY["web"], env=checks.without_live_office())
        self.web = self.worker = running.enter_context(server)
        self.webs = self.servers = [server]
        server.start()

    def person(self):
        return Person(f"127.0.0.1:{self._port}", int(self._port))

    def query(self, sql, *, patience=servers.PATIENCE_SECONDS):
        with closing(sqlite3.connect(self.data / "stormdesk.sqlite3", patience, isolation_level=None)) as connection:
            return connection.execute(sql).fetchall()

    @contextmanager
    def holding(self, table):
        """SQLite cannot lock one table, so a trigger counts for ever. Only killing the server ends it."""

        def stuck():
            try:
                self.query("BEGIN IMMEDIATE", patience=3)
            except sqlite3.OperationalError:
                return True
            return False

        for_ever = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT i FROM n"
        self.query(f"CREATE TRIGGER held BEFORE INSERT ON {table} BEGIN SELECT count(*) FROM ({for_ever}); END")
        try:
            yield lambda: wait_until(stuck, f"a write to {table} is under way")
        finally:
            self.web.kill()
            self.query("DROP TRIGGER held")

    def sweep_now(self):
        """It looks by itself every 20 seconds."""
