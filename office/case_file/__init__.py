"""A case's whole record as one bookmarked, page-numbered PDF. Rendering is slow: never call it in a transaction."""

from dataclasses import dataclass
from functools import cached_property
from typing import IO

from accounts.models import User
from cases import clock, files
from cases.access import STAFF
from cases.models import Case
from office.case_file.binding import bind
from office.case_file.parts import Parts
from office.case_file.selection import Selection
from office.jobs.work import Progress, Work


@dataclass(frozen=True)
class CaseFile(Work):
    """For the attorney or the Board, or with `public` for a public records request."""

    shown_as = files.PDF

    case_id: int
    public: bool

    @cached_property
    def case(self) -> Case:
        return Case.objects.get(pk=self.case_id)

    @cached_property
    def _parts(self) -> Parts:
        return Parts(Selection(self.case, public=self.public), clock.now())

    def title(self) -> str:
        return f"{self.case.number} {'public records copy' if self.public else 'case file'}"

    def file_name(self) -> str:
        return f"{self.title()}.pdf"

    def back(self) -> tuple[str, str]:
        return "Back to the case", self.case.get_absolute_url()

    def allows(self, user: User) -> bool:
        return STAFF.allows(user, self.case)

    def content(self) -> object:
        return self._parts.content()

    def run(self, target: IO[bytes], progress: Progress) -> None:
        parts = self._parts
        sections = parts.sections(progress)
        progress("Binding the pages")
        bind(parts.front, sections, target, footer=f"{parts.title}, {self.case.number}")
