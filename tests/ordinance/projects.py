"""Short ways to describe a project under Merton's chapter."""

from decimal import Decimal
from typing import Any

from ordinance.project import Project
from ordinance.review import Kind
from ordinance.screening import screen
from ordinance.submittals import Scope, scope_of
from ordinance.towns import load

LAW = load()
ACRE = 43_560
HALF_ACRE = 21_780
ON_THE_CLOCK = (  # 195-7F
    Kind.PERMIT,
    Kind.PRELIMINARY_LETTER,
    Kind.CERTIFICATION,
    Kind.APPLICABILITY_EXEMPTION,
    Kind.TECHNICAL_EXEMPTION,
)


def project(**facts: Any) -> Project:
    """Quantities may be plain numbers."""
    exact: dict[str, Any] = {
        name: Decimal(str(value)) if type(value) in (int, float) else value for name, value in facts.items()
    }
    return Project(**exact)


def scope(kind: Kind, *, criteria: tuple[str, ...] = (), relies_on_parent_plan: bool = False, **facts: Any) -> Scope:
    work = project(**facts)
    return scope_of(
        kind, work, screen(work, LAW), LAW, relies_on_parent_plan=relies_on_parent_plan, criteria=frozenset(criteria)
    )
