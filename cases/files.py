"""The document store. A file is kept under its checksum, so nothing is ever overwritten."""

import hashlib
import logging
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import PurePosixPath
from typing import IO, BinaryIO, cast

from django.conf import settings
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection, transaction

from accounts import rate_limits
from accounts.models import User
from accounts.refusals import Refused, TryLater
from cases import quotas
from cases.models import Audience, Case, Document, Letter
from cases.pdf.examine import examine
from cases.pictures import is_cut_off

log = logging.getLogger(__name__)

PDF = "application/pdf"
_PICTURES = {b"\x89PNG\r\n\x1a\n": "image/png", b"\xff\xd8\xff": "image/jpeg"}
_LONGEST_NAME = 255


class StoreUnavailable(TryLater, OSError):
    """The fault is the store's, not the file's, so a later try may work."""


class DocumentMissing(StoreUnavailable, FileNotFoundError):
    pass


def store(content: "File[bytes]", *, name: str, by: User | None, now: datetime, own_pages: int = 0) -> Document:
    """`own_pages` is the length of a PDF that the portal itself laid out, which needs no examining."""
    name = _clean_name(name)
    if content.size > settings.UPLOAD_LIMIT_MB * 1024 * 1024:
        raise Refused(f"{name} is larger than the limit of {settings.UPLOAD_LIMIT_MB} MB. Split it into smaller files.")
    if not content.size:
        raise Refused(f"{name} is empty. Check the file and attach it again.")
    if is_cut_off(cast(BinaryIO, content)):
        raise Refused(f"{name} is cut off: the end of the picture is missing. Copy it again from where it was made.")
    charged = quotas.spend_on_upload(by, name, content.size, now)
    try:
        return _keep(content, name, by, now, own_pages)
    except TryLater:
        rate_limits.give_back(*charged, amount=quotas.megabytes(content.size))
        raise


def _keep(content: "File[bytes]", name: str, by: User | None, now: datetime, own_pages: int) -> Document:
    checksum = hashlib.sha256()
    for chunk in content.chunks():
        checksum.update(chunk)
    sha256, size = checksum.hexdigest(), content.size
    shown_as, pages = (PDF, own_pages) if own_pages else _look_inside(cast(BinaryIO, content))
    path = f"{sha256[:2]}/{sha256}"
    was_there = _save_if_absent(path, content, name)
    with _content_locked(sha256):
        document = Document.objects.create(
            name=name,
            size=size,
            sha256=sha256,
            path=path,
            shown_as=shown_as,
            pages=pages,
            uploaded_by=by,
            uploaded_at=now,
        )
    if was_there:  # It may have been an old upload's, and cleared in this very moment.
        _save_if_absent(path, content, name)
    return document


def _save_if_absent(path: str, content: "File[bytes]", name: str) -> bool:
    """Returns whether it was there already."""
    try:
        if default_storage.exists(path) and default_storage.size(path) == content.size:
            return True
        default_storage.save(path, content)
    except OSError as error:
        raise _unavailable(f"{name} could not be stored", error) from error
    return False


@contextmanager
def _content_locked(sha256: str) -> Iterator[None]:
    with transaction.atomic():
        if connection.vendor == "postgresql":  # SQLite's writers take turns already.
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [int(sha256[:15], 16)])
        yield


def remove_if_unused(deleted: Document, *, made_from_it: Iterable[str]) -> None:
    """The file of a document whose row is gone, unless another has the same content."""
    with _content_locked(deleted.sha256):
        if not Document.objects.filter(path=deleted.path).exists():
            for path in (deleted.path, *made_from_it):
                default_storage.delete(path)


def attach(documents: Iterable[Document], case: Case, *, audience: Audience, label: str = "") -> None:
    """Files uploads on a case. What has been shared once stays shared."""
    for document in documents:
        document.refresh_from_db()
        if document.case_id not in (None, case.pk):
            raise Refused(f"{document.name} belongs to another case. Attach the file again.")
        if Letter.objects.filter(pdf=document).exists():
            raise Refused("A letter cannot be filed as an upload. Attach a copy of it.")
        # Filed for one side and then for the other, it is seen by both.
        document.audience = audience if not document.case_id or document.audience == audience else Audience.EVERYONE
        document.case, document.label = case, document.label or label
        document.save()


def open_document(document: Document) -> IO[bytes]:
    try:
        return default_storage.open(document.path)
    except FileNotFoundError as error:
        log.error("Document %s is missing from the store, at %s", document.pk, document.path)
        raise DocumentMissing(f"{document.name} is missing from the office's files. Please tell the office.") from error
    except OSError as error:
        raise _unavailable(f"{document.name} could not be opened", error) from error


def read(document: Document) -> bytes:
    with open_document(document) as file:
        return file.read()


def kept_copy(path: str) -> bytes | None:
    """Something made from a document, which can be made again."""
    try:
        with default_storage.open(path) as file:
            return file.read()
    except OSError:
        return None


def keep_copy(path: str, content: bytes) -> None:
    try:
        default_storage.save(path, ContentFile(content))
    except OSError as error:
        log.warning("%s could not be kept: %s", path, error)


def _unavailable(what: str, error: OSError) -> StoreUnavailable:
    log.error("The document store failed: %s", error)
    return StoreUnavailable(
        f"{what}, because of a fault in the office's storage ({error.strerror or error}). "
        "Try again later, and tell the office if it goes on."
    )


def _look_inside(file: BinaryIO) -> tuple[str, int | None]:
    """The type that a browser may show, judged by the content and never by the name, and a PDF's page count."""
    file.seek(0)
    head = file.read(1024)
    file.seek(0)
    if b"%PDF-" in head:
        found = examine(file)
        file.seek(0)
        return PDF if found.safe_to_show else "", found.pages
    return next((kind for start, kind in _PICTURES.items() if head.startswith(start)), ""), None


def _clean_name(name: str) -> str:
    last_part = unicodedata.normalize("NFC", name).replace("\\", "/").rpartition("/")[2]
    name = "".join(char for char in last_part if unicodedata.category(char)[0] != "C").strip() or "file"
    if len(name) > _LONGEST_NAME:
        ending = PurePosixPath(name).suffix[:20]
        name = name[: _LONGEST_NAME - len(ending)] + ending
    return name
