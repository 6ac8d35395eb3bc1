"""The whole export as one ZIP file."""

from dataclasses import dataclass
from datetime import timedelta
from typing import IO

from django.db.models import Sum
from django.urls import reverse

from accounts.models import User
from cases import clock
from cases.access import ADMINISTRATOR, a_filed_case_of
from cases.formatting import count, date_and_time
from cases.models import Document
from office.exports.package import Export
from office.jobs.tables import Lane
from office.jobs.work import Progress, Work, require_room


@dataclass(frozen=True)
class WholeExport(Work):
    lane = Lane.LONG
    kept_for = timedelta(days=1)

    def title(self) -> str:
        return "Export everything"

    def file_name(self) -> str:
        return f"stormwater-records-{clock.today()}.zip"

    def back(self) -> tuple[str, str]:
        return "Back to the reports", reverse("reports")

    def allows(self, user: User) -> bool:
        return user.holds(*ADMINISTRATOR.staff) and not a_filed_case_of(user)

    def run(self, target: IO[bytes], progress: Progress) -> str:
        require_room(Document.objects.exclude(case=None).aggregate(size=Sum("size"))["size"] or 0)
        now = clock.now()
        export = Export(clock.day_of(now), progress)
        export.write_zip(target)
        lost = f" {count(len(export.missing), 'file')} could not be copied whole: see MISSING.txt."
        return f"The export of {date_and_time(now)} is ready.{lost if export.missing else ''}"
