"""For an office with no Redis: threads of the web process do the supervising, which costs next to nothing."""

import logging
import threading
from collections.abc import Callable
from functools import partial

from django.db import connections, transaction

from office.jobs import supervising
from office.jobs.tables import Lane

log = logging.getLogger(__name__)

_woken = {lane: threading.Event() for lane in Lane.values}


def wake(lane: str) -> None:
    transaction.on_commit(_woken[lane].set)


def start() -> None:
    for lane, woken in _woken.items():
        _keep_doing(partial(supervising.drain, lane), f"{lane} jobs", woken, seconds=30)
    _keep_doing(supervising.tidy, "tidying jobs", threading.Event(), seconds=60 * 60)


def _keep_doing(work: Callable[[], None], name: str, woken: threading.Event, *, seconds: int) -> None:
    def loop() -> None:
        while True:
            woken.clear()
            try:
                work()
            except Exception:
                log.exception("The work on %s failed and will be tried again", name)
            finally:
                connections.close_all()
            woken.wait(seconds)

    threading.Thread(target=loop, name=name, daemon=True).start()
