"""The files that jobs make. They lie in the document store, which every process shares, but are not documents."""

import logging
import secrets
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.utils import timezone

from cases.files import StoreUnavailable
from office.jobs.tables import UNDER_WAY, Job

log = logging.getLogger(__name__)

FOLDER = "jobs"
MOST_KEPT_BYTES = 2 * 1024**3
_TIME_TO_FETCH = timedelta(hours=1)


class _Draft(File):
    def temporary_file_path(self) -> str:
        """Has a store on disk move the file instead of copying it."""
        return str(self.name)


def scratch_folder() -> Path:
    """Not the system's own, which may be held in memory."""
    folder: Path = settings.DATA_DIR / "incoming"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def keep(job: Job, draft: Path) -> str:
    with draft.open("rb") as file:
        return default_storage.save(f"{FOLDER}/{job.pk}.{secrets.token_hex(8)}", _Draft(file, str(draft)))


def open_result(job: Job, *, kept_for: timedelta) -> IO[bytes] | None:
    """None if the file has gone. The job then counts as failed, so asking again makes it anew."""
    row = Job.objects.filter(pk=job.pk, path=job.path)
    try:
        file = default_storage.open(job.path)
    except FileNotFoundError:
        row.update(state=Job.State.FAILED, message="The file is no longer kept.", path="", size=0)
        return None
    except OSError as error:
        log.error("The document store failed: %s", error)
        raise StoreUnavailable("The office's storage did not give the file. Try again later.") from error
    if job.kept_until < (until := timezone.now() + kept_for) - _TIME_TO_FETCH:
        row.update(kept_until=until)
    return file


def delete(path: str) -> None:
    if path:
        with suppress(OSError):  # Windows refuses during a download. `clear_strays` comes back for it.
            default_storage.delete(path)


def clear_old() -> None:
    """What has had its time, and then the least wanted until the rest is small enough."""
    now, room = timezone.now(), MOST_KEPT_BYTES
    for job in Job.objects.exclude(state__in=UNDER_WAY).order_by("-kept_until"):
        is_new = job.moved_at is not None and job.moved_at > now - _TIME_TO_FETCH
        if job.kept_until > now and (is_new or job.size <= max(room, 0)):
            room -= job.size
        elif Job.objects.filter(pk=job.pk, asked_at=job.asked_at).delete()[0]:
            delete(job.path)


def clear_strays() -> None:
    """What a crash or a restore left without a row."""
    try:
        names = default_storage.listdir(FOLDER)[1]
    except FileNotFoundError:
        return
    jobs = list(Job.objects.all())  # After the listing, so that no new file is taken for a stray.
    kept, being_made = {job.path for job in jobs}, {str(job.pk) for job in jobs if job.is_under_way}
    for name in names:
        if f"{FOLDER}/{name}" not in kept and name.partition(".")[0] not in being_made:
            delete(f"{FOLDER}/{name}")
