"""Stamped copies of the plans that an approval names. The originals are never touched."""

import shutil
import tempfile
import zipfile
from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import IO, BinaryIO, cast

from accounts.models import User
from accounts.refusals import Refused
from cases import files
from cases.access import ANYONE_ON_CASE
from cases.models import Document, Office
from cases.pdf.stamp import CannotStamp, stamp
from cases.words import long_date
from office.jobs.work import Progress, Work, require_room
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


@dataclass(frozen=True)
class _Set(Work):
    @abstractmethod
    def plans_and_stamp(self) -> tuple[list[Document], list[str]]: ...

    def title(self) -> str:
        return self.file_name().removesuffix(".zip")

    def content(self) -> object:
        plans, lines = self.plans_and_stamp()
        return [[(each.name, each.label, each.sha256) for each in plans], lines]

    def run(self, target: IO[bytes], progress: Progress) -> None:
        plans, lines = self.plans_and_stamp()
        require_room(2 * sum(each.size for each in plans))  # A stamped copy is made beside the set.
        write_zip(progress.through("Stamping the plans", plans), lines, target)


@dataclass(frozen=True)
class ApprovedSet(_Set):
    application_id: int

    @cached_property
    def application(self) -> Application:
        return Application.objects.select_related("case", "permit").get(pk=self.application_id)

    def file_name(self) -> str:
        return f"{self.application.case.number} approved plans.zip"

    def back(self) -> tuple[str, str]:
        return "Back to the application", self.application.get_absolute_url()

    def allows(self, user: User) -> bool:
        return ANYONE_ON_CASE.allows(user, self.application.case) and bool(approved_version(self.application))

    def plans_and_stamp(self) -> tuple[list[Document], list[str]]:
        application = self.application
        if not ((version := approved_version(application)) and application.decided_on):
            raise Refused("These plans are no longer approved.")
        deemed = application.state == Application.State.DEEMED_APPROVED
        return plans_of(version), [
            "APPROVED BY LAW" if deemed else _MARKS.get(application.legal_kind, "APPROVED"),
            Office.load().display_name,
            f"{application.case.number}, version {version.version}",
            long_date(application.decided_on),
        ]


@dataclass(frozen=True)
class PermitSet(_Set):
    """The plans in force today, after any plan change."""

    permit_id: int

    @cached_property
    def permit(self) -> Permit:
        return Permit.objects.select_related("case").get(pk=self.permit_id)

    def file_name(self) -> str:
        return f"{self.permit.number} approved plans.zip"

    def back(self) -> tuple[str, str]:
        return "Back to the permit", self.permit.get_absolute_url()

    def allows(self, user: User) -> bool:
        return ANYONE_ON_CASE.allows(user, self.permit.case) and self.permit.state != Permit.State.VOID

    def plans_and_stamp(self) -> tuple[list[Document], list[str]]:
        permit, latest = self.permit, self.permit.versions.last()
        return list(permit.plans.all()), [
            "APPROVED BY LAW" if permit.deemed else "APPROVED",
            Office.load().display_name,
            f"Permit {permit.number}{f', version {latest.number}' if latest else ''}",
            long_date(latest.effective_on if latest else permit.approved_on),
        ]


def write_zip(plans: Iterable[Document], lines: list[str], result: IO[bytes]) -> None:
    """What cannot be stamped, such as a photo or a locked PDF, goes in as filed, and a list says so."""
    contents = [*lines, ""]
    with zipfile.ZipFile(result, "w") as archive:
        for number, document in enumerate(plans, 1):
            name = f"{number} {document.name}"
            with archive.open(name, "w", force_zip64=True) as entry:
                stamped = _copy(document, entry, lines)
            how = "stamped" if stamped else "as filed, because it cannot be stamped"
            contents.append(f"{name}: {document.label}, {how}. SHA-256 of the original: {document.sha256}")
        archive.writestr("Contents.txt", "\r\n".join(contents))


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
