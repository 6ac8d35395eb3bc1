"""The files of an export, and the two ways to write them: into a folder, or as one ZIP file."""

import hashlib
import os
import tempfile
import textwrap
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import IO

from django.conf import settings
from django.db.models import Model

from accounts.refusals import Refused
from cases import files
from cases.formatting import long_date
from cases.letters.printing import pdf_of
from cases.models import Document, Letter, Office
from cases.pdf.render import PdfUnavailable
from office.exports import catalog, snapshot, tables
from office.exports.spool import Item, batches
from office.exports.spreadsheets import Countable, Value, csv_chunks
from office.exports.workbooks import MOST_ROWS, workbook_chunks
from office.one_moment import one_moment

_CHUNK = 1024 * 1024
_UNFINISHED = "UNFINISHED.txt"


class Export:
    """`report` is told of each stage, in words for the person who waits, and how much of how much is done."""

    def __init__(self, today: date, report: Callable[[str, int, int], None] = lambda *stage: None) -> None:
        self.today, self._report = today, report
        self.missing: list[str] = []  # Known once every file has been read.
        self._print_waiting_letters()
        # Not in the system's own folder, which may be held in memory.
        self._scratch = scratch = tempfile.TemporaryFile(dir=settings.DATA_DIR)  # noqa: SIM115 - `files` closes it
        with one_moment():
            rows, models = snapshot.Snapshot(), self._counting("Reading tables", catalog.exported_models(), every=20)
            self.tables = {model: tables.table_of(model, rows, scratch) for model in models}
            self._index, self._timelines = tables.index_of(rows, scratch), tables.timelines_of(rows, scratch)

    def files(self) -> Iterator[tuple[str, Iterable[bytes]]]:
        """Each file's path and content, read only as it is asked for. It can be gone through once."""
        with self._scratch:
            yield "README.txt", [self._guide().encode()]
            yield "index.csv", csv_chunks(self._index)
            yield "columns.csv", csv_chunks(tables.dictionary())
            for table in self._counting("Writing tables", self.tables.values(), every=20):
                yield f"tables/{table.name}.csv", csv_chunks(table)
            self._report("Writing the workbook", 0, 0)
            yield "records.xlsx", self._workbook()
            for number, timeline in self._counting("Writing timelines", self._timelines, every=500):
                yield f"cases/{number}/timeline.csv", csv_chunks(timeline)
            stored = self._counting("Copying documents and letters", self.tables[Document].rows, every=500)
            for batch in batches(self._named(Document, stored)):
                documents = Document.objects.in_bulk([row["id"] for row in batch])
                for row in batch:
                    yield row["file"], self._content(documents[row["id"]], row["file"])
            letters = self._named(Letter, self.tables[Letter].rows)
            for batch in batches(row for row in letters if row["file"] and not row["pdf_id"]):
                html = dict(Letter.objects.filter(pk__in=[row["id"] for row in batch]).values_list("pk", "html"))
                for row in batch:
                    yield row["file"], [html[row["id"]].encode()]
        if self.missing:
            lines = ["These files are missing or damaged in the office's own store:", *self.missing, ""]
            yield "MISSING.txt", ["\n".join(lines).encode()]

    def write_to(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / _UNFINISHED).write_text("The export stopped before it was complete. Run it again.\n", "utf-8")
        for path, chunks in self.files():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            with (folder / path).open("wb") as file:
                file.writelines(chunks)
        (folder / _UNFINISHED).unlink()

    def write_zip(self, target: IO[bytes]) -> None:
        with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for path, chunks in self.files():
                with archive.open(path, "w") as member:
                    member.writelines(chunks)

    def _counting(self, stage: str, items: Countable[Item], *, every: int) -> Iterator[Item]:
        for done, item in enumerate(items):
            if done % every == 0:
                self._report(stage, done, len(items))
            yield item

    def _print_waiting_letters(self) -> None:
        """Without Pango, a letter that has no PDF yet goes out as the HTML that it was issued as."""
        waiting = Letter.objects.filter(pdf=None).exclude(kind__in=snapshot.SECRET_LETTERS)
        for pk in self._counting("Making letters into PDFs", list(waiting.values_list("pk", flat=True)), every=25):
            try:
                pdf_of(Letter.objects.get(pk=pk))
            except (PdfUnavailable, Refused):
                return

    def _named(self, model: type[Model], rows: Iterable[Sequence[Value]]) -> Iterator[snapshot.Row]:
        return (dict(zip(self.tables[model].headings, row, strict=True)) for row in rows)

    def _workbook(self) -> Iterator[bytes]:
        fitting = [table for table in self.tables.values() if 0 < len(table.rows) < MOST_ROWS]
        return workbook_chunks([self._index, *fitting])

    def _content(self, document: Document, path: str) -> Iterator[bytes]:
        """One lost file must not keep the office from all the others."""
        checksum = hashlib.sha256()
        try:
            with files.open_document(document) as file:
                while chunk := file.read(_CHUNK):
                    checksum.update(chunk)
                    yield chunk
        except OSError:
            pass
        if checksum.hexdigest() != document.sha256:
            self.missing.append(path)

    def _guide(self) -> str:
        listed = [f"{table.name} ({len(table.rows):,}). {_about(model)}" for model, table in self.tables.items()]
        left_out = [f"{label}: {why}" for label, why in catalog.LEFT_OUT.items()]
        for model in self.tables:
            columns = {field.name: catalog.why_left_out(field) for field in model._meta.concrete_fields}
            left_out += [f"{model._meta.db_table}.{name}: {why}" for name, why in columns.items() if why]
        guide = Path(__file__).with_name("README.txt").read_text("utf-8")
        office = Office.load().display_name
        return guide.format(office=office, date=long_date(self.today), tables=_list(listed), left_out=_list(left_out))


def require_empty(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or os.listdir(folder)):
        raise Refused(f"{folder} is not an empty folder. Name a new or empty one, so that nothing is overwritten.")


def _about(model: type[Model]) -> str:
    if model._meta.auto_created:
        first, second = (each.attname for each in catalog.fields_of(model) if each.is_relation)
        return f"Links each {first} to a {second}."
    written = model.__doc__ or ""
    if written.startswith(f"{model.__name__}("):  # Django's stand-in for a docstring.
        return f"One row for each {model._meta.verbose_name}."
    return " ".join(written.split("\n\n")[0].split())


def _list(lines: list[str]) -> str:
    return "\n".join(textwrap.fill(line, 116, initial_indent="  ", subsequent_indent="      ") for line in lines)
