"""Turns at starting, for web processes that share a database."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.conf import settings
from django.db import connection, connections
from filelock import FileLock

_STARTING = 195  # Any number will do for PostgreSQL's lock, so long as every process uses it.


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """Web processes that start together take turns here, so only the first migrates. A dead one's lock is freed."""
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / "starting.lock"):
            yield
    else:
        with closing(connections.create_connection("default")) as own, own.cursor() as cursor:
            # Held by a transaction, since a pooler may hand a session's lock to someone else. Closing ends it.
            cursor.execute("BEGIN; SET LOCAL idle_in_transaction_session_timeout = 0")
            # Asked again and again, as a waiting statement would hold up an index that the first is building.
            while not cursor.execute("SELECT pg_try_advisory_xact_lock(%s)", [_STARTING]).fetchone()[0]:
                time.sleep(0.2)
            yield
