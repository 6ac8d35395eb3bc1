"""Jobs in a real child process, and on a real Celery worker."""

import json
import os

import pytest
from django.core.files.storage import default_storage
from django.db import connection

from office.jobs import queue, results, supervising
from office.jobs.tables import Job
from tests.commands.test_celery import celery, wait_until
from tests.jobs.works import Greedy, Killed, Note
from tests.village import fresh


def process_that_made(job):
    with default_storage.open(fresh(job).path) as file:
        return int(file.read().split()[-1])


def test_a_job_that_is_killed_or_passes_the_cap_says_so_and_the_next_one_runs(
    live_village, jobs_wait, settings, monkeypatch
):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.jobs.settings")
    monkeypatch.setenv("TEST_JOB_DATABASE", json.dumps(connection.settings_dict))
    settings.JOB_MEMORY_MB = 300
    greedy, killed, sound = (queue.ask(each(), actor=live_village.clerk) for each in (Greedy, Killed, Note))

    supervising.drain("quick")

    assert (fresh(greedy).state, fresh(greedy).done, fresh(greedy).total) == ("failed", 1, 2)
    assert "more than the 300 MB of memory" in fresh(greedy).message
    assert fresh(killed).message == f"{queue.INTERRUPTED} Half of it is done."
    assert process_that_made(sound) != os.getpid()
    assert list(results.scratch_folder().glob("job-*")) == []


def test_a_process_that_cannot_start_fails_the_job_and_is_not_started_forever(village, jobs_wait, monkeypatch):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "no_such_settings")
    job = queue.ask(Note(), actor=village.clerk)
    supervising.drain("quick")
    assert fresh(job).state == "failed"


@pytest.mark.services
def test_a_celery_worker_runs_what_waited_for_it_and_what_is_asked_later(
    live_village, jobs_wait, settings, monkeypatch
):
    from config.celery import app

    def all_done():
        return not Job.objects.exclude(state="done").exists()

    early = queue.ask(Note("early"), actor=live_village.clerk)
    monkeypatch.setitem(app.conf, "broker_write_url", os.environ["TEST_REDIS_URL"])
    with celery("worker", "--concurrency=1", "--without-mingle", "--without-gossip") as worker:
        wait_until(all_done, worker)
        settings.JOB_WAKER = "config.celery.wake_for_jobs"
        late = queue.ask(Note("late"), actor=live_village.clerk)
        wait_until(all_done, worker)
    assert os.getpid() not in map(process_that_made, (early, late))
