"""An application's page as staff see it."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cases import clock
from cases.services.fees.account import balance
from cases.services.parties import parties_on
from ordinance.screening import Reason
from portal.applications.clock_picture import time_left
from portal.shared.timeline import entries_for
from reviews.assessment import Assessment
from reviews.models import Application
from reviews.services import filing, housekeeping
from reviews.services.recounts import can_extend


def review_page(request: HttpRequest, application: Application, context: dict[str, Any]) -> HttpResponse:
    notes = application.case.events.filter(kind="note")
    found, running = context["found"], application.state == Application.State.IN_REVIEW
    period = application.clock
    context |= {
        "time_left": time_left(application, clock.today()) if running else None,
        "unsent": application.unsent_letters().only("case", "title"),
        "decision_unsent": application.unsent_decision(),
        "hours": application.review_time.filter(struck_on=None).select_related("reviewer"),
        "notes": entries_for(notes.reverse()),
        "answers": _worth_reading(application),
        "findings": _findings(found),
        "owing": balance(application.case),
        "approve_label": application.legal_kind.approve_label or "Approve",
        "advised_by": running and filing.safer_due_date(application),
        "miscounted": running and application.has_legal_clock and int(found.review_length) != period.length,
        "earliest_meeting": housekeeping.earliest_meeting(application),
        "can_extend": can_extend(application),
    }
    return render(request, "reviews/review.html", context)


def _worth_reading(application: Application) -> list[tuple[str, list[list[str]]]]:
    """The answers, less those that are "No" and those that the case's header gives. The version's page has them all."""
    case = application.case
    people = {each.name for each in parties_on(case)} if application.has_legal_clock else set()
    groups = []
    for heading, rows in application.filed.summary:
        rows = [row for row in rows if row[1] not in ("No", case.title, case.address)]
        rows = [row for row in rows if row[1].partition("\n")[0] not in people]
        if rows and heading != "Documents":
            groups.append((heading, rows))
    return groups


def _findings(found: Assessment) -> list[tuple[Reason, list[str]]]:
    """One reason for each thing that is needed or excused, and the other sections that call for the same."""
    if found.area_unknown:
        return [(each, []) for each in found.reasons]
    findings = [each for each in found.screening.findings.values() if each.applies or each.exempt]
    lines = {each.reasons[0]: [other.section for other in each.reasons[1:]] for each in findings}
    notes = [each for each in found.screening.notes if each.section != found.review_length.section]  # The clock has it.
    return [*lines.items(), *((each, []) for each in notes)]
