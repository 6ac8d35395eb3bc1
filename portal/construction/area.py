from collections.abc import Iterable

from django.urls import reverse

from accounts.models import User
from cases.models import Case
from permits.models import Permit
from portal.area import Area, Link
from portal.construction.site import site_url
from portal.rules import Can


class Construction(Area):
    def menu(self, user: User) -> Iterable[Link]:
        return [Link("Sites", reverse("sites"))]

    def case_tabs(self, case: Case, can: Can) -> Iterable[Link]:
        if case.permits.exclude(state=Permit.State.VOID).exists():
            yield Link("Construction", site_url(case))

    def permit_links(self, permit: Permit, can: Can) -> Iterable[Link]:
        if permit.state != Permit.State.VOID:
            yield Link("Construction: notices and inspections", site_url(permit.case))
        if permit.state == Permit.State.ACTIVE:
            yield Link("Placard to post at the site (PDF)", reverse("placard", args=[permit.number]))
        if permit.issued_on:
            yield Link("Public status page", reverse("permit_status", args=[permit.number]))
