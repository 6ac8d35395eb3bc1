from collections.abc import Iterable
from datetime import date, datetime

from django.db.models import Q
from django.urls import reverse

from accounts.models import User
from cases import clock
from cases.models import Case
from cases.together import Found, Reads, prepared_on_case
from cases.words import count, date_and_time, long_date
from permits.models import Permit
from permits.models.construction import SiteNotice
from permits.site.outstanding import open_duties, open_repairs, unanswered_notices
from permits.site.schedule import schedule_reads, schedules_in
from portal.area import Area, Link, Note, QueueItem
from portal.construction import queue
from portal.construction.site import inspection_notes, site_url
from portal.rules import Can


class Construction(Area):
    def menu(self, user: User) -> Iterable[Link]:
        return [Link("Sites", reverse("sites"))]

    def queue_reads(self, user: User, today: date) -> Reads:
        return queue.reads(user, today)

    def queue(self, found: Found, now: datetime) -> Iterable[QueueItem]:
        return queue.items(found, now)

    def case_tabs(self, case: Case, can: Can) -> Iterable[Link]:
        if case.permits.exclude(state=Permit.State.VOID).exists():
            yield Link("Construction", site_url(case))

    def case_notes(self, case: Case, can: Can, today: date) -> Iterable[Note]:
        now, link = clock.now(), Link("Go to Construction", site_url(case))
        found = _for_notes(case, today)
        for number in found["unstarted"] if can.party else ():
            start = Link("Give notice of start", reverse("start_notice", args=[number]))
            yield Note(f"Tell us before work starts under permit {number}.", start)
        for schedule in schedules_in(found, now).values():
            yield from (note for note in inspection_notes(schedule, link) if note.level != "info")
        if repairs := found["repairs"]:
            level, verb = ("error", "was") if min(repairs) < now else ("warning", "is")
            text = f"{count(len(repairs), 'repair')} to make. The first {verb} due {date_and_time(min(repairs))}"
            yield Note(text, link, level)
        for duty in found["duties"]:
            when = f"Due {long_date(duty.due_on)}." if duty.due_on else duty.entry.text
            yield Note(f"{duty}. {when}", link, "error" if duty.is_overdue(today) else "info")
        for notice in found["tile"]:
            yield Note(f"Drain tile was uncovered on {long_date(notice.happens_on)}.", link, "warning")

    def permit_links(self, permit: Permit, can: Can) -> Iterable[Link]:
        if permit.state != Permit.State.VOID:
            yield Link("Construction: notices and inspections", site_url(permit.case))
        if permit.state == Permit.State.ACTIVE:
            yield Link("Placard to post at the site (PDF)", reverse("placard", args=[permit.number]))
        if permit.issued_on:
            yield Link("Public status page", reverse("permit_status", args=[permit.number]))


@prepared_on_case
def _for_notes(case: Case, today: date) -> Reads:
    unstarted = case.permits.filter(state=Permit.State.ACTIVE, stretches=None, findings=None)
    return {
        **schedule_reads(Q(permit__case=case), today),
        "unstarted": unstarted.values_list("number", flat=True),
        "repairs": open_repairs().filter(inspection__case=case).values_list("due_at", flat=True),
        "duties": open_duties().filter(permit__case=case),
        "tile": unanswered_notices().filter(permit__case=case, kind=SiteNotice.Kind.DRAIN_TILE),
    }
