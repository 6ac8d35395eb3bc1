from collections.abc import Iterator

from django.urls import reverse

from accounts.models import User
from cases.formatting import count
from cases.law import local
from portal.shared.area import Area, Link, Note
from portal.shared.rules import Can
from reviews.design import reading, record
from reviews.models import Application
from reviews.services.release_rates import RATE_KEEPERS


def _link(application: Application, label: str = "Design summary") -> Link:
    return Link(label, reverse("design", args=[application.pk]))


class Engineering(Area):
    def public_links(self) -> Iterator[Link]:
        yield Link("Check a stormwater design", reverse("design_check"))

    def settings_links(self, user: User) -> Iterator[Note]:
        if user.holds(*RATE_KEEPERS.staff):
            yield Note(
                local("Limits on peak flow that the Village Board has set for a watershed."),
                Link("Release rates", reverse("release_rates")),
            )

    def application_links(self, application: Application, can: Can) -> Iterator[Link]:
        # While it is under review, staff have it as a tab.
        if application.kind in record.KINDS_WITH_A_DESIGN and not (can.staff and application.is_open):
            optional = "Engineer's design summary (optional)"
            yield _link(application, "Design summary" if application.submission_id else optional)

    def application_notes(self, application: Application, can: Can) -> Iterator[Note]:
        is_draft = application.state == Application.State.DRAFT
        if application.kind not in record.KINDS_WITH_A_DESIGN or not (is_draft or application.is_open):
            return
        link = _link(application, "Open the summary")
        if can.party and (draft := application.design_drafts.filter(by_staff=False).first()):
            found = reading.read(draft.typed)
            if found.problems:
                yield Note(
                    f"We could not read {count(len(found.problems), 'cell')} in the design summary.", link, "warning"
                )
            if not is_draft:
                yield Note("Your changes to the design summary go to the office with your next answer.", link)
            elif missed := sum(check.misses for check in record.checked(found.summary, application.case)):
                yield Note(
                    f"The design summary misses {count(missed, 'standard')}. You can still file it.", link, "warning"
                )
        elif can.staff and (filed := record.filed(application)):
            unmarked = [line for line in record.marked(filed) if not (line.comment or line.accepted_because)]
            if missed := sum(line.check.misses for line in unmarked):
                yield Note(f"The design summary misses {count(missed, 'standard')}.", link, "warning")
