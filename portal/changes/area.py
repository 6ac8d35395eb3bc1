from collections.abc import Iterator
from datetime import date, datetime, timedelta

from django.db.models import Exists, OuterRef
from django.urls import reverse

from accounts.models import User
from cases.access import not_own_case
from cases.law import law
from cases.models import Case
from cases.together import Found, Reads
from cases.words import long_date
from ordinance.review import Kind, last_day_to_amend
from permits.models import Permit
from permits.services.amendments import can_amend
from portal.area import Area, Link, Note, QueueItem
from portal.changes.applying import TITLES
from portal.rules import Can
from reviews.models import Application
from reviews.models.application import OPEN
from reviews.services.expiry_watch import REMIND_AT, expiring
from reviews.transfers import transfer_requirements


class Changes(Area):
    def permit_links(self, permit: Permit, can: Can) -> Iterator[Link]:
        if not permit.is_open:
            return
        offered = {
            Kind.AMENDMENT: can.file and can_amend(permit),
            Kind.PLAN_CHANGE: can.file and can_amend(permit),
            Kind.PARTIAL_RELEASE: can.file and permit.held_cents > 0,
            Kind.TRANSFER: can.manage_people,
        }
        for kind in (kind for kind, possible in offered.items() if possible):
            label = TITLES[kind] if can.party else f"Record a {kind.label.lower()} application"
            yield Link(label, reverse(f"apply_for_{kind}", args=[permit.number]))
        if can.review and can_amend(permit):
            yield Link("Amend the permit without an application", reverse("amend", args=[permit.number]))
        if can.review and Application.behind(permit):
            yield Link("Add a phase", reverse("add_phase", args=[permit.number]))
        if can.desk:
            yield Link("Record an involuntary transfer", reverse("involuntary_transfer", args=[permit.number]))

    def case_notes(self, case: Case, can: Can, today: date) -> Iterator[Note]:
        asked = Application.objects.filter(about_permit=OuterRef("pk"), kind=Kind.AMENDMENT, state__in=OPEN)
        for permit in expiring(today).filter(~Exists(asked), case=case):
            if permit.expires_on:
                last_day = last_day_to_amend(permit.expires_on, law())
                ask = f"The last day to ask for more time {'is' if last_day >= today else 'was'} {long_date(last_day)}."
                link = (
                    Link("Ask for more time", reverse("apply_for_amendment", args=[permit.number]))
                    if can.party
                    else None
                )
                yield Note(f"{permit.name} expires on {long_date(permit.expires_on)}. {ask}", link, "warning")

    def application_notes(self, application: Application, can: Can) -> Iterator[Note]:
        if not (permit := application.about_permit):
            return
        yield Note("This is about", Link(permit.name, permit.get_absolute_url()))
        if application.late:
            yield Note(f"Filed late: after the last day to ask ({law().cite('amendment')}).", level="warning")
        if application.kind != Kind.TRANSFER or not application.is_open:
            return
        for each in transfer_requirements(application.case, application.filed.answers):
            if not each.met:
                yield Note(f"{each.title}: {each.detail}", _remedy(application, each.key, can), "warning")

    def queue_reads(self, user: User, today: date) -> Reads:
        soon = expiring(today).filter(not_own_case(user), expires_on__lte=today + timedelta(days=min(REMIND_AT)))
        shown = soon.select_related("case").only("number", "phase", "expires_on", "case__title")
        return {"permits": shown.order_by("expires_on", "pk")}

    def queue(self, found: Found, now: datetime) -> Iterator[QueueItem]:
        for permit in found["permits"]:
            link, text = Link(permit.case.name, permit.get_absolute_url()), permit.name
            yield QueueItem("Permits about to expire", link, text, f"Expires {long_date(permit.expires_on)}", "plain")


def _remedy(application: Application, key: str, can: Can) -> Link | None:
    if key == "fee":
        return Link("See the fees", reverse("account", args=[application.case.number]))
    if key == "contacts":
        return Link("Add them", reverse("answer", args=[application.pk])) if can.file else None
    return Link("Receive it", reverse("receive_replacement", args=[key])) if can.desk else None
