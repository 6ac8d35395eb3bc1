"""How much must soak in at each discharge point, and where it may (195-10D(3))."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from ordinance.design.figures import Infiltration, Practice, Source
from ordinance.design.findings import Check, Checker, Status, amount
from ordinance.design.rows import key_of
from ordinance.law import SQ_FT_PER_ACRE, Law

_VOLUME, _FLOOR = "Infiltration volume a year", "Infiltration in the 2-year storm"
_ROOFS = (Source.ROOF_SURFACE, Source.ROOF_SUBSURFACE)


def volumes(row: Infiltration, practices: Sequence[Practice], law: Law) -> Iterator[Check]:
    check, slow = Checker("infiltration", row.point), law.figures["slow_soil"]
    is_slow = row.soil_rate is not None and row.soil_rate < slow.value
    barred = [
        each.name
        for each in practices
        if key_of(each.point) in ("", key_of(row.point)) and any(found.misses for found in _prohibitions(each, law))
    ]
    for found in (_volume(check, row, law), _floor(check, row, law)):
        if found.status is Status.MEETS and barred:
            why = f"Nothing infiltrated at {', '.join(barred)} is credited. Give the figures without it."
            found = replace(found, status=Status.NEEDS_FIGURE, note=why)
        if is_slow and found.status in (Status.MISSES, Status.NEEDS_FIGURE):
            why = f"The soil takes {amount(row.soil_rate or Decimal(0), slow.unit)}, less than {slow}."
            if row.soil_cannot_be_improved:
                note = f"{why} The exemption holds only if the office agrees that improving it is impracticable."
                found = replace(found, status=Status.NOT_APPLICABLE, section=slow.section, note=note)
            else:
                found = found.noted(f"{why} The office may exempt it if it cannot be improved ({slow.section}).")
        yield found


def _imperviousness(percent: Decimal, law: Law) -> str:
    return next((tier for tier in ("low", "medium") if percent <= law.figures[f"{tier}_imperviousness"].value), "high")


def _volume(check: Checker, row: Infiltration, law: Law) -> Check:
    if row.impervious_percent is None or row.before_cu_ft is None:
        wanted = "Give the connected impervious share and the volume before development."
        return check.needs(_VOLUME, law.cite("infiltration_low"), wanted)
    tier = _imperviousness(row.impervious_percent, law)
    share, cap = law.figures[f"infiltration_{tier}"], law.figures[f"infiltration_area_{tier}"]
    given = None if row.after_cu_ft is None else row.after_cu_ft + (row.reused_cu_ft or 0)
    limit = replace(share, value=row.before_cu_ft * share.value / 100, unit="cu ft")
    found = check.compare(_VOLUME, given, "At least", limit)
    found = found.noted(f"{amount(share.value, share.unit)} of predevelopment, for {tier} imperviousness.")
    if row.reused_cu_ft:
        found = found.noted(f"Counts {amount(row.reused_cu_ft, 'cu ft')} reused ({law.cite('reuse_credit')}).")
    if found.status is Status.MEETS:
        return found
    of_site = f"{amount(cap.value, cap.unit)} of the site"
    if row.site_acres is None or row.effective_sq_ft is None:
        return found.noted(f"An effective infiltration area of {of_site} would also meet it.")
    most = row.site_acres * SQ_FT_PER_ACRE * cap.value / 100
    if row.effective_sq_ft < most:
        return found.noted(f"An effective area of {amount(most, 'sq ft')}, {of_site}, would also meet it.")
    by_area = check.compare(_VOLUME, row.effective_sq_ft, "At least", replace(cap, value=most, unit="sq ft"))
    return by_area.noted(f"Met by area: no more than {of_site} has to be given to infiltration.")


def _floor(check: Checker, row: Infiltration, law: Law) -> Check:
    """Note b of Table 2. The area cap does not excuse it."""
    share, percent = law.figures["two_year_infiltration"], row.impervious_percent
    if row.low_density_residential is False or (percent is not None and _imperviousness(percent, law) != "low"):
        return check.skip(_FLOOR, share.section, "Note b is for low-density residential development.")
    if row.low_density_residential is None:
        return check.needs(_FLOOR, share.section, "Say whether this is low-density residential development.")
    if row.storm_runoff_cu_ft is None:
        return check.needs(_FLOOR, share.section, "Give the 2-year storm's runoff after development.")
    limit = replace(share, value=row.storm_runoff_cu_ft * share.value / 100, unit="cu ft")
    found = check.compare(_FLOOR, row.storm_infiltrated_cu_ft, "At least", limit)
    return found.noted(f"Note b: {amount(share.value, share.unit)} of that storm's runoff.")


def practice(row: Practice, law: Law) -> Iterator[Check]:
    check, section = Checker("practices", row.name), law.cite("separation_other")
    separation = "Separation from groundwater and bedrock"
    if row.source is None:
        yield check.needs("Pretreatment, separation and soil", section, "Say where the runoff comes from.")
    elif row.source is Source.PARKING:
        yield check.expect("Pretreatment", row.pretreated, True, law.cite("pretreatment"))
    else:
        yield check.skip("Pretreatment", law.cite("pretreatment"), "It is for nonresidential parking and roads.")
    if row.source is Source.ROOF_SURFACE:
        yield check.skip(separation, section, "Table 3 sets none for roofs that drain to a surface practice.")
    elif row.source:
        yield check.compare(separation, row.separation_ft, "At least", law.figures[f"separation_{row.source}"])
        if row.source is Source.ROOF_SUBSURFACE:
            yield check.expect("Soil finer than coarse sand", row.finer_than_coarse_sand, True, section)
        else:
            yield _filtering_layer(row, law)
    yield from _prohibitions(row, law)


def _filtering_layer(row: Practice, law: Law) -> Check:
    def layer(depth: Decimal, fines: Decimal) -> str:
        return f"{amount(depth, 'ft')} with {amount(fines, 'percent')} fines"

    figures = law.figures
    soils = [(figures[f"{s}_layer_depth"].value, figures[f"{s}_layer_fines"].value) for s in ("thin", "thick")]
    required = f"At least {', or '.join(layer(*soil) for soil in soils)}"
    found = Check("practices", row.name, "Filtering layer", Status.NEEDS_FIGURE, law.cite("separation_other"), required)
    if row.layer_ft is not None and row.fines_percent is not None:
        meets = any(row.layer_ft >= depth and row.fines_percent >= fines for depth, fines in soils)
        found = replace(found, status=Status.MEETS if meets else Status.MISSES)
        found = replace(found, given=layer(row.layer_ft, row.fines_percent))
    if row.equivalent_medium and found.status is not Status.MEETS:
        note = "Only if the office finds that it protects as well."
        return replace(found, status=Status.MEETS, given="An equivalent medium", note=note)
    return found


def _prohibitions(row: Practice, law: Law) -> Iterator[Check]:
    check, figures = Checker("practices", row.name), law.figures
    yield check.expect(
        "Takes prohibited industrial runoff", row.industrial_runoff, False, law.cite("industrial_runoff")
    )
    yield check.expect("Takes fueling or maintenance runoff", row.fueling_runoff, False, law.cite("fueling_runoff"))

    karst = {side: feet for side in ("up", "down") if (feet := getattr(row, f"karst_{side}_ft")) is not None}
    for side, feet in karst.items():
        yield check.compare(f"Distance {side}-gradient of karst", feet, "More than", figures[f"karst_{side}_gradient"])
    if not karst and row.karst_nearby is False:
        yield check.skip("Distance from karst", law.cite("karst_up_gradient"), "There are no karst features.")
    elif not karst:
        yield check.needs("Distance from karst", law.cite("karst_up_gradient"), "Give it, or say there is no karst.")

    if row.source is not Source.PARKING and (row.source in _ROOFS or row.nonresidential_or_regional is False):
        why = "It is for nonresidential land and regional devices, and not for roof runoff."
        yield check.skip("Distance from wells", law.cite("private_well"), why)
    elif row.source is not Source.PARKING and row.nonresidential_or_regional is None:
        wanted = "Say whether it serves nonresidential land or is a regional device."
        yield check.needs("Distance from wells", law.cite("private_well"), wanted)
    else:
        for kind in ("community", "private"):
            feet = getattr(row, f"{kind}_well_ft")
            yield check.compare(f"Distance from a {kind} well", feet, "More than", figures[f"{kind}_well"])

    yield check.expect("Infiltrates through contaminants", row.contaminated_soil, False, law.cite("contaminated_soil"))
