"""What must follow any change to a case, done once and inside the same transaction."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db import connection, transaction

from cases import clock

FollowUp = Callable[[int, datetime], None]

# The rooms above add to these as they load. `mend` may change the case again, and `copy` only reads it.
mend: list[FollowUp] = []
copy: list[FollowUp] = []

_NO_CHANGE = ("SELECT", "SAVEPOINT", "RELEASE")


@dataclass
class _Change:
    cases: dict[int, datetime | None] = field(default_factory=dict)
    is_real: bool = False  # The sweep locks every running case each minute, and mostly finds nothing to do.

    def watch(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        self.is_real = self.is_real or not sql.startswith(_NO_CHANGE)
        return execute(sql, *rest)


_change: ContextVar[_Change | None] = ContextVar("change", default=None)


@contextmanager
def one_change() -> Iterator[dict[int, datetime | None]]:
    """All or nothing. However deeply these nest, the outermost follows up each case once."""
    if change := _change.get():
        with transaction.atomic():
            yield change.cases
        return
    change = _Change()
    before = _change.set(change)
    try:
        with transaction.atomic(), connection.execute_wrapper(change.watch):
            yield change.cases
            _follow_up(mend, change)
            if change.is_real:
                _follow_up(copy, change)
    finally:
        _change.reset(before)


def note_change(case_id: int, now: datetime | None = None) -> None:
    """Recording an event calls this, and locking a case does as much. Call it for any other that a change bears on."""
    if change := _change.get():
        change.cases[case_id], change.is_real = now or change.cases.get(case_id), True
        return
    with one_change():
        note_change(case_id, now)


def _follow_up(steps: list[FollowUp], change: _Change) -> None:
    for step in steps:
        for case_id, now in list(change.cases.items()):
            step(case_id, now or clock.now())
