"""Asking for a job, and the lease under which it runs."""

import time
from collections.abc import Callable
from dataclasses import asdict
from datetime import timedelta
from functools import partial
from typing import IO, Any, TypeVar

from django.conf import settings
from django.db import IntegrityError, OperationalError, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from accounts.models import User
from accounts.refusals import NotAllowed, Refused, TryLater
from office.jobs import results
from office.jobs.tables import UNDER_WAY, Job
from office.jobs.work import Work, work_of

Answer = TypeVar("Answer")
State = Job.State
LEASE = timedelta(minutes=3)
MOST_FOR_ONE_PERSON = 10
INTERRUPTED = "It was interrupted, perhaps because Stormdesk or its computer was restarted."

_TRIES = 6
_SECONDS_A_FORM_WAITS = 15
_AFRESH = {"state": State.WAITING, "runner": "", "stage": "", "done": 0, "total": 0}
_NO_RESULT = {"message": "", "made_from": "", "path": "", "size": 0}


def _patiently(write: Callable[[], Answer]) -> Answer:
    """A save gives up on a busy database after a while. Finished work must not be lost to that."""
    for _ in range(_TRIES - 1):
        try:
            return write()
        except OperationalError:
            if connection.in_atomic_block:
                raise
            connection.close()
            time.sleep(0.2)
    return write()


def ask(work: Work, *, actor: User) -> Job:
    """The job that is under way for this, or its result if that is still true, or else a new run."""
    if not work.allows(actor):
        raise NotAllowed("You cannot ask for this.")
    end_abandoned()
    job = Job.objects.filter(key=work.key).first()
    if job and (job.is_under_way or _is_current(job, work)):
        return job
    if Job.objects.filter(asked_by=actor.pk, state__in=UNDER_WAY).count() >= MOST_FOR_ONE_PERSON:
        raise Refused(f"You are already waiting for {MOST_FOR_ONE_PERSON} files. Ask again when they are ready.")
    now = timezone.now()
    asked: dict[str, Any] = {"asked_by": actor.pk, "asked_at": now, "kept_until": now + work.kept_for}
    if job and as_read(job).update(**_AFRESH, **_NO_RESULT, **asked):
        results.delete(job.path)
    else:
        what = {"kind": work.kind, "arguments": asdict(work), "lane": work.lane}
        Job.objects.get_or_create(key=work.key, defaults={**what, **asked})
    import_string(settings.JOB_WAKER)(work.lane)
    return Job.objects.get(key=work.key)


def wait_for(work: Work, *, actor: User) -> IO[bytes]:
    """Its file, for a form that cannot go on without it. Never call this inside a transaction."""
    job, give_up = ask(work, actor=actor), time.monotonic() + _SECONDS_A_FORM_WAITS
    while job.is_under_way and time.monotonic() < give_up:
        time.sleep(0.25)
        job.refresh_from_db()
    if job.state == State.FAILED:
        raise Refused(job.message)
    if _is_current(job, work) and (file := results.open_result(job, kept_for=work.kept_for)):
        return file
    raise TryLater("The document is still being put together, so nothing was sent. Press the button again in a minute.")


def _is_current(job: Job, work: Work) -> bool:
    return job.state == State.DONE and bool(job.made_from) and job.made_from == work.content_digest()


def as_read(job: Job) -> QuerySet[Job]:
    """Its row, unless someone else has moved it on since."""
    return Job.objects.filter(pk=job.pk, state=job.state, runner=job.runner, asked_at=job.asked_at)


def waiting(lane: str) -> QuerySet[Job]:
    return Job.objects.filter(lane=lane, state=State.WAITING).order_by("asked_at")


def running() -> QuerySet[Job]:
    return Job.objects.filter(state=State.RUNNING)


def ahead_of(job: Job) -> int:
    return waiting(job.lane).filter(asked_at__lt=job.asked_at).count() + running().filter(lane=job.lane).count()


def claim(lane: str, runner: str) -> Job | None:
    """The next in the lane, unless another runner has the lane."""
    while job := waiting(lane).first():
        try:
            if _patiently(partial(_take, job, runner)):
                return Job.objects.get(pk=job.pk)
        except IntegrityError:
            break
    return None


@transaction.atomic
def _take(job: Job, runner: str) -> int:
    now = timezone.now()
    return as_read(job).update(state=State.RUNNING, runner=runner, leased_until=now + LEASE, moved_at=now)


def renew(runner: str) -> None:
    running().filter(runner=runner).update(leased_until=timezone.now() + LEASE)


def end(job: Job, state: str, **outcome: Any) -> bool:
    """False if the lease was lost, and the job is no longer this runner's."""
    return bool(_patiently(lambda: as_read(job).update(state=state, moved_at=timezone.now(), **outcome)))


def cut_short(job: Job, why: str) -> None:
    """For a run that had no chance to tidy up after itself."""
    try:
        left = work_of(job).if_cut_short if job.state == State.RUNNING else ""
    except LookupError:
        left = ""
    end(job, State.FAILED, message=f"{why} {left}".strip())


def end_abandoned() -> None:
    """Readers call this too, so that a dead runner's job never seems to go on."""
    for job in running().filter(leased_until__lt=timezone.now()):
        cut_short(job, INTERRUPTED)
