"""Runs the background work inside the web process, for an office with no Redis."""

import logging
import threading
import time

from django.db import connections

from office import background
from office.backup import routine
from office.jobs import embedded

log = logging.getLogger(__name__)

_LOOK_EVERY_SECONDS = 20
_BACKUP_LOOK_SECONDS = 5 * 60
_woken = threading.Event()


def wake() -> None:
    _woken.set()


def start() -> None:
    threading.Thread(target=_run, name="scheduler", daemon=True).start()
    # Apart, so that a slow mail server never delays the sweep, nor a slow disk a letter.
    threading.Thread(target=_send_mail, name="postman", daemon=True).start()
    threading.Thread(target=_back_up, name="backups", daemon=True).start()
    embedded.start()


def _run() -> None:
    just_started = True
    while True:
        try:
            # By the wall clock, not by counting sleeps: the office's computer may have been asleep.
            if just_started or background.sweep_is_older_than(background.SWEEP_EVERY):
                background.sweep()
        except Exception:
            log.exception("Background work failed and will be tried again")
        finally:
            connections.close_all()
        just_started = False
        time.sleep(_LOOK_EVERY_SECONDS)


def _send_mail() -> None:
    while True:
        _woken.clear()
        try:
            background.drain_outbox()
        except Exception:
            log.exception("Sending mail failed and will be tried again")
        finally:
            connections.close_all()
        _woken.wait(_LOOK_EVERY_SECONDS)


def _back_up() -> None:
    while True:
        try:
            background.back_up_if_due()
        except Exception:
            log.exception("The nightly backup failed and will be tried again")
        finally:
            connections.close_all()
        routine.rest(_BACKUP_LOOK_SECONDS)
