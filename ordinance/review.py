"""The kinds of application that the ordinance names, and its dates for reviewing them (195-7F)."""

from datetime import date, timedelta
from enum import StrEnum

from ordinance.law import Figure, Law
from ordinance.project import Project
from ordinance.working_days import WorkingCalendar


class Kind(StrEnum):
    """Names for rules that single one out. Each is declared in `reviews/kinds/`, and a new one needs no name here."""

    PERMIT = "permit"
    PRELIMINARY_LETTER = "preliminary_letter"
    CERTIFICATION = "certification"
    APPLICABILITY_EXEMPTION = "applicability_exemption"
    TECHNICAL_EXEMPTION = "technical_exemption"
    SHORELAND = "shoreland"
    AMENDMENT = "amendment"
    PLAN_CHANGE = "plan_change"
    TRANSFER = "transfer"
    PARTIAL_RELEASE = "partial_release"


def permit_review_length(project: Project, law: Law) -> Figure:
    return law.figures["long_review" if project.is_large(law) else "short_review"]


def is_between_clauses(kind: str, project: Project, law: Law) -> bool:
    """Exactly one acre is neither "less than" nor "greater than" one, so staff should keep to the shorter period."""
    return kind == Kind.PERMIT and project.disturbed_sq_ft == law.figures["large_site"].value


def last_day_to_amend(expires_on: date, law: Law) -> date:
    return expires_on - timedelta(days=int(law.figures["amendment_notice"]))


def earliest_plat_meeting(submitted: date, calendar: WorkingCalendar, law: Law) -> date:
    return calendar.add_working_days(submitted, int(law.figures["plat_meeting"]))
