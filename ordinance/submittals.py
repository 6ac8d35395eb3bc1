"""The documents that each kind of application asks of a given project."""

from collections.abc import Iterator
from dataclasses import dataclass

from ordinance.law import Entry, Law
from ordinance.project import Project
from ordinance.review import Kind
from ordinance.screening import Need, Screening
from ordinance.shoreland import Outcome, ShorelandFinding

# Staff may waive only these two (195-7B(3)(b)).
WAIVABLE = ("preliminary_erosion_plan", "preliminary_stormwater_plan")


@dataclass(frozen=True)
class Scope:
    """What one application has to show."""

    kind: Kind
    project: Project
    large: bool
    erosion_plan: bool
    stormwater_plan: bool
    criteria: frozenset[str] = frozenset()
    shoreland: ShorelandFinding | None = None

    @property
    def small_job(self) -> bool:
        """A narrative, a sketch and a contact are enough (195-9E(1))."""
        return self.kind is Kind.PERMIT and not self.large and not self.stormwater_plan


@dataclass(frozen=True)
class Submittal:
    entry: Entry
    required: bool

    @property
    def kind(self) -> str:
        return self.entry.key.partition(".")[0]


def scope_of(
    kind: Kind,
    project: Project,
    screening: Screening,
    law: Law,
    *,
    relies_on_parent_plan: bool = False,
    criteria: frozenset[str] = frozenset(),
) -> Scope:
    stormwater = screening.needs(Need.STORMWATER_MANAGEMENT) and not relies_on_parent_plan
    # Every permit needs an erosion control plan unless exempt (195-7C(1)(d)), and none is issued on no plan at all.
    erosion = not screening.findings[Need.EROSION_CONTROL].exempt or not stormwater
    if kind is Kind.PRELIMINARY_LETTER:
        erosion = True
        impervious = law.figures["preliminary_impervious_area"].value
        stormwater = project.new_road or project.planned_impervious_sq_ft >= impervious
    return Scope(kind, project, project.is_large(law), erosion, stormwater, criteria)


def submittals_for(scope: Scope, law: Law) -> list[Submittal]:
    entries = law.lists["submittals"]
    return [Submittal(entries[key], required) for key, required in (*_asked(scope), ("other", False))]


def _asked(scope: Scope) -> Iterator[tuple[str, bool]]:
    match scope.kind:
        case Kind.PERMIT if scope.small_job:
            yield "sketch", True
        case Kind.PERMIT:
            yield "site_map.permit", True
            if scope.erosion_plan:
                yield "erosion_plan.permit", True
            if scope.stormwater_plan:
                yield "stormwater_plan.permit", True
                yield "maintenance_agreement.permit", True
            if not scope.project.publicly_funded:
                yield "cost_estimate", False
        case Kind.PRELIMINARY_LETTER:
            yield "site_map.preliminary", True
            yield "preliminary_erosion_plan", True
            if scope.stormwater_plan:
                yield "preliminary_stormwater_plan", True
            yield "maintenance_agreement.preliminary", scope.stormwater_plan
        case Kind.CERTIFICATION:
            yield "plat", True
            yield "maintenance_agreement.certification", scope.stormwater_plan
        case Kind.APPLICABILITY_EXEMPTION:
            yield from (("agency_plans", True), ("agency_permit", True))
            yield from (("as_built.agency", False), ("recorded_agreement.agency", False))
        case Kind.TECHNICAL_EXEMPTION:
            yield from (("exemption_map", True), ("exemption_support", True))
            if "off_site" in scope.criteria:
                yield from (("off_site_as_built", True), ("off_site_agreement", True), ("off_site_fees", False))
        case Kind.SHORELAND:
            yield from ((key, True) for key in _shoreland(scope.shoreland))
        case Kind.PLAN_CHANGE:
            yield "revised_plans", True


def _shoreland(finding: ShorelandFinding | None) -> Iterator[str]:
    yield "shoreland_plan"
    if finding and finding.outcome is Outcome.NEEDS_MITIGATION:
        yield "mitigation_plan"
    if finding and finding.outcome is Outcome.ALLOWED_AS_EXISTING:
        yield "lawful_evidence"
    if finding and finding.has_treated_surface:
        yield from ("runoff_calculation", "treatment_design", "treatment_schedule")
