"""Housekeeping on an application: who has it, waivers, and the plat meeting."""

from collections.abc import Sequence
from datetime import date, datetime

from accounts.models import Role, User
from accounts.refusals import Refused
from cases import outbox
from cases.access import DESK, REVIEWER, STAFF, staff_on
from cases.calendar import office_calendar
from cases.formatting import listed, long_date
from cases.law import law
from cases.timeline import record
from ordinance.project import LandDivision
from ordinance.review import Kind, earliest_plat_meeting
from ordinance.submittals import WAIVABLE
from reviews.letters.common import facts_of, say
from reviews.models import Application
from reviews.services.guards import acting_on, require_open, require_undecided
from reviews.versions import kind_label


def assign(application: Application, *, to: User | None, actor: User, now: datetime) -> None:
    with acting_on(application, actor=actor, now=now, needs=STAFF) as application:
        require_open(application)
        case = application.case
        if to and to not in staff_on(case, Role.REVIEWER):
            raise Refused(f"{to.name} is not a reviewer, or is a party to this case.", field="to")
        if to == application.assignee:
            return
        application.assignee = to
        application.save()
        record(case, "assigned", f"Assigned to {to.name if to else 'nobody'}", actor=actor, now=now)
        if to and to != actor:
            running = application.state == Application.State.IN_REVIEW
            text = say("assignment_notice", **facts_of(application), by=actor.name, running=running)
            outbox.tell([to], text, case=case, now=now, for_staff=True)


def waive(application: Application, *, plans: Sequence[str], reason: str, actor: User, now: datetime) -> None:
    """195-7B(3)(b). The permit application must still have the plans."""
    with acting_on(application, actor=actor, now=now, needs=REVIEWER) as application:
        require_undecided(application)
        if application.kind != Kind.PRELIMINARY_LETTER or not set(plans) <= set(WAIVABLE):
            raise Refused("Only the preliminary erosion control and stormwater management plans can be waived.")
        application.waived = list(plans)
        application.save()
        summary = f"Waived: {listed(kind_label(plan).lower() for plan in plans) or 'nothing'}"
        record(application.case, "waived", summary, detail=reason, actor=actor, now=now, shared=True)


def earliest_meeting(application: Application) -> date | None:
    """Only a preliminary plat has an interdepartmental meeting."""
    if application.kind != Kind.PRELIMINARY_LETTER or not application.received_on:
        return None
    if application.filed.answers.land_division != LandDivision.SUBDIVISION:
        return None
    return earliest_plat_meeting(application.received_on, office_calendar(application.received_on), law())


def schedule_meeting(application: Application, *, on: date, actor: User, now: datetime) -> None:
    with acting_on(application, actor=actor, now=now, needs=DESK) as application:
        earliest, wait = earliest_meeting(application), law().figures["plat_meeting"]
        if earliest is None:
            raise Refused("Only a preliminary plat has an interdepartmental review meeting.")
        if application.state == Application.State.WITHDRAWN:
            raise Refused("This application has been withdrawn.")
        if on < earliest:
            message = f"The meeting cannot be before {long_date(earliest)}, {wait} after filing ({wait.section})."
            raise Refused(message, field="on")
        application.meeting_on = on
        application.save()
        summary = f"Interdepartmental review meeting set for {long_date(on)}"
        record(application.case, "meeting", summary, actor=actor, now=now, shared=True)
