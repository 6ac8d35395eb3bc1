"""Who needs what (195-6, 195-7B(2), 195-7D(1)). Screening is advice: staff may determine otherwise."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from ordinance.law import Law, figure_text
from ordinance.project import Activity, LandDivision, Project
from ordinance.review import permit_review_length


class Need(StrEnum):
    EROSION_CONTROL = "erosion_control"
    STORMWATER_MANAGEMENT = "stormwater_management"
    PRELIMINARY_LETTER = "preliminary_letter"
    CERTIFICATION = "certification"

    @property
    def label(self) -> str:
        return _NEEDS[self][0]


# Each need's name, and the section under which staff may require it of any project.
_NEEDS = {
    Need.EROSION_CONTROL: ("An erosion control plan", "erosion_determination"),
    Need.STORMWATER_MANAGEMENT: ("A stormwater management plan", "stormwater_determination"),
    Need.PRELIMINARY_LETTER: ("A preliminary review letter", "preliminary_determination"),
    Need.CERTIFICATION: ("A certification of compliance", "certification_determination"),
}

_EXEMPT_FROM_ALL = {
    Activity.AGRICULTURE: "Planting, growing, harvesting and pasturing are exempt. A farm's buildings are not.",
    Activity.STATE_PROJECT: "Work that state or federal law exempts, such as a state agency's project, is exempt here.",
    Activity.SEPTIC: "Installing or maintaining a private septic system is exempt.",
}
_EXEMPT_FROM_EROSION_CONTROL = {
    Activity.NONMETALLIC_MINING: "Mining under a reclamation permit is exempt from the erosion control rules.",
    Activity.PLOWED_OR_BORED_UTILITY: (
        "A utility line plowed or bored in, outside ditches and channels, is exempt from the erosion control rules."
    ),
}


@dataclass(frozen=True)
class Reason:
    section: str
    text: str


@dataclass(frozen=True)
class Finding:
    applies: bool
    reasons: tuple[Reason, ...]
    exempt: bool = False  # Excused from the rule, rather than below its thresholds.


@dataclass(frozen=True)
class Determination:
    """Staff's word on one need, which overrides the thresholds."""

    need: Need
    applies: bool
    reason: str

    def section(self, law: Law) -> str:
        return law.cite(_NEEDS[self.need][1] if self.applies else "other_exemption")


@dataclass(frozen=True)
class Screening:
    findings: dict[Need, Finding]
    fee_exempt: bool
    review_working_days: int | None
    notes: tuple[Reason, ...]

    def needs(self, need: Need) -> bool:
        return self.findings[need].applies

    @property
    def permit_required(self) -> bool:
        return self.needs(Need.EROSION_CONTROL) or self.needs(Need.STORMWATER_MANAGEMENT)

    @property
    def reasons(self) -> list[Reason]:
        found = [reason for finding in self.findings.values() for reason in finding.reasons]
        return list(dict.fromkeys([*found, *self.notes]))


def screen(project: Project, law: Law, determinations: Sequence[Determination] = ()) -> Screening:
    if project.activity in _EXEMPT_FROM_ALL:
        exempt = Finding(False, (Reason(law.cite(project.activity), _EXEMPT_FROM_ALL[project.activity]),), True)
        findings = dict.fromkeys(Need, exempt)
    else:
        findings = {
            Need.EROSION_CONTROL: _erosion_control(project, law),
            Need.STORMWATER_MANAGEMENT: _stormwater_management(project, law),
            Need.PRELIMINARY_LETTER: _any_of(_preliminary_triggers(project, law)),
            Need.CERTIFICATION: _any_of(_certification_triggers(project, law)),
        }
    for said in determinations:
        reason = Reason(said.section(law), f"We determined: {said.reason}")
        findings[said.need] = Finding(said.applies, (reason,), exempt=not said.applies)

    days, notes, area = None, [], law.figures["disturbed_area"]
    paves_enough = project.new_impervious_sq_ft >= area.value
    if findings[Need.EROSION_CONTROL].applies or findings[Need.STORMWATER_MANAGEMENT].applies:
        length = permit_review_length(project, law)
        days = int(length)
        notes.append(Reason(length.section, f"We have {length} to review a permit application of this size."))
    elif paves_enough and not findings[Need.EROSION_CONTROL].exempt:
        text = f"Ground that is built on or paved counts as disturbed. Check that area: a permit starts at {area}."
        notes.append(Reason(area.section, text))
    if project.publicly_funded:
        text = f"Work paid for solely by the {law.government}, state or federal government owes no fee."
        notes.append(Reason(law.cite("fee_exemption"), text))
    return Screening(findings, project.publicly_funded, days, tuple(notes))


def _any_of(triggers: Iterator[Reason], otherwise: Reason | None = None) -> Finding:
    met = tuple(triggers)
    return Finding(bool(met), met or ((otherwise,) if otherwise else ()))


def _erosion_control(project: Project, law: Law) -> Finding:
    house, area, earthwork, trench = (
        law.figures[name] for name in ("house_area", "disturbed_area", "earthwork", "trench_length")
    )
    if project.activity in _EXEMPT_FROM_EROSION_CONTROL:
        text = _EXEMPT_FROM_EROSION_CONTROL[project.activity]
        return Finding(False, (Reason(law.cite(project.activity), text),), exempt=True)
    if project.activity is Activity.ONE_TWO_FAMILY and project.disturbed_sq_ft < house.value:
        text = f"A one- or two-family home that disturbs under {house} follows the state dwelling code's erosion rules."
        return Finding(False, (Reason(house.section, text),), exempt=True)
    below = (
        f"The work disturbs less than {area}, moves no more than {earthwork} of earth, "
        f"and has less than {trench} of trench or ditch."
    )
    return _any_of(_erosion_triggers(project, law), Reason(law.cite("erosion_control"), below))


def _erosion_triggers(project: Project, law: Law) -> Iterator[Reason]:
    area, earthwork, trench = (law.figures[name] for name in ("disturbed_area", "earthwork", "trench_length"))
    moved = project.excavation_cu_yd + project.fill_cu_yd
    if project.disturbed_sq_ft >= area.value:
        text = f"The work disturbs {figure_text(project.disturbed_sq_ft)} sq ft. A permit starts at {area}."
        yield Reason(area.section, text)
    if moved > earthwork.value:
        text = f"Digging and filling come to {figure_text(moved)} cubic yards, which is more than {earthwork}."
        yield Reason(earthwork.section, text)
    if project.linear_ft >= trench.value:
        text = (
            f"The work runs along {figure_text(project.linear_ft)} ft of trench or ditch. A permit starts at {trench}."
        )
        yield Reason(trench.section, text)
    if project.bmp_maintenance:
        yield Reason(
            law.cite("bmp_maintenance"), "Work on an existing pond or other stormwater practice needs a permit."
        )


def _stormwater_management(project: Project, law: Law) -> Finding:
    below = f"There is no subdivision or new road, and added hard surface stays under {law.figures['impervious_area']}."
    return _any_of(_stormwater_triggers(project, law), Reason(law.cite("stormwater_management"), below))


def _stormwater_triggers(project: Project, law: Law) -> Iterator[Reason]:
    limit = law.figures["impervious_area"]
    total = project.planned_impervious_sq_ft + project.built_since_1998_sq_ft
    # Old pavement alone makes no development: something must be added, or the land divided.
    develops = project.planned_impervious_sq_ft > 0 or project.land_division is not LandDivision.NONE
    if project.land_division is LandDivision.SUBDIVISION:
        yield Reason(law.cite("subdivision"), "Every subdivision needs a stormwater management plan.")
    if develops and total >= limit.value:
        yield Reason(
            limit.section,
            f"Hard surface planned or built since {law.impervious_baseline.year} comes to {figure_text(total)} sq ft. "
            f"A stormwater management plan is needed from {limit}.",
        )
    if project.new_road:
        yield Reason(law.cite("new_road"), "A new public or private road needs a stormwater management plan.")


def _preliminary_triggers(project: Project, law: Law) -> Iterator[Reason]:
    area, impervious = law.figures["preliminary_disturbed_area"], law.figures["preliminary_impervious_area"]
    first = "needs a preliminary review letter before any zoning or land division approval."
    if project.land_division is LandDivision.SUBDIVISION:
        yield Reason(law.cite("preliminary_plat"), "A preliminary plat needs a preliminary review letter.")
    if project.disturbed_sq_ft >= area.value:
        yield Reason(area.section, f"Disturbing {area} or more {first}")
    if project.new_road:
        yield Reason(law.cite("preliminary_road"), f"A new road {first}")
    if project.planned_impervious_sq_ft >= impervious.value:
        yield Reason(impervious.section, f"Adding {impervious} or more of hard surface {first}")


def _certification_triggers(project: Project, law: Law) -> Iterator[Reason]:
    impervious = law.figures["certification_impervious_area"]
    first = "needs a certification of compliance before it is recorded."
    if project.land_division is LandDivision.SUBDIVISION:
        yield Reason(law.cite("certification_plat"), "A final plat needs a certification of compliance.")
    if project.land_division is LandDivision.CSM:
        if project.planned_impervious_sq_ft >= impervious.value:
            yield Reason(impervious.section, f"A survey map that leads to {impervious} or more of hard surface {first}")
        if project.new_road:
            yield Reason(law.cite("certification_road"), f"A survey map with a new road {first}")
