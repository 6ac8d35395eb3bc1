"""Makes a backup: one tar file, written as a stream, so that memory does not grow with the office."""

import gzip
import hashlib
import json
import os
import tarfile
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, suppress
from io import BytesIO
from pathlib import Path
from typing import IO, cast

from django.conf import settings
from django.core.files.storage import default_storage
from django.utils import timezone

from accounts.refusals import Refused
from cases.formatting import count
from cases.models import Document, Office
from office.backup import disk, manifest, rows, sealing
from office.backup.choices import Choices
from office.backup.copies import Copies
from office.backup.manifest import Manifest, Table
from office.backup.schema import Schema
from office.one_moment import one_moment

_FAULTS_NAMED = 5
_CHECKED_EVERY = 32  # Nights between two readings of a document's copy beside the nightly backups.


class Backup:
    """With `beside`, documents are kept once among those copies for all backups, and the file only lists them."""

    def __init__(self, chosen: Choices, *, encrypt: bool = True, beside: Copies | None = None) -> None:
        self.key, self._chosen, self._beside = chosen.key if encrypt else "", chosen, beside
        self.documents = self.faults = 0
        self._first_faults: list[str] = []

    def write_to(self, path: Path) -> None:
        if os.path.lexists(path):
            raise Refused(f"{path} already exists. Name a new file, so that nothing is overwritten.")
        if not path.parent.is_dir():
            raise Refused(f"There is no folder {path.parent}. Make it, or connect its disk.")
        try:
            with disk.whole_file(path) as file, closing(self.chunks()) as chunks:
                sealing.write(chunks, file, self.key)
        except OSError as error:
            raise Refused(f"The backup could not be written to {path.parent}: {disk.why(error)}.") from error

    def chunks(self) -> Generator[bytes, None, None]:
        """The tar, not yet encrypted. The data folder needs room for the compressed tables and the largest document."""
        with ExitStack() as stack:
            tables, wanted, self._checksums, self._listed, self._faults, self._copy = (
                stack.enter_context(disk.scratch()) for _ in range(6)
            )
            sizes = self._read_database(tables, wanted)
            yield from self._member(manifest.MANIFEST, BytesIO(self.manifest.model_dump_json(indent=1).encode()))
            keys = "".join(f"{key!s}\n" for key in dict.fromkeys([settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS]))
            yield from self._member(manifest.KEYS, BytesIO(keys.encode()))
            yield from self._member(manifest.CHOICES, BytesIO(self._choices_to_carry().model_dump_json().encode()))
            if settings.TOWN_PARAMETERS:
                yield from self._member(manifest.PARAMETERS, BytesIO(settings.TOWN_PARAMETERS.read_bytes()))
            tables.seek(0)
            for table, size in sizes.items():
                yield from self._member(manifest.table_member(table), tables, size)
            wanted.seek(0)
            for line in wanted:
                yield from self._document(*json.loads(line))
            for name, file in ((manifest.BESIDE, self._listed), (manifest.FAULTS, self._faults)):
                if file.tell():
                    yield from self._member(name, file)
            yield from self._member(manifest.CHECKSUMS, self._checksums)
            yield bytes(2 * tarfile.BLOCKSIZE)

    @property
    def problem(self) -> str:
        """Known once all is written. One lost document must not keep the office from backing up the rest."""
        if not self.faults:
            return ""
        more = f"; and {self.faults - _FAULTS_NAMED:,} more" if self.faults > _FAULTS_NAMED else ""
        return (
            f"The backup holds everything but {count(self.faults, 'document')} that the office's own store has lost "
            f"or damaged: {'; '.join(self._first_faults)}{more}."
        )

    def _choices_to_carry(self) -> Choices:
        """Keys travel only inside an encrypted backup."""
        folder = str(settings.BACKUP_DIR or self._chosen.folder)
        carried = self._chosen if self.key else Choices()
        return carried.model_copy(update={"folder": folder, "offered_key": ""})

    def _read_database(self, tables: IO[bytes], wanted: IO[bytes]) -> dict[str, int]:
        """All at once, so that a slow download holds no transaction open. Stored documents never change."""
        described, sizes = {}, {}
        with one_moment():
            schema, made_at = Schema.of_database(), timezone.now()
            for table, model in schema.tables.items():
                if table in manifest.LEFT_OUT:
                    continue
                start = tables.tell()
                with gzip.GzipFile("", "wb", 3, tables, mtime=0) as packed:
                    number = rows.dump(model, cast(IO[bytes], packed))
                described[table] = Table(columns=list(rows.columns_of(model)), rows=number)
                if number:
                    sizes[table] = tables.tell() - start
                else:
                    tables.seek(start)
            name, demo = schema.tables[Office._meta.db_table]._base_manager.values_list("name", "is_demo").get()
            documents, last = schema.tables[Document._meta.db_table]._base_manager.order_by("path"), None
            for path, *details in documents.values_list("path", "sha256", "size", "name", "case__number").iterator():
                if path != last:  # The same content is stored once, however many cases have it.
                    wanted.write(f"{json.dumps([path, *details])}\n".encode())
                last = path
        self.manifest = Manifest(
            format=manifest.ENCRYPTED if self.key else manifest.PLAIN,
            made_at=made_at,
            office=name,
            demo=demo,
            time_zone=settings.TIME_ZONE,
            migrations=schema.applied,
            tables=described,
        )
        return sizes

    def _document(self, path: str, sha256: str, size: int, name: str, case: str | None) -> Iterator[bytes]:
        member, copies = f"{manifest.DOCUMENTS}{path}", self._beside
        # Each night reads a different share of the copies, so that one that has decayed is made again.
        its_turn = not (int(sha256[:2], 16) - self.manifest.made_at.toordinal()) % _CHECKED_EVERY
        if not (copies and copies.holds(path, sha256, size, reread=its_turn)):
            found = self._fetch(path, name)
            if found != sha256 and not self._fetch_earlier_copy(path, sha256):
                if not found and not Document.objects.filter(path=path).exists():
                    return  # An upload that was never attached, and has been cleared since the tables were read.
                self._note_fault(f"{name}{f' on {case}' if case else ''} is {'damaged' if found else 'missing'}", path)
                if found:  # Most of it may still be readable.
                    yield from self._member(f"{manifest.DAMAGED}{path}", self._copy)
                return
            if copies:
                copies.keep(path, self._copy, size)
            else:
                yield from self._member(member, self._copy)
        if copies:
            self._listed.write(manifest.checksum_line(sha256, member))
        self.documents += 1

    def _fetch_earlier_copy(self, path: str, sha256: str) -> bool:
        """What the store has lost may have been kept under an earlier key. A damaged one is not fetched over ours."""
        copies = self._beside
        return bool(copies and copies.fetch(path, sha256) and copies.fetch(path, sha256, self._copy))

    def _fetch(self, path: str, name: str) -> str | None:
        """Copies a document from the store, and returns the checksum of what came. None if it is not there."""
        self._copy.seek(0)
        self._copy.truncate()
        found = hashlib.sha256()
        try:
            for chunk in _stored(path, name):
                found.update(chunk)
                self._copy.write(chunk)
        except FileNotFoundError:
            return None
        self._copy.seek(0)
        return found.hexdigest()

    def _note_fault(self, fault: str, path: str) -> None:
        self.faults += 1
        self._first_faults = [*self._first_faults, fault][:_FAULTS_NAMED]
        self._faults.write(f"{fault} ({path})\n".encode())

    def _member(self, name: str, file: IO[bytes], size: int | None = None) -> Iterator[bytes]:
        """All of the file, or `size` bytes from where it stands. `tarfile` would keep every header in memory."""
        if size is None:
            size = file.seek(0, os.SEEK_END)
            file.seek(0)
        header = tarfile.TarInfo(name)
        header.size, header.mode, header.mtime = size, 0o600, int(self.manifest.made_at.timestamp())
        yield header.tobuf()
        found = hashlib.sha256()
        for start in range(0, size, disk.CHUNK):
            found.update(chunk := file.read(min(disk.CHUNK, size - start)))
            yield chunk
        yield bytes(-size % tarfile.BLOCKSIZE)
        self._checksums.write(manifest.checksum_line(found.hexdigest(), name))


def _stored(path: str, name: str) -> Iterator[bytes]:
    """A store that is down stops the backup: it is not the same as a document that is lost."""
    try:
        file = default_storage.open(path)
    except FileNotFoundError:
        raise
    except OSError as error:
        raise Refused(f"The backup stopped, since {name} could not be read: {disk.why(error)}.") from error
    with file, suppress(OSError):  # A bad spot on the disk cuts it short, and it then counts as damaged.
        while chunk := file.read(disk.CHUNK):
            yield chunk
