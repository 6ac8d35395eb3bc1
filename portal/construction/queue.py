"""What sites under construction put on Today."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta

from django.db.models import Q

from accounts.models import User
from cases.access import FIELD, not_own_case
from cases.clock import day_of
from cases.models import Case
from cases.together import Found, Reads
from cases.words import count, long_date
from ordinance.site_duties import CHANNELS, freeze_is_near
from permits.models.construction import Work
from permits.site.outstanding import open_duties, open_repairs, unanswered_notices
from permits.site.schedule import UNDER_PERMIT, schedule_reads, schedules_in
from permits.site.shortfalls import owed_text
from portal.area import Link, QueueItem
from portal.construction.site import site_url

_SOON = timedelta(weeks=1)
_SITE = ("permit__case__number", "permit__case__title")


def reads(user: User, today: date) -> Reads:
    if not user.holds(*FIELD.staff):
        return {}
    mine = not_own_case(user, "permit__case")
    repairs = open_repairs().filter(not_own_case(user, "inspection__case")).select_related("inspection__case")
    duties = open_duties().filter(mine, Q(due_on__lt=today) | Q(kind=CHANNELS, due_on=None))
    starting = Work.objects.filter(
        mine, permit__state__in=UNDER_PERMIT, resumed=False, start_on__range=(today, today + _SOON)
    )
    return {
        **schedule_reads(mine, today),
        "repairs": repairs.order_by("due_at", "pk").only(
            "practice",
            "needed",
            "due_at",
            "done_at",
            "time_asked",
            "inspection__case__number",
            "inspection__case__title",
        ),
        "duties": duties.select_related("permit__case")
        .order_by("due_on", "pk")
        .only("kind", "where", "began_on", "due_on", *_SITE),
        "notices": unanswered_notices()
        .filter(mine)
        .select_related("permit__case")
        .order_by("happens_on", "pk")
        .only("kind", "what", "happens_on", "late", *_SITE),
        "starting": starting.select_related("permit__case")
        .order_by("start_on", "pk")
        .only("start_on", "earliest_on", "resumed", *_SITE),
    }


def items(found: Found, now: datetime) -> Iterator[QueueItem]:
    missed = [(case, behind) for case, each in schedules_in(found, now).items() if (behind := each.behind)]
    for case, behind in sorted(missed, key=lambda row: row[1][0].due_at):
        text = f"{owed_text(behind[-1])} is not in the log."
        yield _item(case, text, f"{count(len(behind), 'inspection')} missed", "bad")
    for repair in found["repairs"]:
        if repair.is_overdue(now):
            yield _item(repair.case, str(repair), "Repair overdue", "bad")
        if repair.time_asked:
            yield _item(repair.case, f"They ask for more time. {repair}", "More time asked")
    for duty in found["duties"]:
        if duty.due_on:
            yield _item(duty.case, f"{duty}. Due {long_date(duty.due_on)}.", "Overdue", "bad")
        elif freeze_is_near(duty.began_on, day_of(now)):
            yield _item(duty.case, f"{duty}. It is due by the first freeze or snow cover.", "Set a date")
    for notice in found["notices"]:
        text = f"{notice.get_kind_display()}, {long_date(notice.happens_on)}: {notice.what[:200]}"
        yield _item(notice.case, text, "Late notice" if notice.late else "New notice")
    for work in found["starting"]:
        label = "Late notice" if work.lacks_notice else "Starting"
        yield _item(work.permit.case, f"Work starts {long_date(work.start_on)}.", label, "busy")


def _item(case: Case, text: str, label: str, tone: str = "wait") -> QueueItem:
    return QueueItem("Sites under construction", Link(f"{case.number} {case.name}", site_url(case)), text, label, tone)
