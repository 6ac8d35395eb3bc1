"""A report's records as a spreadsheet."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import IO

from django.urls import reverse

from accounts.models import User
from cases import clock
from cases.access import STAFF, places_of
from office.exports.spreadsheets import as_csv
from office.exports.workbooks import as_workbook
from office.jobs.work import Progress, Work
from office.reports import outputs
from office.reports.catalog import REPORTS
from office.reports.figures import Period, Section


@dataclass(frozen=True)
class ReportRecords(Work):
    kept_for = timedelta(hours=2)

    report: str
    first: str  # An ISO date.
    last: str
    in_workbook: bool
    hidden: list[int]  # The reader's own cases.

    @property
    def period(self) -> Period:
        return Period(date.fromisoformat(self.first), date.fromisoformat(self.last))

    def title(self) -> str:
        return f"{REPORTS[self.report].title}, {self.period}"

    def file_name(self) -> str:
        return f"{self.title()}.xlsx" if self.in_workbook else f"{self.title()}, records.csv"

    def back(self) -> tuple[str, str]:
        return "Back to the reports", reverse("reports")

    def allows(self, user: User) -> bool:
        return user.holds(*STAFF.staff) and not places_of(user).exclude(case__in=self.hidden).exists()

    def run(self, target: IO[bytes], progress: Progress) -> None:
        progress("Gathering the records")
        target.write(self.written(REPORTS[self.report].run(self.period, clock.now())))

    def written(self, sections: list[Section]) -> bytes:
        records = outputs.records_table(sections, hidden=set(self.hidden))
        if self.in_workbook:
            return as_workbook([outputs.figures_table(self.period, sections), records])
        return as_csv(records)
