"""What an application has to show for a given project."""

from dataclasses import dataclass

from ordinance.law import Entry, Law
from ordinance.project import Project
from ordinance.review import Kind
from ordinance.screening import Need, Screening
from ordinance.shoreland import ShorelandFinding

# Staff may waive only these two (195-7B(3)(b)).
WAIVABLE = ("preliminary_erosion_plan", "preliminary_stormwater_plan")


@dataclass(frozen=True)
class Scope:
    """What one application has to show."""

    kind: str
    project: Project
    large: bool
    erosion_plan: bool
    stormwater_plan: bool
    criteria: frozenset[str] = frozenset()
    shoreland: ShorelandFinding | None = None

    @property
    def small_job(self) -> bool:
        """A narrative, a sketch and a contact are enough (195-9E(1))."""
        return self.kind == Kind.PERMIT and not self.large and not self.stormwater_plan


@dataclass(frozen=True)
class Submittal:
    entry: Entry
    required: bool

    @property
    def kind(self) -> str:
        return self.entry.key.partition(".")[0]


def scope_of(
    kind: str,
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
    if kind == Kind.PRELIMINARY_LETTER:
        erosion = True
        impervious = law.figures["preliminary_impervious_area"].value
        stormwater = project.new_road or project.planned_impervious_sq_ft >= impervious
    return Scope(kind, project, project.is_large(law), erosion, stormwater, criteria)
