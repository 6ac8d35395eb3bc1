"""Inside the child process: one thread works through a lane, and another reports its progress."""

import _thread
import gc
import os
import signal
import threading
import time
from contextlib import suppress

import psutil
from django.conf import settings
from django.db import DatabaseError, connection
from django.utils import timezone

from office.jobs import queue, running
from office.jobs.tables import Job
from office.jobs.work import Progress

_REPORT_EVERY_SECONDS = 1
_SECONDS_TO_TIDY_UP = 60


class Child:
    def __init__(self, lane: str, runner: str, supervisor: int) -> None:
        self._lane, self._runner, self._supervisor = lane, runner, psutil.Process(supervisor)
        self._current: tuple[Job, Progress] | None = None

    def work(self) -> None:
        for each in (signal.SIGINT, signal.SIGTERM):
            signal.signal(each, signal.default_int_handler)
        threading.Thread(target=self._report, daemon=True).start()
        with suppress(KeyboardInterrupt):
            while job := queue.claim(self._lane, self._runner):
                self._run(job)
                if not queue.waiting(self._lane).exists():
                    break
                gc.collect()
                if psutil.Process().memory_info().rss > settings.JOB_MEMORY_MB * 1024 * 1024 / 3:
                    break  # The next job gets a new process, and so its full share.

    def _run(self, job: Job) -> None:
        self._current = (job, progress := Progress())
        try:
            running.run(job, progress)
        except KeyboardInterrupt:
            queue.cut_short(job, queue.INTERRUPTED)
            raise
        finally:
            self._current = None

    def _report(self) -> None:
        reported = None
        while self._is_supervised():
            if (current := self._current) and (news := (current[0], current[1].latest)) != reported:
                job, (stage, done, total) = news
                try:
                    queue.as_read(job).update(stage=stage, done=done, total=total, moved_at=timezone.now())
                    reported = news
                except DatabaseError:
                    connection.close()
            time.sleep(_REPORT_EVERY_SECONDS)
        # Nobody is left to hold it to its limits.
        _thread.interrupt_main()
        time.sleep(_SECONDS_TO_TIDY_UP)
        os._exit(1)

    def _is_supervised(self) -> bool:
        with suppress(psutil.NoSuchProcess):
            return bool(self._supervisor.is_running() and self._supervisor.status() != psutil.STATUS_ZOMBIE)
        return False
