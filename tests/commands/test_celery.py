import os
import subprocess
import sys
import time
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from django.db import connection
from django.utils import timezone

from cases.models import Mail
from office.models import JobRun
from tests.mail_server import free_port
from tests.village import fresh

CHECKOUT = Path(__file__).parents[2]
PATIENCE_SECONDS = 120  # Only so that a hang ends.


def environment(**variables):
    # Celery would take its broker from a CELERY_ variable before ours.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("CELERY_")}
    return {**inherited, "DJANGO_SETTINGS_MODULE": "config.settings", **variables}


@contextmanager
def celery(*arguments):
    database = urlsplit(os.environ["DATABASE_URL"])
    url = f"{database.scheme}://{database.netloc}/{connection.settings_dict['NAME']}?{database.query}"
    process = subprocess.Popen(
        [sys.executable, "-m", "celery", "-A", "config.celery", *arguments],
        cwd=CHECKOUT,
        env=environment(DATABASE_URL=url, REDIS_URL=os.environ["TEST_REDIS_URL"]),
    )
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(PATIENCE_SECONDS)
        finally:
            process.kill()


def wait_until(done, *processes):
    give_up = time.monotonic() + PATIENCE_SECONDS
    while not done():
        assert all(process.poll() is None for process in processes), "Celery stopped."
        assert time.monotonic() < give_up, "Celery did not do the work."
        time.sleep(0.1)


def all_sent():
    return not Mail.objects.filter(state="queued").exists()


@pytest.mark.services
def test_a_real_worker_and_beat_record_each_lapse_and_send_its_mail_once(live_village, mail_server):
    village = live_village
    village.configure(**mail_server.settings)
    village.go_to(timezone.localdate() - timedelta(days=30))  # The worker goes by real time.
    worker_options = ("worker", "--concurrency=2", "--without-mingle", "--without-gossip")

    before_start = village.file()
    with celery(*worker_options) as worker:
        wait_until(lambda: JobRun.objects.exists() and all_sent(), worker)
        assert fresh(before_start).state == "deemed_approved"
        while_running = village.file()
        with celery("beat") as beat:
            wait_until(lambda: fresh(while_running).state == "deemed_approved" and all_sent(), worker, beat)

    JobRun.objects.all().delete()
    with celery(*worker_options) as worker:
        wait_until(JobRun.objects.exists, worker)

    for application in map(fresh, (before_start, while_running)):
        case = application.case
        subjects = [message["Subject"] for message in mail_server.to(village.owner.email)]
        assert subjects.count(f"{case.number}: {application.lapse_letter.title}") == 1
        assert (case.permits.count(), case.letters.count()) == (1, 2)


def test_waking_a_redis_that_is_down_tries_once_never_sleeps_and_does_not_raise():
    script = """
import time
from config.celery import wake
time.sleep = lambda seconds: print("slept")
wake()
wake()
"""
    result = subprocess.run(
        [sys.executable, "-c", script],
        cwd=CHECKOUT,
        env=environment(REDIS_URL=f"redis://127.0.0.1:{free_port()}/0"),
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )
    assert (result.returncode, result.stdout) == (0, "")
    assert result.stderr.count("Redis did not answer") == 1
