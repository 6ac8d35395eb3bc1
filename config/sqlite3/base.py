"""Django's own backend, with a queue for the one write lock.

SQLite has none. Those who wait for the lock sleep, and look again ever less often, so that newcomers pass them until
their time is up. Here a process's threads write in the order they came, and only the first waits for other processes.
"""

import sqlite3
from collections.abc import Callable
from typing import Any

from django.db.backends.sqlite3 import base

from config.sqlite3.line import Line

_TAKES_THE_LOCK = ("BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE")
_lines: dict[str, Line] = {}


def line_for(database: object) -> Line:
    return _lines.setdefault(str(database), Line())


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._line: Line | None = None  # While it stands in one.
        self.execute_wrappers.append(self._in_turn)

    def commit(self) -> None:
        super().commit()  # If this fails, a rollback follows.
        self._leave()

    def rollback(self) -> None:
        try:
            super().rollback()
        finally:
            self._leave()

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._leave()

    def _in_turn(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        if self._line is not None or not sql.startswith(_TAKES_THE_LOCK):
            return execute(sql, *rest)
        self._line = line_for(self.settings_dict["NAME"])
        try:
            if not self._line.wait(self, self.settings_dict["OPTIONS"]["timeout"]):
                with self.wrap_database_errors:
                    raise _busy()
            result = execute(sql, *rest)
        except BaseException:
            self._leave(served=False)
            raise
        if not self.connection.in_transaction:
            self._leave()
        return result

    def _leave(self, *, served: bool = True) -> None:
        if self._line is not None:
            self._line.leave(self, served=served)
            self._line = None


def _busy() -> sqlite3.OperationalError:
    """As SQLite itself says it."""
    error = sqlite3.OperationalError("database is locked")
    error.sqlite_errorcode = sqlite3.SQLITE_BUSY
    return error
