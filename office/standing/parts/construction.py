"""What a site under construction owes, and what it has told the office. It comes after the parts that stop work."""

from collections.abc import Iterator
from datetime import timedelta

from django.urls import reverse

from cases.access import FIELD
from cases.clock import day_of
from cases.formatting import count, long_date
from enforcement.suggestions import on_site
from office.standing.facts import Facts
from office.standing.parts.permits import findings
from office.standing.shapes import ActiveSite, Standing, Suspicion
from office.standing.tasks import DeadlineKind, Ref, Task, TaskKind, Turn, task
from ordinance.inspections import Owed
from ordinance.site_duties import CHANNELS, freeze_season
from ordinance.working_days import ONE_DAY
from permits.construction.record import Site, site_of
from permits.construction.schedule import UNDER_PERMIT
from permits.construction.shortfalls import due_text, owed_text
from permits.construction.strip import strip
from permits.models import Permit
from permits.models.construction import Duty, SiteNotice
from permits.readiness import close_out_begun

_STAFF = FIELD.staff
START = TaskKind("construction.start", Turn.APPLICANT, button="Give notice of start")
STARTING = TaskKind("construction.starting", Turn.OFFICE, _STAFF)
WEEKLY = TaskKind(
    "construction.weekly", Turn.APPLICANT, _STAFF, "Go to Construction", deadline=DeadlineKind.WEEKLY_INSPECTION
)
RAIN = TaskKind(
    "construction.rain", Turn.APPLICANT, _STAFF, "Go to Construction", deadline=DeadlineKind.RAIN_INSPECTION
)
REPAIR = TaskKind("construction.repair", Turn.APPLICANT, _STAFF, "Record it as done", deadline=DeadlineKind.SITE_REPAIR)
MORE_TIME = TaskKind("construction.more_time", Turn.OFFICE, _STAFF, "Answer")
DUTY = TaskKind("construction.duty", Turn.APPLICANT, _STAFF, "Record it as done", deadline=DeadlineKind.SITE_DUTY)
DATE_DUTY = TaskKind("construction.date_duty", Turn.OFFICE, _STAFF, "Set a date")
NOTICE = TaskKind("construction.notice", Turn.OFFICE, _STAFF, "Answer or mark as seen", shared=True)
_SOON = timedelta(weeks=1)
_WEEKS_IN_A_STRIP = 2


def add(facts: Facts, standing: Standing) -> None:
    if not (permits := {each.pk: each for each in facts.permits if each.state in UNDER_PERMIT}):
        return
    page, site = reverse("construction", args=[facts.case.number]), site_of(facts.case, facts.now)
    for permit in permits.values():
        if not any(work.permit_id == permit.pk for work in site.works) and _may_start(facts, standing, permit):
            text, path = (
                f"Tell us before work starts under permit {permit.number}.",
                reverse("start_notice", args=[permit.number]),
            )
            standing.tasks.append(task(START, permit, text, path, staff_text="No notice of start yet."))
    for work in site.works:
        if work.permit_id in permits and not work.resumed and not facts.passed(work.start_on):
            text = f"Work starts {long_date(work.start_on)}{', on late notice' if work.lacks_notice else ''}."
            part_of = [permits[work.permit_id]]
            standing.tasks.append(task(STARTING, work, text, page, from_on=work.start_on - _SOON, part_of=part_of))
    standing.tasks += _inspections(facts, site, page)
    standing.tasks += _repairs(site, page)
    for duty in site.duties:
        if not duty.done_on:
            standing.tasks += _duty(duty, permits[duty.permit_id], page)
    standing.suspicions = _suspicions(facts, site)
    standing.site = _at_a_glance(facts, site) if site.is_active(facts.today) else None
    for notice in SiteNotice.objects.filter(permit__in=permits, answered_on=None):
        text = f"{notice.get_kind_display()}, {long_date(notice.happens_on)}{' (late notice)' if notice.late else ''}"
        answer_at, part_of = reverse("answer_site_notice", args=[notice.pk]), [permits[notice.permit_id]]
        standing.tasks.append(
            task(NOTICE, notice, f"{text}: {notice.what[:200]}", page, staff_path=answer_at, part_of=part_of)
        )


def _may_start(facts: Facts, standing: Standing, permit: Permit) -> bool:
    stopped = any(stop.bars in (None, Ref.to(permit)) for stop in standing.stops)
    return standing.item(permit).may_work and not stopped and not close_out_begun(facts.once(findings)[permit.pk])


def _suspicions(facts: Facts, site: Site) -> list[Suspicion]:
    duties = (duty.due_on for duty in site.duties if not duty.done_on)
    for due in (*duties, *(each.due_at for each in site.open_repairs), *(each.expires_on for each in site.permits)):
        facts.passed(due)
    return [Suspicion(each.key, each.practice, each.requirement, each.on, each.text) for each in on_site(site)]


def _at_a_glance(facts: Facts, site: Site) -> ActiveSite:
    days = strip(site, weeks=_WEEKS_IN_A_STRIP)
    facts.passed(days[-1].day)
    overdue = any(repair.is_overdue(facts.now) for repair in site.open_repairs)
    visited_on = max((day_of(each.inspected_at) for each in site.entries if each.by_village), default=None)
    return ActiveSite(days, bool(site.behind), overdue, site.owes_log, site.logs_here, visited_on)


def _inspections(facts: Facts, site: Site, page: str) -> Iterator[Task]:
    schedule = site.schedule
    if all(each.span.last <= facts.today for each in schedule.stretches):  # No stretch ends on a day still to come.
        return
    for day in (*(each.span.first for each in schedule.stretches), *(each.since for each in schedule.places)):
        facts.changes_at(day)
    for after_rain in (False, True):  # One task for each kind, however far behind the site is.
        if missed := [each for each in schedule.behind if bool(each.rain) == after_rain]:
            more = f" {count(len(missed), 'inspection')} like it were missed in a row." if missed[1:] else ""
            yield _inspection(facts, missed[-1], f"{owed_text(missed[-1])} is not in the log.{more}", page)
    for owed in (*schedule.due, *schedule.due_unlogged):
        facts.passed(owed.due_at)
        yield _inspection(facts, owed, due_text(owed), page)


def _inspection(facts: Facts, owed: Owed, text: str, page: str) -> Task:
    if owed.rain:
        name = f"Inspect the site after {owed.rain.inches} inches of rain"
        return task(RAIN, facts.case, text, page, due=owed.due_at, listed_as=name)
    day = day_of(owed.due_at)
    return task(WEEKLY, facts.case, text, page, due=day, from_on=day - ONE_DAY, listed_as="Weekly site inspection")


def _repairs(site: Site, page: str) -> Iterator[Task]:
    for repair in site.open_repairs:
        path, due = reverse("complete_site_repair", args=[repair.pk]), None if repair.awaits_report else repair.due_at
        text, name = f"Make a repair. {repair}", f"Repair due: {repair}"
        yield task(
            REPAIR, repair, text, path, due=due, listed_as=name, staff_text=f"Repair to make. {repair}", staff_path=page
        )
        if repair.time_asked:
            text = f"They ask for more time for a repair. {repair}"
            yield task(MORE_TIME, repair, text, reverse("extend_site_repair", args=[repair.pk]))


def _duty(duty: Duty, permit: Permit, page: str) -> Iterator[Task]:
    text, name = f"{duty}." if duty.due_on else f"{duty}. {duty.entry.text}", f"Due on site: {duty}"
    path = reverse("finish_duty", args=[duty.pk])
    yield task(DUTY, duty, text, path, due=duty.due_on, part_of=[permit], listed_as=name, staff_path=page)
    if duty.kind == CHANNELS and not duty.due_on:
        text, path = (
            f"{duty}. Set a date: it is due by the first freeze or snow cover.",
            reverse("date_duty", args=[duty.pk]),
        )
        yield task(DATE_DUTY, duty, text, path, from_on=freeze_season(duty.began_on), part_of=[permit])
