"""The PDFs that can run to many pages, as jobs. A case file has a package of its own."""

import shutil
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import IO, Any

from django.urls import reverse

from accounts.models import User
from accounts.refusals import Refused
from cases import clock, files
from cases.access import ANYONE_ON_CASE, DESK, places_of
from cases.letters.layout import lay_out
from cases.models import Case, Delivery
from cases.pdf.render import letter_html, render_pdf
from office.jobs.work import Progress, Work
from office.letters import deliveries
from permits.construction.record import site_of
from permits.deed import drafting
from permits.letters.construction import inspection_log, photos_in_log
from permits.models.bmps import Agreement


@dataclass(frozen=True)
class InspectionLog(Work):
    shown_as = files.PDF

    case_id: int
    first: str  # An ISO date, or empty.
    last: str
    with_photos: bool

    @cached_property
    def case(self) -> Case:
        return Case.objects.get(pk=self.case_id)

    def title(self) -> str:
        return f"Inspection log, {self.case.number}"

    def file_name(self) -> str:
        return f"{self.title()}.pdf"

    def back(self) -> tuple[str, str]:
        return "Back to the case", self.case.get_absolute_url()

    def allows(self, user: User) -> bool:
        return ANYONE_ON_CASE.allows(user, self.case)

    def content(self) -> object:
        return [self._laid_out(with_photos=False), self.photos()]

    def photos(self) -> list[tuple[int, int]]:
        """Refuses too many."""
        found = photos_in_log(self.case, **self._period()) if self.with_photos else []
        return [(entry, photo.pk) for entry, photo in found]

    def run(self, target: IO[bytes], progress: Progress) -> None:
        progress("Gathering the entries")
        html = letter_html(self._laid_out(with_photos=self.with_photos))
        progress("Laying out the pages")
        target.write(render_pdf(html))

    def _period(self) -> dict[str, date | None]:
        ends = {"first": self.first, "last": self.last}
        return {end: date.fromisoformat(day) if day else None for end, day in ends.items()}

    def _laid_out(self, *, with_photos: bool) -> dict[str, Any]:
        text = inspection_log(site_of(self.case, clock.now()), **self._period(), with_photos=with_photos)
        return lay_out(text, case=self.case, dated=clock.today())


@dataclass(frozen=True)
class AgreementDraft(Work):
    shown_as = files.PDF

    agreement_id: int

    @cached_property
    def agreement(self) -> Agreement:
        return Agreement.objects.unrecorded().select_related("case").get(pk=self.agreement_id)

    def title(self) -> str:
        return f"{self.agreement.name.capitalize()}, {self.agreement.case.number}"

    def file_name(self) -> str:
        return f"{self.title()}.pdf"

    def back(self) -> tuple[str, str]:
        return "Back to the agreement", reverse("agreement", args=[self.agreement.case.number])

    def allows(self, user: User) -> bool:
        return ANYONE_ON_CASE.allows(user, self.agreement.case)

    def content(self) -> object:
        return drafting.digest_of(self.agreement)

    def run(self, target: IO[bytes], progress: Progress) -> None:
        progress("Laying out the pages")
        with drafting.agreement_pdf(self.agreement) as pdf:
            shutil.copyfileobj(pdf, target)


@dataclass(frozen=True)
class StackOfLetters(Work):
    """It records them as printed, so it is made anew for each request."""

    shown_as = files.PDF
    kept_for = timedelta(hours=2)

    actor_id: int
    copies: list[int]
    both_sides: bool

    def title(self) -> str:
        return "Letters to print"

    def file_name(self) -> str:
        return f"Letters {clock.today()}.pdf"

    def back(self) -> tuple[str, str]:
        return "Back to the print tray", reverse("tray")

    def allows(self, user: User) -> bool:
        own = Delivery.objects.filter(pk__in=self.copies, letter__case__in=places_of(user).values("case"))
        return user.pk == self.actor_id and user.holds(*DESK.staff) and not own.exists()

    def run(self, target: IO[bytes], progress: Progress) -> str:
        actor = User.objects.get(pk=self.actor_id)
        if not (chosen := list(deliveries.tray(actor).filter(pk__in=self.copies))):
            raise Refused("Those letters are no longer in the tray.")
        progress("Putting the letters together")
        printed = deliveries.print_run(chosen, both_sides=self.both_sides, actor=actor, now=clock.now())
        target.write(printed.pdf or b"")
        return "\n".join(f"Left out: {why}" for why in printed.left_out)
