"""The kinds of application, how long each may be reviewed, and what silence means (195-7F)."""

from datetime import date
from enum import StrEnum

from ordinance.law import Figure, Law
from ordinance.project import Project
from ordinance.working_days import WorkingCalendar


class Kind(StrEnum):
    PERMIT = "permit"
    PRELIMINARY_LETTER = "preliminary_letter"
    CERTIFICATION = "certification"
    APPLICABILITY_EXEMPTION = "applicability_exemption"
    TECHNICAL_EXEMPTION = "technical_exemption"

    @property
    def label(self) -> str:
        return _LABELS[self]

    @property
    def silence_approves(self) -> bool:
        """Under 195-7F(1) silence approves nothing: the applicant only goes on without the letter."""
        return self not in (Kind.PRELIMINARY_LETTER, Kind.CERTIFICATION)


_LABELS = {
    Kind.PERMIT: "Stormwater permit",
    Kind.PRELIMINARY_LETTER: "Preliminary review letter",
    Kind.CERTIFICATION: "Certification of compliance",
    Kind.APPLICABILITY_EXEMPTION: "Applicability exemption",
    Kind.TECHNICAL_EXEMPTION: "Technical exemption",
}


def review_length(kind: Kind, project: Project, law: Law) -> Figure:
    if not kind.silence_approves:
        return law.figures["letter_review"]
    if kind is Kind.TECHNICAL_EXEMPTION or (kind is Kind.PERMIT and project.is_large(law)):
        return law.figures["long_review"]
    return law.figures["short_review"]


def is_between_clauses(kind: Kind, project: Project, law: Law) -> bool:
    """Exactly one acre is neither "less than" nor "greater than" one, so staff should keep to the shorter period."""
    return kind is Kind.PERMIT and project.disturbed_sq_ft == law.figures["large_site"].value


def earliest_plat_meeting(submitted: date, calendar: WorkingCalendar, law: Law) -> date:
    return calendar.add_working_days(submitted, int(law.figures["plat_meeting"]))
