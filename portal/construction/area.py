from collections.abc import Iterable, Iterator
from datetime import date, timedelta

from django.urls import reverse

from accounts.models import User
from cases import clock
from cases.access import FIELD, not_own_case
from cases.models import Case
from cases.words import count, date_and_time, long_date
from ordinance.site_duties import CHANNELS, freeze_is_near
from permits.models import Permit
from permits.site.record import UNDER_PERMIT, Site, cases_under_permit, site_of, sites
from permits.site.shortfalls import owed_text
from portal.area import Area, Link, Note, QueueItem
from portal.construction.site import inspection_notes, site_url
from portal.rules import Can

_SECTION = "Sites under construction"
_SOON = timedelta(weeks=1)


class Construction(Area):
    def menu(self, user: User) -> Iterable[Link]:
        return [Link("Sites", reverse("sites"))]

    def queue(self, user: User, today: date) -> Iterable[QueueItem]:
        if not user.holds(*FIELD.staff):
            return []
        cases = cases_under_permit().filter(not_own_case(user, "pk"))
        items = [item for site in sites(cases, clock.now()) for item in _queue_items(site)]
        return sorted(items, key=lambda item: item.tone != "bad")

    def case_tabs(self, case: Case, can: Can) -> Iterable[Link]:
        if case.permits.exclude(state=Permit.State.VOID).exists():
            yield Link("Construction", site_url(case))

    def case_notes(self, case: Case, can: Can, today: date) -> Iterable[Note]:
        if not case.permits.filter(state__in=UNDER_PERMIT).exists():
            return
        site, link = site_of(case, clock.now()), Link("Go to Construction", site_url(case))
        for permit in site.permits:
            untouched = not permit.stretches.all() and not permit.findings.all()
            if can.party and untouched and permit.state == Permit.State.ACTIVE:
                start = Link("Give notice of start", reverse("start_notice", args=[permit.number]))
                yield Note(f"Tell us before work starts under permit {permit.number}.", start)
        yield from (note for note in inspection_notes(site, link) if note.level != "info")
        if repairs := site.open_repairs:
            first = min(repair.due_at for repair in repairs)
            level, verb = ("error", "was") if first < site.now else ("warning", "is")
            text = f"{count(len(repairs), 'repair')} to make. The first {verb} due {date_and_time(first)}"
            yield Note(text, link, level)
        for duty in site.duties:
            if not duty.done_on:
                when = f"Due {long_date(duty.due_on)}." if duty.due_on else duty.entry.text
                yield Note(f"{duty}. {when}", link, "error" if duty.is_overdue(today) else "info")
        for notice in site.unanswered:
            if notice.kind == notice.Kind.DRAIN_TILE:
                yield Note(f"Drain tile was uncovered on {long_date(notice.happens_on)}.", link, "warning")

    def permit_links(self, permit: Permit, can: Can) -> Iterable[Link]:
        if permit.state != Permit.State.VOID:
            yield Link("Construction: notices and inspections", site_url(permit.case))
        if permit.state == Permit.State.ACTIVE:
            yield Link("Placard to post at the site (PDF)", reverse("placard", args=[permit.number]))
        if permit.issued_on:
            yield Link("Public status page", reverse("permit_status", args=[permit.number]))


def _queue_items(site: Site) -> Iterator[QueueItem]:
    link = Link(f"{site.case.number} {site.case.name}", site_url(site.case))

    def item(text: str, label: str, tone: str = "wait") -> QueueItem:
        return QueueItem(_SECTION, link, text, label, tone)

    for owed in site.behind[-1:]:
        yield item(f"{owed_text(owed)} is not in the log.", f"{count(len(site.behind), 'inspection')} missed", "bad")
    for repair in site.open_repairs:
        if repair.is_overdue(site.now):
            yield item(str(repair), "Repair overdue", "bad")
        if repair.time_asked:
            yield item(str(repair), "More time asked")
    for duty in site.duties:
        if duty.due_on and duty.is_overdue(site.today):
            yield item(f"{duty}. Due {long_date(duty.due_on)}.", "Overdue", "bad")
        if duty.kind == CHANNELS and not (duty.due_on or duty.done_on) and freeze_is_near(duty.began_on, site.today):
            yield item(f"{duty}. It is due by the first freeze or snow cover.", "Set a date")
    for notice in site.unanswered:
        text = f"{notice.get_kind_display()}, {long_date(notice.happens_on)}: {notice.what[:200]}"
        yield item(text, "Late notice" if notice.late else "New notice")
    for work in site.works:
        if not work.resumed and work.permit in site.permits and site.today <= work.start_on <= site.today + _SOON:
            yield item(
                f"Work starts {long_date(work.start_on)}.", "Late notice" if work.lacks_notice else "Starting", "busy"
            )
