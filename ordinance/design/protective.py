"""The strip beside a water that must stay free of impervious surface (195-10D(4))."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ordinance.design.discharge import SOLIDS
from ordinance.design.figures import Water, WaterExemption, WaterKind
from ordinance.design.findings import Check, Checker, Status
from ordinance.design.rows import key_of
from ordinance.law import Figure, Law

_WIDTH, _COVER = "Protective area", "Plant cover in the protective area"
_WETLANDS = (WaterKind.WETLAND, WaterKind.SUSCEPTIBLE_WETLAND, WaterKind.DEGRADED_WETLAND)
# These take away one kind of water. Whatever else it is still has its protective area.
_REMOVES = {WaterExemption.FILLED: _WETLANDS, WaterExemption.PIPED: (WaterKind.STREAM, WaterKind.CHANNEL)}


def water(row: Water, discharges: Sequence[Check], law: Law) -> Iterator[Check]:
    """`discharges` are the peak and pollutant checks, on which the exemption for treated runoff depends."""
    check, section, exemption = Checker("waters", row.name), law.cite("protective_area"), row.exemption
    kinds, note = [kind for kind in (row.kind, row.also) if kind], ""
    exempt = exemption in (WaterExemption.CROSSING, WaterExemption.STATUTE)
    if exemption in _REMOVES:
        left = [kind for kind in kinds if kind not in _REMOVES[exemption]]
        piped = exemption is WaterExemption.PIPED and left == [WaterKind.OUTSTANDING]
        exempt, kinds = piped or not left, left
    if exemption is WaterExemption.TREATED:
        exempt = _is_treated(row, discharges)
        note = "" if exempt else "Runoff counts as treated only once it meets the peak flow and solids standards."
    if exemption and exempt:
        bank = " Keep the plant cover that the bank needs." if exemption is WaterExemption.TREATED else ""
        yield check.skip(_WIDTH, law.cite(f"protective_{exemption}"), f"{exemption.label}.{bank}")
        return

    if wanted := _wanted(row, kinds):
        yield check.needs(_WIDTH, section, wanted)
        return
    widths = [(width, kind) for kind in kinds if (width := _width(row, kind, law))]
    if not widths:
        least = law.figures["protected_channel_drainage"]
        yield check.skip(_WIDTH, least.section, f"The channel drains no more than {least}.")
        return
    if exemption is WaterExemption.AUTHORIZED:
        yield check.skip(_WIDTH, law.cite("protective_authorized"), f"{exemption.label}.")
    else:
        width, kind = max(widths, key=lambda each: each[0].value)
        governs = f"{kind.label}{', the greatest of its widths' if len(widths) > 1 else ''}."
        yield check.compare(_WIDTH, row.distance_ft, "At least", width).noted(governs).noted(note)
    if row.disturbed is False:
        yield check.skip(_COVER, law.cite("protective_cover"), "The protective area is not disturbed.")
    else:
        yield check.compare(_COVER, row.cover_percent, "At least", law.figures["protective_cover"])


def _is_treated(row: Water, discharges: Sequence[Check]) -> bool:
    relevant = [
        each
        for each in discharges
        if (each.table == "peaks" or each.title == SOLIDS) and key_of(row.point) in ("", key_of(each.subject))
    ]
    return bool(relevant) and all(each.status is Status.MEETS for each in relevant)


def _wanted(row: Water, kinds: list[WaterKind]) -> str:
    if not kinds:
        return "Say what kind of water it is."
    if WaterKind.DEGRADED_WETLAND in kinds and row.wetland_width_ft is None:
        return "Give the wetland's average width."
    return (
        "Give the area that the channel drains." if kinds == [WaterKind.CHANNEL] and row.drainage_acres is None else ""
    )


def _width(row: Water, kind: WaterKind, law: Law) -> Figure | None:
    figures = law.figures
    if kind is WaterKind.CHANNEL and (row.drainage_acres or 0) <= figures["protected_channel_drainage"].value:
        return None
    if kind is not WaterKind.DEGRADED_WETLAND:
        return figures[f"protective_{kind}"]
    least, most = figures["degraded_wetland_least"], figures["degraded_wetland_most"]
    share = (row.wetland_width_ft or 0) * figures["degraded_wetland_share"].value / 100
    return max(least, replace(most, value=min(share, most.value)), key=lambda width: width.value)
