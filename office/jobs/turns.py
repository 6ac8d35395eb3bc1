"""Many writes, made so that everyone else can go on saving."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from django.db import connection, transaction

Item = TypeVar("Item")

TURN_SECONDS = 0.2
# Another process that waits for SQLite's one write lock looks again every tenth of a second.
_PAUSE_SECONDS = 0.15


def in_turns(items: Sequence[Item], write: Callable[[Item], object]) -> Iterator[int]:
    """Short transactions with a pause between them. After each, yields how many items are done."""
    done = 0
    while done < len(items):
        if done and connection.vendor == "sqlite" and not connection.in_atomic_block:
            time.sleep(_PAUSE_SECONDS)
        with transaction.atomic():
            until = time.monotonic() + TURN_SECONDS
            while done < len(items):
                write(items[done])
                done += 1
                if time.monotonic() >= until:
                    break
        yield done
