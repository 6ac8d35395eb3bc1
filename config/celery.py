"""With REDIS_URL set: `celery -A config.celery worker` and `celery -A config.celery beat`."""

import logging
import os
import time
from datetime import UTC, datetime
from pathlib import Path

from celery import Celery, Task
from celery.signals import after_task_publish, beat_init, heartbeat_sent, worker_ready
from kombu.exceptions import OperationalError

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

from django.conf import settings
from django.db import transaction

log = logging.getLogger(__name__)

_SWEEP_SECONDS = 60
_EVERY = {"sweep": _SWEEP_SECONDS, "back_up_if_due": 5 * 60, "look_for_jobs": 60, "tidy_jobs": 60 * 60}
_LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)  # So that a new beat sweeps at once.
_broker_down_until = 0.0

app = Celery("stormdesk", broker=settings.REDIS_URL)
app.conf.update(
    timezone=settings.TIME_ZONE,
    task_ignore_result=True,
    # The rows are the queue's memory, so a web request never waits on a broker that is down.
    task_publish_retry=False,
    broker_transport_options={"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 5},
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    beat_scheduler="celery.beat:Scheduler",  # In memory: the database knows what is due, and no file can be damaged.
    beat_schedule={
        task: {"task": task, "schedule": seconds, "last_run_at": _LONG_AGO, "options": {"expires": seconds}}
        for task, seconds in _EVERY.items()
    },
)


@app.task(name="sweep")
def sweep() -> None:
    from office import background  # Celery imports this module before Django has loaded the models.

    background.sweep()
    background.drain_outbox()


@app.task(name="drain_outbox")
def drain_outbox() -> None:
    from office import background

    background.drain_outbox()


@app.task(name="back_up_if_due")
def back_up_if_due() -> None:
    from office import background

    background.back_up_if_due()


@app.task(name="run_jobs")
def run_jobs(lane: str) -> None:
    from office.jobs import supervising

    supervising.drain(lane)


@app.task(name="look_for_jobs")
def look_for_jobs() -> None:
    """Finds those that were asked for while Redis was down."""
    from office.jobs.tables import Lane

    for lane in Lane.values:
        run_jobs.apply_async([lane], expires=_SWEEP_SECONDS)


@app.task(name="tidy_jobs")
def tidy_jobs() -> None:
    from office.jobs import supervising

    supervising.tidy()


@worker_ready.connect
def catch_up(**details: object) -> None:
    sweep.delay()
    look_for_jobs.delay()


@heartbeat_sent.connect
def pulse(**details: object) -> None:
    """A health check reads this file's age. A worker touches it while it has its broker, and beat with each task."""
    if path := os.environ.get("STORMDESK_PULSE"):
        Path(path).touch()


@beat_init.connect
def pulse_with_each_task(**details: object) -> None:
    after_task_publish.connect(pulse)


def wake() -> None:
    _send(drain_outbox)


def wake_for_jobs(lane: str) -> None:
    transaction.on_commit(lambda: _send(run_jobs, str(lane)))


def _send(task: Task, *arguments: str) -> None:
    """One action can queue many mails, so a broker that is down is tried once and then left alone for a while."""
    global _broker_down_until
    if time.monotonic() < _broker_down_until:
        return
    try:
        task.apply_async(arguments, expires=_SWEEP_SECONDS)
    except OperationalError as error:
        _broker_down_until = time.monotonic() + _SWEEP_SECONDS
        log.warning("Redis did not answer, so mail and jobs wait for the next sweep: %s", error)
