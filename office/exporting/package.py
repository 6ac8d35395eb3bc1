"""The files of an export, and the two ways to write them: into a folder, or as one ZIP file."""

import hashlib
import os
import tempfile
import textwrap
import zipfile
from collections.abc import Iterable, Iterator
from datetime import date
from io import BytesIO
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.db.models import Model

from accounts.refusals import Refused
from cases import files
from cases.letters.printing import pdf_of
from cases.models import Document, Letter, Office
from cases.pdf.render import PdfUnavailable
from cases.words import long_date
from office.consistent import one_moment
from office.exporting import catalog, snapshot, tables
from office.exporting.spool import batches
from office.spreadsheets import csv_chunks, write_workbook

_ROWS_IN_EXCEL = 1_048_576  # With the headings.
_CHUNK = 1024 * 1024
_UNFINISHED = "UNFINISHED.txt"


class Export:
    def __init__(self, today: date) -> None:
        self.today = today
        self.missing: list[str] = []  # Known once every file has been read.
        _print_waiting_letters()
        self._scratch = scratch = _scratch_file()
        with one_moment():
            rows = snapshot.Snapshot()
            self.tables = {model: tables.table_of(model, rows, scratch) for model in catalog.exported_models()}
            self._index, self._timelines = tables.index_of(rows, scratch), tables.timelines_of(rows, scratch)

    def files(self) -> Iterator[tuple[str, Iterable[bytes]]]:
        """Each file's path and content, read only as it is asked for. It can be gone through once."""
        with self._scratch:
            yield "README.txt", [self._guide().encode()]
            yield "index.csv", csv_chunks(self._index)
            yield "columns.csv", csv_chunks(tables.dictionary())
            for table in self.tables.values():
                yield f"tables/{table.name}.csv", csv_chunks(table)
            yield "records.xlsx", self._workbook()
            for number, timeline in self._timelines:
                yield f"cases/{number}/timeline.csv", csv_chunks(timeline)
            for batch in batches(self._records(Document)):
                documents = Document.objects.in_bulk([row["id"] for row in batch])
                for row in batch:
                    yield row["file"], self._content(documents[row["id"]], row["file"])
            for row in self._records(Letter):
                if row["file"] and not row["pdf_id"]:
                    yield row["file"], [Letter.objects.get(pk=row["id"]).html.encode()]
        if self.missing:
            lines = ["These files are missing or damaged in the office's own store:", *self.missing, ""]
            yield "MISSING.txt", ["\n".join(lines).encode()]

    def write_to(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / _UNFINISHED).write_text("The export stopped before it was complete. Run it again.\n")
        for path, chunks in self.files():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            with (folder / path).open("wb") as file:
                file.writelines(chunks)
        (folder / _UNFINISHED).unlink()

    def as_zip(self) -> Iterator[bytes]:
        """Made as it is sent, so its documents need no room on the office's disk."""
        pipe = _Pipe()
        with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for path, chunks in self.files():
                with archive.open(path, "w") as member:
                    for chunk in chunks:
                        member.write(chunk)
                        yield pipe.drain()
        yield pipe.drain()

    def _records(self, model: type[Model]) -> Iterator[snapshot.Row]:
        table = self.tables[model]
        return (dict(zip(table.headings, row, strict=True)) for row in table.rows)

    def _workbook(self) -> Iterator[bytes]:
        fitting = [table for table in self.tables.values() if 0 < len(table.rows) < _ROWS_IN_EXCEL]
        with _scratch_file() as book:
            write_workbook([self._index, *fitting], book)
            book.seek(0)
            while chunk := book.read(_CHUNK):
                yield chunk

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


class _Pipe(BytesIO):
    """Refusing to seek makes `zipfile` write straight through."""

    def seek(self, *arguments: Any) -> int:
        raise OSError

    def tell(self) -> int:
        raise OSError

    def drain(self) -> bytes:
        written = self.getvalue()
        super().seek(0)
        self.truncate(0)
        return written


def _scratch_file() -> IO[bytes]:
    return tempfile.TemporaryFile(dir=settings.DATA_DIR)  # The system's own folder may be held in memory.


def _print_waiting_letters() -> None:
    """Without Pango, a letter that has no PDF yet goes out as the HTML that it was issued as."""
    waiting = Letter.objects.filter(pdf=None).exclude(kind__in=snapshot.SECRET_LETTERS)
    for pk in list(waiting.values_list("pk", flat=True)):
        try:
            pdf_of(Letter.objects.get(pk=pk))
        except (PdfUnavailable, Refused):
            return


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
