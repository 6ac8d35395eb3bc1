from collections.abc import Iterator

from django.urls import reverse

from accounts.models import User
from cases.access import DESK
from permits.services.assurances import estimates
from portal.assurances.pages import is_applying
from portal.shared.area import Area, Link
from portal.shared.rules import Can
from reviews.models import Application


class Assurances(Area):
    def menu(self, user: User) -> Iterator[Link]:
        if user.holds(*DESK.staff):
            yield Link("Assurances", reverse("assurances_held"))

    def application_links(self, application: Application, can: Can) -> Iterator[Link]:
        case = application.case
        if application.kind != "permit" or application.permit_id or case.publicly_funded or not is_applying(case):
            return
        estimate = estimates.latest_estimate(case)
        if estimate and not can.party:
            yield Link("Cost estimate", reverse("cost_estimate", args=[estimate.pk]))
        # Small jobs have no engineer, and are not asked for an estimate.
        elif can.desk or (can.party and (estimate or case.parties.filter(role="engineer", ended_on=None).exists())):
            yield Link("Cost estimate", reverse("enter_estimate", args=[case.number]))
