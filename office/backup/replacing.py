"""Building a new database in the place of the office's own. If the building fails, the old one is as it was."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone
from filelock import ReadWriteLock, Timeout

from accounts.refusals import Refused
from cases.stores.disk import sync_folder
from office.backup import disk

_SQLITE_ENDINGS = ("", "-wal", "-shm", "-journal")
_STOP = "Stop Stormdesk and any worker before you restore."


def in_use() -> AbstractContextManager[None]:
    """Held by every command that works on the office, `serve` among them."""
    return _lock(shared=True, busy="This office is being restored. Try again when that has finished.")


@contextmanager
def alone() -> Iterator[None]:
    with _lock(shared=False, busy=f"Stormdesk is running on this office. {_STOP}"):
        if _others_are_connected():
            raise Refused(f"Another program has the database open. {_STOP}")
        yield


def empty_database(*, keep_old_file: bool) -> AbstractContextManager[None]:
    return _new_file(keep_old_file) if connection.vendor == "sqlite" else _emptied_in_a_transaction()


@contextmanager
def _lock(*, shared: bool, busy: str) -> Iterator[None]:
    settings.DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            lock = ReadWriteLock(settings.DATA_DIR / "in-use", blocking=False, is_singleton=False)
            stack.callback(lock.close)
            stack.enter_context(lock.read_lock() if shared else lock.write_lock())
        except Timeout:
            raise Refused(busy) from None
        yield


def _others_are_connected() -> bool:
    """Finds a worker, or a server that has another data folder."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            # Background processes of the server itself have no user. Another user's kind of process is hidden.
            cursor.execute(
                "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() "
                "AND usename IS NOT NULL AND coalesce(backend_type, 'client backend') = 'client backend'"
            )
            return cursor.fetchone() is not None
    connection.close()
    try:
        with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=1)) as database:
            database.execute("PRAGMA locking_mode=EXCLUSIVE")
            database.execute("BEGIN EXCLUSIVE")
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


@contextmanager
def _new_file(keep_old_file: bool) -> Iterator[None]:
    """Migrations on SQLite cannot share a transaction, so they run on another file, which then takes the name."""
    name = connection.settings_dict["NAME"]
    draft = f"{name}{disk.PARTIAL}"
    connection.close()
    _remove(draft)
    connection.settings_dict["NAME"] = draft
    try:
        with connection.cursor() as cursor:  # A draft needs no log, which would double the room that it takes.
            cursor.execute("PRAGMA journal_mode=MEMORY")
            cursor.execute("PRAGMA synchronous=OFF")
        yield
        connection.close()
        connection.ensure_connection()  # Puts it in its usual mode.
        connection.close()
        with open(draft, "rb+") as file:
            os.fsync(file.fileno())
        aside = f"{name}.set-aside-{timezone.localtime():%Y-%m-%d-%H%M%S}"
        for ending in _SQLITE_ENDINGS:
            old = Path(f"{name}{ending}")
            if keep_old_file and old.exists():
                old.rename(f"{aside}{ending}")
            elif ending:  # The old file's log must never be played into the new one.
                old.unlink(missing_ok=True)
        os.replace(draft, name)
        sync_folder(Path(name).parent)
    finally:
        connection.close()
        connection.settings_dict["NAME"] = name
        _remove(draft)


def _remove(database: str) -> None:
    for ending in _SQLITE_ENDINGS:
        Path(f"{database}{ending}").unlink(missing_ok=True)


@contextmanager
def _emptied_in_a_transaction() -> Iterator[None]:
    """Another program's tables in the same database are left alone."""
    ours = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    caches = {cache.get("LOCATION") for cache in settings.CACHES.values()}
    with transaction.atomic():
        with connection.cursor() as cursor:
            for table in connection.introspection.table_names():
                if table.startswith(ours) or table in caches:
                    cursor.execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(table)} CASCADE")
        yield
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")  # Or the first pages are planned as if every table were empty.
