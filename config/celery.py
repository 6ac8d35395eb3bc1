"""With REDIS_URL set: `celery -A config.celery worker` and `celery -A config.celery beat`."""

import os

from celery import Celery
from celery.signals import worker_ready

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

from django.conf import settings

app = Celery("stormdesk", broker=settings.REDIS_URL)
app.conf.update(
    timezone=settings.TIME_ZONE,
    task_ignore_result=True,
    # The rows are the queue's memory, so a web request never waits on a broker that is down.
    task_publish_retry=False,
    broker_transport_options={"max_retries": 0, "socket_connect_timeout": 1},
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    beat_schedule_filename=str(settings.DATA_DIR / "beat-schedule"),
    beat_schedule={"sweep": {"task": "sweep", "schedule": 60, "options": {"expires": 60}}},
)


@app.task(name="sweep")
def sweep() -> None:
    from office import tasks  # Celery imports this module before Django has loaded the models.

    tasks.sweep()
    tasks.drain_outbox()


@app.task(name="drain_outbox")
def drain_outbox() -> None:
    from office import tasks

    tasks.drain_outbox()


@worker_ready.connect
def catch_up(**details: object) -> None:
    sweep.delay()


def wake() -> None:
    drain_outbox.delay()
