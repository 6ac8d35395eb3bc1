"""What a maintenance agreement must provide for each permanent practice (195-12B)."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from ordinance.law import Entry, Law, figure_text


@dataclass(frozen=True)
class Siting:
    name: str
    access_ft: Decimal | None
    shared: bool = False
    on_outlot: bool = False
    well_fed: bool = False


@dataclass(frozen=True)
class Flag:
    provision: str
    section: str
    text: str
    bars_approval: bool = False


def flags(siting: Siting, law: Law, *, land_division: bool) -> Iterator[Flag]:
    least = law.figures["access_easement"]
    if siting.access_ft is None:
        yield Flag("access", least.section, f"{siting.name}: no access easement is given. It must be {least} or wider.")
    elif siting.access_ft < least.value:
        width = figure_text(siting.access_ft)
        text = f"{siting.name}: the access easement is {width} ft wide. It must be {least} or wider."
        yield Flag("access", least.section, text, bars_approval=True)
    if siting.shared and not siting.on_outlot:
        rule = "A new land division must put it on one." if land_division else "Check that its owners maintain it."
        text = f"{siting.name} takes runoff from more than one lot and is not on an outlot. {rule}"
        yield Flag("ownership", law.cite("agreement_outlots"), text)
    if siting.well_fed:
        text = f"{siting.name} would be topped up from a well, which needs the {law.government}'s approval."
        yield Flag("plan", law.cite("agreement_well"), text)


def schedule(kind: str, law: Law, *, plantings: bool = False) -> list[Entry]:
    """Each entry's text is a task, and its title says how often."""
    groups = {"every", kind, *(["plantings"] if plantings else [])}
    return [task for key, task in law.lists["upkeep_tasks"].items() if key.partition(".")[0] in groups]


def first_day_modified(notice_given: date, law: Law) -> date:
    """The day of notice is not counted, and the last day must have ended."""
    return notice_given + timedelta(days=int(law.figures["modification_notice"]) + 1)
