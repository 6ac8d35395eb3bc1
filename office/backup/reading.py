"""Opens a backup. Nothing can be read from it until every checksum has been found right."""

import json
import re
import tarfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import zip_longest
from typing import IO, cast

from pydantic import ValidationError

from accounts.refusals import Refused
from office.backup import age, disk, manifest, rows
from office.backup.choices import Choices, unique
from office.backup.copies import Copies, name_for
from office.backup.manifest import Manifest
from office.backup.places import Place
from office.backup.schema import NewerRelease, Schema

_LARGEST_NOTE = 4 * 1024 * 1024  # The manifest, the keys and the parameter file are read whole.
_NOTES = (manifest.MANIFEST, manifest.KEYS, manifest.CHOICES, manifest.PARAMETERS)


@contextmanager
def opened(place: Place, name: str, keys: Sequence[str]) -> Iterator["Archive"]:
    path = place.address_of(name)
    with ExitStack() as stack:
        try:
            file, key = stack.enter_context(place.open(name)), ""
            if file.read(len(age.MAGIC)) == age.MAGIC:
                encrypted, file = file, stack.enter_context(disk.scratch())  # It is read more than once.
                key = _decrypt(path, encrypted, file, keys)
            file.seek(0)
            archive = Archive(path, file, place, key, keys)
        except OSError as error:
            raise Refused(f"{error.filename or path} cannot be read: {disk.why(error)}.") from error
        yield archive


def _decrypt(path: str, encrypted: IO[bytes], into: IO[bytes], keys: Sequence[str]) -> str:
    """Returns the key that opened it."""
    for key in keys:
        encrypted.seek(0)
        try:
            age.decrypt(encrypted, into.write, key)
        except age.OtherKey:
            continue
        except age.Unreadable:
            raise _damaged(path, "it is cut short, or part of it has changed") from None
        return key
    named = re.search(rf"-\d{{4,6}}-({age.LABEL})[^/\\]*$", path)
    if named and named[1] in map(age.label, keys):
        raise _damaged(path, "its own key does not open it")
    raise Refused(
        f"{path} is encrypted, and no key here opens it. Type the key from "
        f"{f'recovery sheet {named[1]}' if named else 'its recovery sheet'} into a text file, and add --key FILE."
    )


def _damaged(path: str, how: str) -> Refused:
    return Refused(f"{path} is damaged: {how}. Try another copy, or an earlier backup.")


class Archive:
    def __init__(self, path: str, file: IO[bytes], place: Place, key: str, other_keys: Sequence[str]) -> None:
        self.path, self._file, self.opened_with = path, file, key
        self.documents = self.faults = 0
        self._notes: dict[str, bytes] = {}
        self._tables: set[str] = set()
        if file.read(len(manifest.MANIFEST) + 1) != f"{manifest.MANIFEST}\0".encode():
            raise Refused(f"{path} is not a Stormdesk backup. Name the file as it was written, not an export.")
        try:
            self._check_members()
            self.choices = Choices.model_validate_json(self._notes.get(manifest.CHOICES, b"{}"))
            self._copies = Copies(place, key, unique(*other_keys, *self.choices.keys))
            self._check_documents_beside()
            self.manifest = Manifest.model_validate_json(self._notes[manifest.MANIFEST])
        except tarfile.TarError:
            raise self._damaged("it is cut short") from None
        except ValidationError:
            raise self._damaged("its description cannot be read") from None
        self.schema = Schema(self.manifest.migrations, of=path)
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
        for sha256, path in self._listed_beside():
            with disk.scratch() as kept:
                self._fetch(path, sha256, kept)
                yield path, kept, True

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
                    yield sha256, self._safe(listed).partition("/")[2]

    def _check_members(self) -> None:
        ended = False
        with disk.scratch() as found:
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
        if number > manifest.ENCRYPTED:
            raise NewerRelease(self.path, f"its format, number {number}")

    def _compare(self, found: IO[bytes], recorded: IO[bytes]) -> None:
        for ours, theirs in zip_longest(found, recorded):
            if ours != theirs:
                raise self._damaged(f"{manifest.read_checksum_line(ours or theirs)[1]} does not match its checksum")

    def _check_documents_beside(self) -> None:
        for sha256, path in self._listed_beside():
            self._fetch(path, sha256)
            self.documents += 1

    def _fetch(self, path: str, sha256: str, into: IO[bytes] | None = None) -> None:
        copies = self._copies
        if copies.fetch(path, sha256, into):
            return
        if found := copies.find(path):
            raise self._damaged(f"{copies.place.address_of(found)} does not match its checksum")
        raise Refused(
            f"{copies.place.address_of(name_for(path, copies.key))} is missing. A nightly backup needs the documents "
            "folder that was beside it, and every key on the newest recovery sheet."
        )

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
        if not name.isprintable() or {"\\", ":"}.intersection(name) or {"", ".", ".."}.intersection(name.split("/")):
            raise self._damaged(f"it holds a file named {name!r}")
        return name

    def _damaged(self, how: str) -> Refused:
        return _damaged(self.path, how)
