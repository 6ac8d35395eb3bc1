"""Every date that is still running on some cases, whether the office or the applicant must meet it."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from django.db.models import QuerySet

from cases.clock import day_of
from cases.models import Case
from enforcement.models import Action, Appeal
from permits.models import Assurance, Permit
from permits.models.construction import Duty, Repair
from permits.models.practices import Practice, UpkeepNotice
from portal.api.shapes import DeadlineKind as Kind
from portal.api.shapes import DeadlineRecord
from portal.finding.statuses import filed_as_of
from reviews.models import Application

_Found = Iterator[tuple[Kind, date, Case, str, Any]]


def deadlines(cases: QuerySet[Case], today: date) -> list[DeadlineRecord]:
    """Soonest first. A review or permit whose day has passed is settled by law, so it is no longer here."""
    found = [
        DeadlineRecord(
            kind=kind, due_on=due_on, overdue=due_on < today, case=case.number, what=what, path=page.get_absolute_url()
        )
        for part in (_permitting, _site_work, _upkeep, _enforcement)
        for kind, due_on, case, what, page in part(cases, today)
    ]
    return sorted(found, key=lambda each: (each.due_on, each.case, each.kind, each.what))


def _on(model: Any, cases: QuerySet[Case], case: str = "case") -> QuerySet[Any]:
    return model.objects.filter(**{f"{case}__in": cases}).select_related(case)


def _permitting(cases: QuerySet[Case], today: date) -> _Found:
    running = filed_as_of(today).filter(case__in=cases, standing=Application.State.IN_REVIEW)
    for each in running.select_related("case", "period"):
        yield Kind.REVIEW, each.clock.due_on, each.case, f"Answer the {each.name}", each
    for permit in _on(Permit, cases).filter(state=Permit.State.ACTIVE, expires_on__gte=today):
        yield Kind.PERMIT_EXPIRY, permit.expires_on, permit.case, f"Permit {permit.number} expires", permit
    for held in _on(Assurance, cases).filter(state__in=Assurance.SECURING).exclude(expires_on=None):
        yield Kind.ASSURANCE_EXPIRY, held.expires_on, held.case, f"{held} expires", held.case


def _site_work(cases: QuerySet[Case], today: date) -> _Found:
    open_permits = Permit.objects.exclude(state__in=[Permit.State.TERMINATED, Permit.State.VOID])
    for repair in _on(Repair, cases, "inspection__case").filter(done_at=None, inspection__strike=None):
        yield Kind.SITE_REPAIR, day_of(repair.due_at), repair.case, str(repair), repair.case
    for duty in _on(Duty, cases, "permit__case").filter(done_on=None, permit__in=open_permits).exclude(due_on=None):
        yield Kind.SITE_DUTY, duty.due_on, duty.case, str(duty), duty.permit


def _upkeep(cases: QuerySet[Case], today: date) -> _Found:
    for bmp in _on(Practice, cases).filter(state=Practice.State.IN_SERVICE).exclude(next_inspection_on=None):
        yield Kind.BMP_INSPECTION, bmp.next_inspection_on, bmp.case, f"Inspect {bmp}", bmp
    for notice in _on(UpkeepNotice, cases, "practice__case").filter(state=UpkeepNotice.State.WAITING):
        yield Kind.BMP_NOTICE, notice.due_on, notice.case, f"{notice.title}: {notice.practice}", notice.practice


def _enforcement(cases: QuerySet[Case], today: date) -> _Found:
    # Those that will be overdue some day, which leaves out any that an appeal has stayed.
    for action in Action.objects.overdue(date.max).filter(violation__case__in=cases).select_related("violation__case"):
        yield Kind.REMEDIAL_ACTION, action.due_on, action.violation.case, action.text, action.violation
    for appeal in _on(Appeal, cases).filter(state=Appeal.State.HEARING_SET):
        yield Kind.HEARING, day_of(appeal.hearing_at), appeal.case, f"Hearing of appeal {appeal.number}", appeal
