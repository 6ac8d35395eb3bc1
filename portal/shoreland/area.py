from collections.abc import Iterator
from datetime import date

from django.urls import reverse

from accounts.models import User
from cases.access import not_own_case
from cases.models import Office
from permits.models import ShorelandPermit
from permits.services.shoreland import requirements
from portal.area import Area, Link, QueueItem


class Shoreland(Area):
    def public_links(self) -> Iterator[Link]:
        if Office.load().administers_shoreland:
            yield Link("Shoreland calculator", reverse("shoreland"))

    def queue(self, user: User, today: date) -> Iterator[QueueItem]:
        waiting = ShorelandPermit.objects.filter(not_own_case(user), state=ShorelandPermit.State.APPROVED)
        for permit in waiting.select_related("case"):
            unmet = " ".join(f"{each.title}: {each.detail}" for each in requirements(permit) if not each.met)
            label, tone = ("Waiting on the applicant", "plain") if unmet else ("Ready to issue", "wait")
            link = Link(permit.case.name, permit.get_absolute_url())
            yield QueueItem("Shoreland permits to issue", link, unmet or permit.number, label, tone)
