"""The files of an export, and the two ways to write them: into a folder, or as one ZIP file."""

import hashlib
import os
import re
import textwrap
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import Any

from django.db.models import Model

from accounts.models import User
from accounts.refusals import Refused
from cases import files
from cases.letters.printing import pdf_of
from cases.models import Case, Document, Event, Letter, Office
from cases.pdf.render import PdfUnavailable
from cases.words import long_date
from office.exporting import catalog, snapshot, tables
from office.spreadsheets import Table, as_csv, as_workbook

_NOT_ON_WINDOWS = re.compile(r'[<>:"/\\|?*\x00-\x1f]')
_LONGEST_STEM_BYTES = 100
_CHUNK = 1024 * 1024
_UNFINISHED = "UNFINISHED.txt"


class Export:
    def __init__(self, today: date) -> None:
        self.today = today
        self.missing: list[str] = []  # Known once every file has been read.
        _print_waiting_letters()
        self.rows = snapshot.take()
        letters = {pk: row for pk, row in self.rows[Letter].items() if row["kind"] not in snapshot.SECRET_LETTERS}
        self.letters = {
            pk: self._path(row, "letters", f"{row['dated']} {row['title']}.{'pdf' if row['pdf_id'] else 'html'}")
            for pk, row in letters.items()
        }
        self.documents = {pk: self._path(row, "documents", row["name"]) for pk, row in self.rows[Document].items()}
        self.documents |= {row["pdf_id"]: self.letters[pk] for pk, row in letters.items() if row["pdf_id"]}

    def files(self) -> Iterator[tuple[str, Iterable[bytes]]]:
        """Each file's path and content, read only as it is asked for."""
        paths: dict[type[Model], dict[int, str]] = {Document: self.documents, Letter: self.letters}
        every = [tables.table_of(model, self.rows, paths.get(model)) for model in self.rows]
        index = tables.index_of(self.rows)
        yield "README.txt", [self._guide().encode()]
        yield "index.csv", [as_csv(index)]
        yield "columns.csv", [as_csv(tables.dictionary(list(paths)))]
        for table in every:
            yield f"tables/{table.name}.csv", [as_csv(table)]
        yield "records.xlsx", [as_workbook([index, *(table for table in every if table.rows)])]
        for number, timeline in self._timelines():
            yield f"cases/{number}/timeline.csv", [as_csv(timeline)]
        for pk, path in self.documents.items():
            yield path, self._content(Document.objects.get(pk=pk), path)
        for pk, path in self.letters.items():
            if not self.rows[Letter][pk]["pdf_id"]:
                yield path, [Letter.objects.get(pk=pk).html.encode()]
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
        """Made as it is sent, so it needs no room on the office's disk."""
        pipe = _Pipe()
        with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for path, chunks in self.files():
                with archive.open(path, "w") as member:
                    for chunk in chunks:
                        member.write(chunk)
                        yield pipe.drain()
        yield pipe.drain()

    def _path(self, row: snapshot.Row, folder: str, name: str) -> str:
        place = f"cases/{self.rows[Case][row['case_id']]['number']}/{folder}" if row["case_id"] else "office"
        safe = PurePosixPath(f"{row['id']} {_NOT_ON_WINDOWS.sub('-', name)}")
        stem = safe.stem.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore")
        return f"{place}/{stem}{safe.suffix[:12]}".rstrip(". ")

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

    def _timelines(self) -> Iterator[tuple[str, Table]]:
        by_case = defaultdict(list)
        for row in sorted(self.rows[Event].values(), key=lambda row: (row["happened_on"], row["id"])):
            actor = self.rows[User][row["actor_id"]]["name"] if row["actor_id"] else ""
            by_case[row["case_id"]].append([row["happened_on"], row["summary"], row["detail"], actor, row["audience"]])
        for pk, case in self.rows[Case].items():
            yield case["number"], Table("timeline", ["date", "what", "detail", "by", "seen_by"], by_case[pk])

    def _guide(self) -> str:
        listed = [f"{model._meta.db_table} ({len(rows):,}). {_about(model)}" for model, rows in self.rows.items()]
        left_out = [f"{label}: {why}" for label, why in catalog.LEFT_OUT.items()]
        for model in self.rows:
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
