"""What must follow any change to a case, done once and inside the same transaction."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime

from django.db import transaction

from cases import clock

FollowUp = Callable[[int, datetime], None]

# The rooms above add to these as they load. `mend` may change the case again, and `copy` only reads it.
mend: list[FollowUp] = []
copy: list[FollowUp] = []

_changed: ContextVar[dict[int, datetime | None] | None] = ContextVar("changed", default=None)


@contextmanager
def one_change() -> Iterator[dict[int, datetime | None]]:
    """All or nothing. However deeply these nest, the outermost follows up each case once."""
    if (changed := _changed.get()) is not None:
        with transaction.atomic():
            yield changed
        return
    changed = {}
    before = _changed.set(changed)
    try:
        with transaction.atomic():
            yield changed
            for follow_up in (*mend, *copy):
                for case_id, now in list(changed.items()):
                    follow_up(case_id, now or clock.now())
    finally:
        _changed.reset(before)


def note_change(case_id: int, now: datetime | None = None) -> None:
    """Locking a case and recording an event both call this. Call it for any other case that a change bears on."""
    if (changed := _changed.get()) is not None:
        changed[case_id] = now or changed.get(case_id)
        return
    with one_change() as changed:
        changed[case_id] = now
