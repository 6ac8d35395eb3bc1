"""Runs a lane's jobs in a child process, and holds that to its limits. `serve` and Celery both call this."""

import logging
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import psutil
from django.conf import settings
from django.db import DatabaseError, connection
from django.utils import timezone

from cases import disk_space
from office.jobs import queue, results, running
from office.jobs.work import DISK_FULL, SMALL_RESULT

log = logging.getLogger(__name__)

STUCK_AFTER = timedelta(minutes=30)
STUCK = "It made no progress for half an hour."
_MB = 1024 * 1024
_WEIGH_EVERY_SECONDS, _RENEW_EVERY_SECONDS = 0.1, 10
_SCRATCH = "job-"
_CODE = Path(__file__).resolve().parents[2]


def drain(lane: str) -> None:
    queue.end_abandoned()
    while queue.waiting(lane).exists() and not queue.running().filter(lane=lane).exists():
        _supervise(lane)
        results.clear_old()


def tidy() -> None:
    queue.end_abandoned()
    results.clear_old()
    results.clear_strays()
    at_work = {f"{_SCRATCH}{runner}" for runner in queue.running().values_list("runner", flat=True)}
    for folder in results.scratch_folder().glob(f"{_SCRATCH}*"):
        with suppress(FileNotFoundError):
            is_old = time.time() - folder.stat().st_mtime > STUCK_AFTER.total_seconds()
            if is_old and folder.name.partition(".")[0] not in at_work:
                shutil.rmtree(folder, ignore_errors=True)


def _supervise(lane: str) -> None:
    runner, first = secrets.token_hex(16), queue.waiting(lane).first()
    try:
        with tempfile.TemporaryDirectory(
            prefix=f"{_SCRATCH}{runner}.", dir=results.scratch_folder(), ignore_cleanup_errors=True
        ) as scratch:
            child = _start(lane, runner, scratch)
            try:
                why = _watch(child, runner, Path(scratch))
            finally:
                _kill(child)
    except OSError:
        log.exception("A job's process could not be run")
        why = DISK_FULL if disk_space.tightest().is_full else running.OUR_FAULT
    if job := queue.running().filter(runner=runner).first():
        log.warning("The job %s %s was stopped. %s", job.kind, job.pk, why)
        queue.cut_short(job, why or queue.INTERRUPTED)
    elif why and first:  # If it never got as far as this one, starting it again and again would not help.
        queue.cut_short(first, why)


def _start(lane: str, runner: str, scratch: str) -> psutil.Popen:
    environment = {
        **os.environ,
        "STORMDESK_DATA": str(settings.DATA_DIR),
        "PYTHONPATH": os.pathsep.join(filter(None, [str(_CODE), os.environ.get("PYTHONPATH")])),
        "TMPDIR": scratch,
    }
    command = [sys.executable, "-P", "-m", "office.jobs", lane, runner, str(os.getpid())]
    return psutil.Popen(command, env=environment, stdin=subprocess.DEVNULL)


def _watch(child: psutil.Popen, runner: str, scratch: Path) -> str:
    """Until it ends or must be ended. Returns why, unless it ended well."""
    family, started, look_at, renew_at = [child], time.monotonic(), 0.0, float(_RENEW_EVERY_SECONDS)
    while child.poll() is None:
        age = time.monotonic() - started
        if age >= look_at:  # Slower than weighing. On Windows, Python itself may be the child's child.
            family, look_at = _family(child), age + 1
            if not disk_space.has_room_for(0) and _size_of(scratch) > SMALL_RESULT:
                return DISK_FULL
        if sum(map(_memory, family)) > settings.JOB_MEMORY_MB * _MB:
            return running.too_large()
        if age >= renew_at:
            renew_at = age + _RENEW_EVERY_SECONDS
            try:
                if queue.running().filter(runner=runner, moved_at__lt=timezone.now() - STUCK_AFTER).exists():
                    return STUCK
                queue.renew(runner)  # Last, since a stuck job may be holding SQLite's write lock.
            except DatabaseError:
                connection.close()  # The lease outlasts several tries.
        time.sleep(_WEIGH_EVERY_SECONDS)
    return queue.INTERRUPTED if child.returncode else ""


def _size_of(folder: Path) -> int:
    with suppress(OSError):
        return sum(each.stat().st_size for each in folder.rglob("*"))
    return 0


def _family(child: psutil.Popen) -> list[psutil.Process]:
    with suppress(psutil.Error):
        return [child, *child.children(recursive=True)]
    return [child]


def _memory(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return int(process.memory_info().rss)
    return 0


def _kill(child: psutil.Popen) -> None:
    if child.poll() is None:
        for process in _family(child):
            with suppress(psutil.Error):
                process.kill()
        child.wait()
