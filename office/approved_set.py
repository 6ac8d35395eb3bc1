"""Stamped copies of the plans that an approval names. The originals are never touched."""

import shutil
import tempfile
import zipfile
from typing import IO, BinaryIO, cast

from cases import files
from cases.models import Document, Office
from cases.pdf.stamp import CannotStamp, stamp
from cases.words import long_date
from ordinance.review import Kind
from permits.models import Permit
from reviews.models import Application, Submission
from reviews.versions import plans_of

_MARKS = {Kind.PRELIMINARY_LETTER: "REVIEWED", Kind.CERTIFICATION: "CERTIFIED"}


def approved_version(application: Application) -> Submission | None:
    if application.state == Application.State.REVERSED:
        return None
    if application.permit and application.permit.state == Permit.State.VOID:
        return None
    if application.state == Application.State.DEEMED_APPROVED:
        return application.filed
    approvals = [each for each in application.decisions.all() if each.approves and each.effective_on]
    return approvals[-1].submission if approvals else None


def build(application: Application, version: Submission) -> IO[bytes]:
    assert application.decided_on
    deemed = application.state == Application.State.DEEMED_APPROVED
    lines = [
        "APPROVED BY LAW" if deemed else _MARKS.get(application.legal_kind, "APPROVED"),
        Office.load().display_name,
        f"{application.case.number}, version {version.version}",
        long_date(application.decided_on),
    ]
    return _zip(plans_of(version), lines)


def build_for_permit(permit: Permit) -> IO[bytes]:
    """The plans in force today, after any plan change."""
    latest = permit.versions.last()
    lines = [
        "APPROVED BY LAW" if permit.deemed else "APPROVED",
        Office.load().display_name,
        f"Permit {permit.number}{f', version {latest.number}' if latest else ''}",
        long_date(latest.effective_on if latest else permit.approved_on),
    ]
    return _zip(list(permit.plans.all()), lines)


def _zip(plans: list[Document], lines: list[str]) -> IO[bytes]:
    """What cannot be stamped, such as a photo or a locked PDF, goes in as filed, and a list says so."""
    contents, result = [*lines, ""], tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    with zipfile.ZipFile(result, "w") as archive:
        for number, document in enumerate(plans, 1):
            name = f"{number} {document.name}"
            with archive.open(name, "w", force_zip64=True) as entry:
                stamped = _copy(document, entry, lines)
            how = "stamped" if stamped else "as filed, because it cannot be stamped"
            contents.append(f"{name}: {document.label}, {how}. SHA-256 of the original: {document.sha256}")
        archive.writestr("Contents.txt", "\r\n".join(contents))
    result.seek(0)
    return result


def _copy(document: Document, target: IO[bytes], lines: list[str]) -> bool:
    with files.open_document(document) as source, tempfile.TemporaryFile() as copy:
        try:
            stamp(cast(BinaryIO, source), cast(BinaryIO, copy), lines)
        except CannotStamp:
            source.seek(0)
            shutil.copyfileobj(source, target)
            return False
        copy.seek(0)
        shutil.copyfileobj(copy, target)
        return True
