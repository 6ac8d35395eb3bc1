from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import Any

from django.db.models import Exists, QuerySet
from django.urls import reverse

from accounts.models import User
from cases.access import DESK
from cases.models import Case
from permits.models import Permit
from permits.services.assurances import estimates
from portal.area import Area, Link
from portal.assurances.pages import is_applying, tab_of
from portal.rules import Can
from reviews.models import Application


class Assurances(Area):
    def menu(self, user: User) -> Iterator[Link]:
        if user.holds(*DESK.staff):
            yield Link("Assurances", reverse("assurances_held"))

    def case_tabs(self, case: Case, can: Can) -> Iterator[Link]:
        """A homeowner who gives no assurance never sees the tab."""
        signs: list[QuerySet[Any]] = [case.cost_estimates.all(), case.assurances.all()]
        if can.desk and not case.publicly_funded:
            signs += [case.permits.all(), case.applications.filter(kind="permit")]
        else:
            signs += [case.permits.filter(assurance_cents__gt=0)]
        if Case.objects.filter(reduce(or_, map(Exists, signs)), pk=case.pk).exists():
            yield Link("Assurance", tab_of(case))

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

    def permit_links(self, permit: Permit, can: Can) -> Iterator[Link]:
        if permit.assurance_cents or permit.assurance_entries.exists():
            yield Link("Financial assurance and its ledger", tab_of(permit.case))
