"""The checklist for one project: only the parts of the ordinance's lists that apply to it (195-10C)."""

from dataclasses import dataclass
from typing import Any

from ordinance.law import Law
from ordinance.project import LandDivision
from ordinance.review import Kind
from ordinance.submittals import Scope


@dataclass(frozen=True)
class Item:
    section: str  # Also its key: no checklist has a section twice.
    text: str


@dataclass(frozen=True)
class Group:
    title: str
    section: str
    items: tuple[Item, ...]


def checklist_for(scope: Scope, law: Law) -> list[Group]:
    tags = _tags(scope, law)
    groups = []
    for group in law.checklists:
        if _applies(group, tags):
            items = tuple(Item(row["section"], row["text"]) for row in group["items"] if _applies(row, tags))
            if items:
                groups.append(Group(group["title"], group["section"], items))
    return groups


def _tags(scope: Scope, law: Law) -> dict[str, bool]:
    """Every tag that checklists.toml may use, and whether it is true of this application."""
    project = scope.project
    # 195-7B(3)(a)[3], 195-7C(1)(c) and 195-10E(2)(b) each ask for the map; a small job's sketch stands in for it.
    site_map = scope.kind in (Kind.PRELIMINARY_LETTER, Kind.PERMIT, Kind.TECHNICAL_EXEMPTION) and not scope.small_job
    return {
        **{kind: kind == scope.kind for kind in (*Kind, scope.kind)},
        **{f"claims_{key}": key in scope.criteria for key in law.lists["exemption_criteria"]},
        "site_map": site_map,
        "erosion_plan": scope.erosion_plan,
        "stormwater_plan": scope.stormwater_plan,
        "small_site": not scope.large,
        "large_site": scope.large,
        "land_division": project.land_division is not LandDivision.NONE,
        "utility": project.linear_ft > 0,
        "bmp_maintenance": project.bmp_maintenance,
        "privately_funded": not project.publicly_funded,
    }


def _applies(row: dict[str, Any], tags: dict[str, bool]) -> bool:
    when = row.get("when", [])
    # A misspelled tag would otherwise hide a requirement from every applicant.
    if unknown := [tag for tag in when if tag not in tags]:
        raise ValueError(f"checklists.toml: {row['section']} has an unknown tag: {', '.join(unknown)}.")
    return all(tags[tag] for tag in when)
