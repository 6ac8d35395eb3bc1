"""The kinds of application, how long each may be reviewed, and what silence means (195-7F)."""

from datetime import date, timedelta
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
    SHORELAND = "shoreland"
    AMENDMENT = "amendment"
    PLAN_CHANGE = "plan_change"
    TRANSFER = "transfer"
    PARTIAL_RELEASE = "partial_release"

    @property
    def label(self) -> str:
        return _LABELS[self]

    @property
    def has_legal_clock(self) -> bool:
        """The others get the office's own target, and never lapse."""
        return self in ON_THE_CLOCK

    @property
    def goes_to_authorities(self) -> bool:
        """Under 195-7F(1) silence approves nothing: the applicant only goes on without the letter."""
        return self in (Kind.PRELIMINARY_LETTER, Kind.CERTIFICATION)

    @property
    def silence_approves(self) -> bool:
        return self.has_legal_clock and not self.goes_to_authorities

    @property
    def changes_a_permit(self) -> bool:
        return self in PERMIT_CHANGES


ON_THE_CLOCK = (
    Kind.PERMIT,
    Kind.PRELIMINARY_LETTER,
    Kind.CERTIFICATION,
    Kind.APPLICABILITY_EXEMPTION,
    Kind.TECHNICAL_EXEMPTION,
)
PERMIT_CHANGES = (Kind.AMENDMENT, Kind.PLAN_CHANGE, Kind.TRANSFER, Kind.PARTIAL_RELEASE)

_LABELS = {
    Kind.PERMIT: "Stormwater permit",
    Kind.PRELIMINARY_LETTER: "Preliminary review letter",
    Kind.CERTIFICATION: "Certification of compliance",
    Kind.APPLICABILITY_EXEMPTION: "Applicability exemption",
    Kind.TECHNICAL_EXEMPTION: "Technical exemption",
    Kind.SHORELAND: "Shoreland permit",
    Kind.AMENDMENT: "Permit amendment",
    Kind.PLAN_CHANGE: "Plan change",
    Kind.TRANSFER: "Permit transfer",
    Kind.PARTIAL_RELEASE: "Partial release",
}


def review_length(kind: Kind, project: Project, law: Law) -> Figure:
    if not kind.has_legal_clock:
        raise ValueError(f"The ordinance sets no review period for a {kind.label.lower()}.")
    if kind.goes_to_authorities:
        return law.figures["letter_review"]
    if kind is Kind.TECHNICAL_EXEMPTION or (kind is Kind.PERMIT and project.is_large(law)):
        return law.figures["long_review"]
    return law.figures["short_review"]


def is_between_clauses(kind: Kind, project: Project, law: Law) -> bool:
    """Exactly one acre is neither "less than" nor "greater than" one, so staff should keep to the shorter period."""
    return kind is Kind.PERMIT and project.disturbed_sq_ft == law.figures["large_site"].value


def last_day_to_amend(expires_on: date, law: Law) -> date:
    return expires_on - timedelta(days=int(law.figures["amendment_notice"]))


def earliest_plat_meeting(submitted: date, calendar: WorkingCalendar, law: Law) -> date:
    return calendar.add_working_days(submitted, int(law.figures["plat_meeting"]))
