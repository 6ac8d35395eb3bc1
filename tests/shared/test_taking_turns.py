"""SQLite's one write lock goes to the server's threads in the order they asked."""

import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import IntegrityError, OperationalError, connection, transaction
from django.utils import timezone

from config.sqlite3.base import line_for
from office.models import JobRun

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL has its own queues."),
]


def line():
    return line_for(connection.settings_dict["NAME"])


def write(name):
    JobRun.objects.create(name=name, finished_at=timezone.now())


def write_and_close(name, atomic=False):
    try:
        (transaction.atomic(write) if atomic else write)(name)
    finally:
        connection.close()


def test_writers_are_served_in_the_order_they_came():
    with ThreadPoolExecutor(6) as threads, transaction.atomic():
        for number in range(6):
            waiting = threads.submit(write_and_close, str(number), number % 2)
            while len(line()) < number + 2:
                assert not waiting.done()
                time.sleep(0.01)
    with connection.cursor() as cursor:
        assert [name for (name,) in cursor.execute("SELECT name FROM office_jobrun ORDER BY rowid")] == list("012345")


def test_a_write_that_fails_gives_up_its_place():
    write("twice")
    for attempt in (write, transaction.atomic(write)):
        with pytest.raises(IntegrityError):
            attempt("twice")
        assert len(line()) == 0


def test_a_line_that_stands_still_says_that_the_database_is_busy(monkeypatch):
    with ThreadPoolExecutor(1) as threads, transaction.atomic():
        monkeypatch.setitem(connection.settings_dict["OPTIONS"], "timeout", 0)
        error = threads.submit(write_and_close, "late").exception()
        assert len(line()) == 1
    assert isinstance(error, OperationalError) and error.__cause__.sqlite_errorcode == sqlite3.SQLITE_BUSY
