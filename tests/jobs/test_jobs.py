"""The mechanism and its pages, with each job run in the test's own process."""

import errno
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import OperationalError, connection
from django.utils import timezone

from accounts.models import User
from accounts.refusals import Refused
from cases.models import Document, Office
from office.jobs import queue, results, running, supervising
from office.jobs.tables import Job
from office.jobs.work import Progress, require_room
from tests.cases.steps import at_once
from tests.jobs.works import Note
from tests.reviews.support import refused
from tests.shared.visitor import Visitor
from tests.village import fresh


def ask(village, label="note"):
    return queue.ask(Note(label), actor=village.clerk)


def test_a_result_is_kept_until_its_content_changes_and_is_no_document(village):
    first = ask(village)
    assert (first.state, ask(village).path, Document.objects.count()) == ("done", first.path, 0)
    Office.objects.update(phone="262-555-0199")
    assert Visitor(village.clerk).open(first, "file/").body.startswith(b"262-555-0199")
    assert (Job.objects.count(), default_storage.exists(first.path)) == (1, False)


def test_the_same_request_at_once_makes_one_job(live_village, jobs_wait):
    asked = at_once(*[lambda: ask(live_village).pk] * 4)
    assert set(asked) == {Job.objects.get().pk}


def test_a_lane_runs_one_job_at_a_time_in_order_and_its_page_says_how_far(village, jobs_wait):
    first, second, clerk = ask(village, "first"), ask(village, "second"), Visitor(village.clerk)
    claimed = queue.claim("quick", "one")
    assert (claimed, queue.claim("quick", "two")) == (first, None)
    assert "Waiting its turn, with 1 ahead of it." in clerk.open(second, "file/")
    Job.objects.filter(pk=first.pk).update(stage="Binding", done=3, total=8)
    assert "Binding: 3 of 8." in (page := clerk.open(first)) and b'http-equiv="refresh"' in page.body
    running.run(claimed, Progress())
    assert f"0; url=/jobs/{first.pk}/file/".encode() in clerk.open(first, "?waited").body
    assert b"refresh" not in clerk.open(first).body


def test_a_job_whose_runner_died_says_so_and_can_be_tried_again(village, jobs_wait):
    job, clerk = ask(village), Visitor(village.clerk)
    lost = queue.claim("quick", "dead")
    Job.objects.update(leased_until=timezone.now() - timedelta(seconds=1))
    page = clerk.open(job)
    assert "This did not finish. It was interrupted" in page
    page.save()
    running.run_waiting("quick")
    kept = fresh(job).path
    running.run(lost, Progress())  # It was only asleep.
    assert [name for name in default_storage.listdir("jobs")[1] if name.startswith(str(job.pk))] == [kept[5:]]
    assert "It is ready." in clerk.open(job) and fresh(job).path == kept


@pytest.mark.parametrize(
    ("error", "said"),
    [
        (Refused("No such plan."), "No such plan."),
        (OSError(errno.ENOSPC, "No space"), "too little room"),
        (KeyError("secret"), "Something went wrong on our side."),
    ],
)
def test_a_failure_is_told_in_plain_words(village, monkeypatch, error, said):
    def fail(self, target, progress):
        target.write(b"half")
        raise error

    monkeypatch.setattr(Note, "run", fail)
    job = ask(village)
    assert (job.state, job.path, said in job.message, "secret" in job.message) == ("failed", "", True, False)


def test_a_file_too_large_for_the_disk_is_refused_before_it_is_begun():
    with refused("too little room"):
        require_room(10**18)


def test_whoever_loses_access_loses_the_result(village):
    job, clerk = ask(village), Visitor(village.clerk)
    assert clerk.open(job, "file/").status == 200
    User.objects.filter(pk=village.clerk.pk).update(is_clerk=False, is_inspector=True)
    assert [clerk.open(job, rest).status for rest in ("", "file/")] == [404, 404]


def test_a_result_that_has_gone_from_the_store_is_made_again(village):
    default_storage.delete((job := ask(village)).path)
    Visitor(village.clerk).open(job, "file/")
    assert default_storage.exists(fresh(job).path) and fresh(job).state == "done"


def test_one_person_cannot_fill_the_queue(village, jobs_wait):
    for number in range(queue.MOST_FOR_ONE_PERSON):
        ask(village, str(number))
    assert ask(village, "0").state == "waiting"
    with refused("already waiting for 10 files"):
        ask(village)


def test_old_results_the_least_wanted_and_strays_are_cleared(village, monkeypatch):
    expired, least_wanted, wanted = (ask(village, label) for label in ("a", "b", "c"))
    stray = default_storage.save("jobs/left-by-a-restore", ContentFile(b"x"))
    Job.objects.update(moved_at=timezone.now() - timedelta(days=2))
    for job, days in ((expired, -1), (least_wanted, 1)):
        Job.objects.filter(pk=job.pk).update(kept_until=timezone.now() + timedelta(days=days))
    monkeypatch.setattr(results, "MOST_KEPT_BYTES", wanted.size)
    supervising.tidy()
    assert list(Job.objects.all()) == [wanted]
    paths = (expired.path, least_wanted.path, stray, wanted.path)
    assert list(filter(default_storage.exists, paths)) == [wanted.path]


def test_finished_work_is_not_lost_to_a_busy_database(live_village, jobs_wait):
    ask(live_village)
    job, refusals = queue.claim("quick", "one"), [OperationalError("database is locked")]

    def busy_once(execute, sql, *rest):
        if sql.startswith("UPDATE") and refusals:
            raise refusals.pop()
        return execute(sql, *rest)

    with connection.execute_wrapper(busy_once):
        running.run(job, Progress())
    assert (refusals, fresh(job).state) == ([], "done")


def test_a_stuck_job_is_stopped_though_it_holds_the_write_lock(live_village, jobs_wait, monkeypatch, tmp_path):
    def locked(runner):
        raise OperationalError("database is locked")

    ask(live_village)
    queue.claim("quick", "one")
    Job.objects.update(moved_at=timezone.now() - supervising.STUCK_AFTER * 2)
    monkeypatch.setattr(queue, "renew", locked)
    monkeypatch.setattr(supervising, "_RENEW_EVERY_SECONDS", 0)
    monkeypatch.setattr(supervising, "_family", lambda child: [])
    child = SimpleNamespace(poll=iter([None, 0]).__next__, returncode=0)
    assert supervising._watch(child, "one", tmp_path) == supervising.STUCK
