"""Does the waiting jobs in this very process, which in an office is the child that `supervising` starts."""

import errno
import logging
import secrets
import tempfile
from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils import timezone

from accounts.refusals import Refused
from cases.models import Office
from cases.pdf.render import PdfUnavailable
from office.jobs import queue, results
from office.jobs.tables import Job
from office.jobs.work import DISK_FULL, Progress, work_of

log = logging.getLogger(__name__)

OUR_FAULT = "Something went wrong on our side."


def too_large() -> str:
    return (
        f"It needed more than the {settings.JOB_MEMORY_MB:,} MB of memory that one job may use. "
        "If that happens again, ask whoever looks after the office's computer to raise the limit."
    )


def run_waiting(lane: str) -> None:
    while job := queue.claim(lane, secrets.token_hex(16)):
        run(job, Progress())


def run(job: Job, progress: Progress) -> None:
    try:
        outcome = _make(job, progress)
    except Exception as error:
        queue.end(job, Job.State.FAILED, message=_explain(job, error))
    else:
        if not queue.end(job, Job.State.DONE, **outcome):
            results.delete(outcome["path"])


def _make(job: Job, progress: Progress) -> dict[str, Any]:
    Office.load()  # The town's parameters may have changed.
    work = work_of(job)
    made_from = work.content_digest()  # First: if the content changes meanwhile, the result must not pass for current.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        draft = Path(folder, "result")
        with draft.open("w+b") as target:
            message = work.run(target, progress) or ""
        size = draft.stat().st_size
        path = results.keep(job, draft) if size else ""
    kept_until = timezone.now() + work.kept_for
    return {"message": message, "made_from": made_from, "path": path, "size": size, "kept_until": kept_until}


def _explain(job: Job, error: Exception) -> str:
    if isinstance(error, Refused | PdfUnavailable):
        return str(error)
    log.error("The job %s %s failed", job.kind, job.pk, exc_info=error)
    if isinstance(error, MemoryError):
        return too_large()
    return DISK_FULL if isinstance(error, OSError) and error.errno == errno.ENOSPC else OUR_FAULT
