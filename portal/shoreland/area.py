from collections.abc import Iterator
from datetime import date, datetime

from django.urls import reverse

from accounts.models import User
from cases.access import not_own_case
from cases.models import Office
from cases.together import Found, Reads
from permits.dues import dues_in, dues_reads
from permits.models import ShorelandPermit
from permits.services.shoreland import requirements
from portal.area import Area, Link, QueueItem


class Shoreland(Area):
    def public_links(self) -> Iterator[Link]:
        if Office.load().administers_shoreland:
            yield Link("Shoreland calculator", reverse("shoreland"))

    def queue_reads(self, user: User, today: date) -> Reads:
        waiting = ShorelandPermit.objects.filter(not_own_case(user), state=ShorelandPermit.State.APPROVED)
        return {"permits": waiting.select_related("case"), **dues_reads(waiting.values("case"))}

    def queue(self, found: Found, now: datetime) -> Iterator[QueueItem]:
        dues = dues_in(found)
        for permit in found["permits"]:
            needed = requirements(permit, dues[permit.case_id])
            unmet = " ".join(f"{each.title}: {each.detail}" for each in needed if not each.met)
            label, tone = ("Waiting on the applicant", "plain") if unmet else ("Ready to issue", "wait")
            link = Link(permit.case.name, permit.get_absolute_url())
            yield QueueItem("Shoreland permits to issue", link, unmet or permit.number, label, tone)
