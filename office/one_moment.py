"""Reading the whole database as it stood at one moment, without making any writer wait."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.db import connection, transaction


@contextmanager
def one_moment() -> Iterator[None]:
    """For reading only. Inside another transaction, that one decides what is seen."""
    outermost = not connection.in_atomic_block
    with ExitStack() as stack:
        with _without_the_write_lock():
            stack.enter_context(transaction.atomic())
        if outermost and connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        yield


@contextmanager
def _without_the_write_lock() -> Iterator[None]:
    """On SQLite our transactions begin by taking it, which would stop every filing until the reading was done."""
    if connection.vendor != "sqlite":
        yield
        return
    sqlite: Any = connection
    sqlite.ensure_connection()  # Connecting sets the mode.
    usual, sqlite.transaction_mode = sqlite.transaction_mode, "DEFERRED"
    try:
        yield
    finally:
        sqlite.transaction_mode = usual
