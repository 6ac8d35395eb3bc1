"""Stamped copies of the plans that an approval names. The originals are never touched."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import IO

from accounts.models import User
from accounts.refusals import Refused
from cases.access import ANYONE_ON_CASE
from cases.formatting import long_date
from cases.models import Document, Office
from office.jobs.work import Progress, Work, require_room
from office.plans.approved_contents import write_zip
from permits.models import Permit
from reviews.models import Application, Submission
from reviews.versions import plans_of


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
        require_room(
            3 * sum(each.size for each in plans)
        )  # A signed plan goes in twice, and is stamped beside the set.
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
            "APPROVED BY LAW" if deemed else application.legal_kind.stamp,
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
