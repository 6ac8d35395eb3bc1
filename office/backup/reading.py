"""Opens a backup. Nothing can be read from it until every checksum has been found right."""

import json
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import zip_longest
from pathlib import Path
from typing import IO, cast

from django.conf import settings
from pydantic import ValidationError

from accounts.refusals import Refused
from office.backup import disk, manifest, rows
from office.backup.manifest import Manifest
from office.backup.schema import NewerRelease, Schema

_LARGEST_NOTE = 4 * 1024 * 1024  # The manifest, the keys and the parameter file are read whole.
_NOTES = (manifest.MANIFEST, manifest.KEYS, manifest.PARAMETERS)


@contextmanager
def opened(path: Path) -> Iterator["Archive"]:
    with ExitStack() as stack:
        try:
            archive = Archive(path, stack.enter_context(path.open("rb")))
        except OSError as error:
            raise Refused(f"{error.filename or path} cannot be read: {disk.why(error)}.") from error
        yield archive


class Archive:
    def __init__(self, path: Path, file: IO[bytes]) -> None:
        self.path, self._file = path, file
        self.documents = self.faults = 0
        self._notes: dict[str, bytes] = {}
        self._tables: set[str] = set()
        if file.read(len(manifest.MANIFEST) + 1) != f"{manifest.MANIFEST}\0".encode():
            raise Refused(f"{path} is not a Stormdesk backup. Name the .tar file as it was written, not an export.")
        try:
            self._check_members()
            self._check_documents_beside()
            self.manifest = Manifest.model_validate_json(self._notes[manifest.MANIFEST])
        except tarfile.TarError:
            raise self._damaged("it is cut short") from None
        except ValidationError:
            raise self._damaged("its description cannot be read") from None
        self.schema = Schema(self.manifest.migrations, of=str(path))
        self._check_tables()
        self.keys = self._notes.get(manifest.KEYS, b"").decode(errors="replace").splitlines()
        if not self.keys:
            raise self._damaged("it has no secret key")
        self.parameters = self._notes.get(manifest.PARAMETERS)

    def tables(self) -> Iterator[tuple[str, IO[bytes]]]:
        """Each that has rows, still compressed."""
        wanted = {manifest.table_member(table): table for table in self.manifest.tables}
        for name, _, file in self._members():
            if name in wanted:
                yield wanted.pop(name), file
            if self._tables.isdisjoint(wanted):
                return

    def stored_files(self) -> Iterator[tuple[str, IO[bytes], bool]]:
        """Each document's path in the store, its content, and whether that was sound when it was backed up."""
        for name, _, file in self._members():
            if name.startswith((manifest.DOCUMENTS, manifest.DAMAGED)):
                yield name.partition("/")[2], file, name.startswith(manifest.DOCUMENTS)
        for _, name in self._listed_beside():
            with (self.path.parent / name).open("rb") as kept:
                yield name.partition("/")[2], kept, True

    def _members(self) -> Iterator[tuple[str, int, IO[bytes]]]:
        self._file.seek(0)
        with tarfile.open(fileobj=self._file, mode="r:") as tar:
            while member := tar.next():
                tar.members.clear()  # type: ignore[attr-defined]  # It would keep every header in memory.
                if not member.isreg():
                    raise self._damaged(f"{member.name} is not a plain file")
                yield self._safe(member.name), member.size, cast(IO[bytes], tar.extractfile(member))

    def _listed_beside(self) -> Iterator[tuple[str, str]]:
        for name, _, file in self._members():
            if name == manifest.BESIDE:
                for sha256, listed in map(manifest.read_checksum_line, file):
                    yield sha256, self._safe(listed)

    def _check_members(self) -> None:
        ended = False
        with tempfile.TemporaryFile(dir=settings.DATA_DIR) as found:
            for name, size, file in self._members():
                if ended:
                    raise self._damaged(f"{name} was added to it")
                if ended := name == manifest.CHECKSUMS:
                    found.seek(0)
                    self._compare(found, file)
                    continue
                found.write(manifest.checksum_line(disk.checksum(file), name))
                file.seek(0)
                self._take_note(name, size, file)
        if not ended:
            raise self._damaged("it is cut short, or part of it cannot be read")

    def _take_note(self, name: str, size: int, file: IO[bytes]) -> None:
        if name in _NOTES:
            if size > _LARGEST_NOTE:
                raise self._damaged(f"{name} is too large")
            self._notes[name] = file.read()
        if name == manifest.MANIFEST:
            self._check_format(self._notes[name])
        elif name.startswith(manifest.TABLES):
            self._tables.add(name)
        elif name.startswith(manifest.DOCUMENTS):
            self.documents += 1
        elif name == manifest.FAULTS:
            self.faults = sum(1 for _ in file)

    def _check_format(self, written: bytes) -> None:
        """First of all, since a later format may be laid out another way."""
        try:
            number = int(json.loads(written)["format"])
        except (ValueError, KeyError, TypeError):
            raise self._damaged("its description cannot be read") from None
        if number > manifest.FORMAT:
            raise NewerRelease(str(self.path), f"its format, number {number}")

    def _compare(self, found: IO[bytes], recorded: IO[bytes]) -> None:
        for ours, theirs in zip_longest(found, recorded):
            if ours != theirs:
                raise self._damaged(f"{manifest.read_checksum_line(ours or theirs)[1]} does not match its checksum")

    def _check_documents_beside(self) -> None:
        for sha256, name in self._listed_beside():
            kept = self.path.parent / name
            if not kept.exists():
                raise Refused(f"{kept} is missing. A nightly backup needs the documents folder that was beside it.")
            with kept.open("rb") as file:
                if disk.checksum(file) != sha256:
                    raise self._damaged(f"{kept} does not match its checksum")
            self.documents += 1

    def _check_tables(self) -> None:
        if absent := self.schema.tables.keys() - {*self.manifest.tables, *manifest.LEFT_OUT}:
            raise self._damaged(f"it lacks the table {min(absent)}")
        for name, table in self.manifest.tables.items():
            model = self.schema.tables.get(name)
            if not model or sorted(table.columns) != sorted(rows.columns_of(model)):
                raise Refused(f"{self.path} comes from an altered Stormdesk: its table {name} is not as ours was.")
            if table.rows and manifest.table_member(name) not in self._tables:
                raise self._damaged(f"it lacks the table {name}")

    def _safe(self, name: str) -> str:
        if not name.isprintable() or "\\" in name or {"", ".", ".."}.intersection(name.split("/")):
            raise self._damaged(f"it holds a file named {name!r}")
        return name

    def _damaged(self, how: str) -> Refused:
        return Refused(f"{self.path} is damaged: {how}. Try another copy, or an earlier backup.")
