"""Runs the background work inside the web process, for an office with no Redis."""

import logging
import threading
import time
from collections.abc import Callable
from functools import partial
from itertools import count

from django.db import connections, transaction

from office import background
from office.backup import routine
from office.jobs import supervising
from office.jobs.tables import Lane

log = logging.getLogger(__name__)

_LOOK_EVERY_SECONDS = 20
_BACKUP_LOOK_SECONDS = 5 * 60
_JOB_LOOK_SECONDS = 30
_JOB_TIDY_SECONDS = 60 * 60
_woken = threading.Event()
_woken_for_jobs = {lane: threading.Event() for lane in Lane.values}
_looks = count()


def wake() -> None:
    _woken.set()


def wake_for_jobs(lane: str) -> None:
    transaction.on_commit(_woken_for_jobs[lane].set)


def start() -> None:
    """A thread each, so that a slow mail server never delays the sweep, nor a slow disk a letter."""
    _repeat("scheduler", "Background work", _sweep, lambda: time.sleep(_LOOK_EVERY_SECONDS))
    _repeat("postman", "Sending mail", _send_mail, lambda: _woken.wait(_LOOK_EVERY_SECONDS))
    _repeat("backups", "The nightly backup", background.back_up_if_due, lambda: routine.rest(_BACKUP_LOOK_SECONDS))
    for lane, woken in _woken_for_jobs.items():
        name = f"{lane} jobs"
        _repeat(name, f"The work on {name}", partial(_run_jobs, lane), partial(woken.wait, _JOB_LOOK_SECONDS))
    _repeat("tidying jobs", "The work on tidying jobs", supervising.tidy, lambda: time.sleep(_JOB_TIDY_SECONDS))


def _repeat(name: str, what: str, work: Callable[[], object], rest: Callable[[], object]) -> None:
    def forever() -> None:
        while True:
            try:
                work()
            except Exception:
                log.exception("%s failed and will be tried again", what)
            finally:
                connections.close_all()
            rest()

    threading.Thread(target=forever, name=name, daemon=True).start()


def _sweep() -> None:
    # At the start, and then by the wall clock, not by counting sleeps: the office's computer may have been asleep.
    if next(_looks) == 0 or background.sweep_is_older_than(background.SWEEP_EVERY):
        background.sweep()


def _send_mail() -> None:
    _woken.clear()
    background.drain_outbox()


def _run_jobs(lane: str) -> None:
    _woken_for_jobs[lane].clear()
    supervising.drain(lane)
