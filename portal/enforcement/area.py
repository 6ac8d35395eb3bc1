from collections.abc import Iterable, Iterator

from django.urls import reverse

from accounts.models import Role, User
from portal.shared.area import Area, Link, Note
from portal.shared.rules import Can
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

    def application_links(self, application: Application, can: Can) -> Iterator[Link]:
        if can.party and application.state == Application.State.DISAPPROVED:
            decision = application.decisions.exclude(effective_on=None).last()
            url = reverse("appeal_on_case", args=[application.case.number])
            yield Link("Appeal this decision", f"{url}?letter={decision.letter_id if decision else ''}")
