from collections.abc import Iterable, Iterator

from django.urls import reverse

from accounts.models import Role, User
from cases.models import Case
from enforcement.models.violation import OPEN
from permits.models import Permit
from portal.area import Area, Link, Note
from portal.rules import Can
from reviews.models import Application


class Enforcement(Area):
    def public_links(self) -> Iterable[Link]:
        return Link("Report a problem", reverse("report")), Link("Appeal a decision", reverse("how_to_appeal"))

    def menu(self, user: User) -> Iterable[Link]:
        return [Link("Enforcement", reverse("enforcement"))]

    def settings_links(self, user: User) -> Iterator[Note]:
        if user.holds(Role.ADMINISTRATOR):
            text = "Who may issue citations, cash deposits, the court, the attorney and the time to appeal."
            yield Note(text, Link("Enforcement", reverse("settings_enforcement")))

    def case_tabs(self, case: Case, can: Can) -> Iterator[Link]:
        # Most applicants never meet enforcement, and should not be shown its tab.
        if can.staff or case.violations.exists() or case.appeals.exists():
            yield Link("Enforcement and appeals", reverse("case_enforcement", args=[case.number]))

    def case_actions(self, case: Case, can: Can) -> Iterator[Link]:
        if can.inspect:
            yield Link("Open a violation", reverse("open_violation", args=[case.number]))
        if can.file and case.opened_on:
            label = "Appeal a decision" if can.party else "Enter a paper appeal"
            yield Link(label, reverse("appeal_on_case", args=[case.number]))
        if can.staff:
            yield Link("Case file, confidential: has private notes (PDF)", reverse("case_file", args=[case.number]))
            yield Link("Case file for a public records request (PDF)", reverse("public_case_file", args=[case.number]))

    def application_links(self, application: Application, can: Can) -> Iterator[Link]:
        if can.party and application.state == Application.State.DISAPPROVED:
            decision = application.decisions.exclude(effective_on=None).last()
            url = reverse("appeal_on_case", args=[application.case.number])
            yield Link("Appeal this decision", f"{url}?letter={decision.letter_id if decision else ''}")

    def permit_links(self, permit: Permit, can: Can) -> Iterator[Link]:
        for violation in permit.case.violations.filter(state__in=OPEN):
            yield Link(f"Open violation {violation.number}", violation.get_absolute_url())
