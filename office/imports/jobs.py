"""An import, its finishing after a crash, and its undoing, as jobs."""

import logging
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import IO

from django.urls import reverse

from accounts.models import User
from accounts.refusals import Refused
from cases import clock, files
from cases.models import Document
from office.imports import running, undoing
from office.jobs import queue
from office.jobs.running import OUR_FAULT
from office.jobs.tables import Lane
from office.jobs.work import Progress, Work
from office.models import ImportRun
from permits.services.permit.old_records import RECORD_KEEPER

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _RecordKeeping(Work):
    lane = Lane.LONG

    actor_id: int

    def back(self) -> tuple[str, str]:
        return "Back to the imports", reverse("import")

    def allows(self, user: User) -> bool:
        return user.pk == self.actor_id and user.holds(*RECORD_KEEPER.staff)

    @cached_property
    def actor(self) -> User:
        return User.objects.get(pk=self.actor_id)


@dataclass(frozen=True)
class Import(_RecordKeeping):
    if_cut_short = running.WILL_BE_FINISHED

    records: str
    document_id: int
    sheet: str
    chosen: dict[str, str]

    @cached_property
    def document(self) -> Document:
        return Document.objects.get(pk=self.document_id)

    def title(self) -> str:
        return f"Import {self.document.name}"

    def allows(self, user: User) -> bool:
        return super().allows(user) and self.document.uploaded_by_id == user.pk

    def run(self, target: IO[bytes], progress: Progress) -> str:
        try:
            progress("Reading the file")
            content, now = files.read(self.document), clock.now()
            reading = running.preview(
                self.records, content, sheet=self.sheet, chosen=self.chosen, today=clock.day_of(now)
            )
            total = len(reading.new)
            with closing(running.bring_in(reading, self.document, actor=self.actor, now=now)) as rows:
                for done in rows:
                    progress("Importing the rows", done, total)
        except running.PartlyImported:
            raise
        except Refused as refusal:
            raise Refused(f"{refusal.message} Nothing was imported.") from None
        except Exception:
            log.exception("An import failed")
            raise Refused(f"{OUR_FAULT} Nothing was imported.") from None
        return running.outcome(reading)


@dataclass(frozen=True)
class FinishImport(_RecordKeeping):
    if_cut_short = running.WILL_BE_FINISHED

    run_id: int
    name: str

    def title(self) -> str:
        return f"Finish the import of {self.name}"

    def allows(self, user: User) -> bool:
        return user.pk == self.actor_id  # Even if they have left the office since.

    def run(self, target: IO[bytes], progress: Progress) -> str:
        if run := running.cut_short().filter(pk=self.run_id).first():  # It may only have been slow.
            progress("Reading the file")
            total = run.planned - run.rows.count()
            for done in running.finish(run):
                progress("Importing the rest of the rows", done, max(total, done))
        return "The import has ended. The Import page shows what it brought in."


def finish_those_cut_short() -> None:
    """The sweep's share."""
    for run in running.cut_short().select_related("actor", "document"):
        with suppress(Refused):  # That person has too many jobs waiting, for now.
            queue.ask(FinishImport(run.actor_id, run.pk, run.document.name), actor=run.actor)


@dataclass(frozen=True)
class UndoImport(_RecordKeeping):
    if_cut_short = "Some of its records may be out. Trying again takes out the rest."

    run_id: int
    reason: str

    @cached_property
    def undone(self) -> ImportRun:
        return ImportRun.objects.select_related("document").get(pk=self.run_id)

    def title(self) -> str:
        return f"Undo the import of {self.undone.document.name}"

    def run(self, target: IO[bytes], progress: Progress) -> str:
        undoing.undo(self.undone, reason=self.reason, actor=self.actor, now=clock.now(), progress=progress)
        return "The import is undone."
