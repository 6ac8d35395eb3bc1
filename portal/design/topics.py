"""The pages that a summary is entered on. Each stays under the number of fields that Django accepts in one form."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Topic:
    key: str
    title: str
    tables: tuple[str, ...]
    computes: bool = False


TOPICS = {
    topic.key: topic
    for topic in (
        Topic("erosion", "Erosion control", ("erosion",)),
        Topic("peak-flows", "Peak flows", ("peaks",)),
        Topic("rainfall", "Rainfall and curve numbers", ("rainfall", "predevelopment")),
        Topic("pollutants", "Pollutants and fueling areas", ("pollutants", "fueling")),
        Topic("infiltration", "Infiltration", ("infiltration", "practices")),
        Topic("protective-areas", "Protective areas", ("waters",)),
        Topic("drainage", "Site drainage and access", ("roads", "channels", "buildings", "access")),
        Topic("sub-basins", "Sub-basins", ("basins", "covers"), computes=True),
        Topic("flow-paths", "Flow paths", ("segments",), computes=True),
        Topic("ponds", "Ponds", ("ponds", "stages", "outlets"), computes=True),
        Topic("conduits", "Channels and pipes", ("conduits",), computes=True),
    )
}

HINTS = {
    "erosion": "Measure from the stockpile to the nearest road, ditch, water, wetland or environmental corridor.",
    "peaks": "One row for each place where water leaves the site. Each must meet the standard by itself. The area "
    "and watershed matter only where the office has set a release rate.",
    "predevelopment": "One row for each land use and soil group in your predevelopment model.",
    "pollutants": "Average annual reduction from your loading model, compared with no controls.",
    "infiltration": "Annual volumes come from your own model. The site area and effective area matter only if the "
    "volume falls short, and the soil rate only if you claim the exemption for slow soil.",
    "practices": "If a practice takes runoff from several sources, choose the one that needs most care. Prohibited "
    "industrial runoff is from a tier 1 or 2 facility's outdoor storage or loading docks, or tier 1 parking.",
    "waters": "Measure from the top of the channel or the wetland's boundary. If a water is of two kinds, the greater "
    "width governs. The wetland's width matters only for a less susceptible wetland.",
    "buildings": "List those nearest to water or lowest. Measure the basement at its farthest point downslope.",
    "access": "The easement from a public road to each permanent practice.",
    "basins": "Name the pond or discharge point that each drains to. Leave the area and curve number empty if you list "
    "covers below, and the time of concentration empty if you list flow paths.",
    "covers": "Curve numbers are from TR-55, published by the USDA Natural Resources Conservation Service.",
    "segments": "The segments of each sub-basin's longest flow path. They replace a time typed for the sub-basin.",
    "ponds": "Name the discharge point, or the next pond, that each drains to.",
    "stages": "Start at the normal water level, or the bottom of a dry pond, and go to the top of the bank. Give an "
    "outflow at every stage, or list outlets below.",
    "outlets": "With no coefficient we use 0.6 for an orifice, 3.33 for a sharp-crested weir and 2.6 for a broad one.",
    "conduits": "For a pipe give its diameter. For a channel give its bottom width, sides and depth.",
}
