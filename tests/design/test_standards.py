"""Every threshold, just inside it, on it and just outside. The values are the ordinance's."""

from decimal import Decimal

import pytest

from ordinance.design.findings import Status
from ordinance.design.stricter import STANDARDS, tightened
from tests.design.designs import LAW, checks, peaks, the, two_points

MEETS, MISSES, SKIPPED, NEEDS = Status.MEETS, Status.MISSES, Status.NOT_APPLICABLE, Status.NEEDS_FIGURE
HAIR = Decimal("0.001")
AT_LEAST, AT_MOST = [MISSES, MEETS, MEETS], [MEETS, MEETS, MISSES]
MORE_THAN, EXACTLY = [MISSES, MISSES, MEETS], [MISSES, MEETS, MISSES]


def check(table, title, law=LAW, **row):
    if table in ("erosion", "rainfall", "fueling"):
        return the(title, checks(law, **{table: row}))
    name = "point" if table in ("peaks", "pollutants", "infiltration") else "name"
    return the(title, checks(law, **{table: [{name: "A", **row}]}))


def around(edge):
    return [Decimal(str(edge)) + step for step in (-HAIR, 0, HAIR)]


YEAR, STORM = "Infiltration volume a year", "Infiltration in the 2-year"
WIDTH, COVER = "Protective area", "Plant cover"
SHORT = {"before_cu_ft": 1000, "after_cu_ft": 0, "site_acres": 10}
LAWNS = {"impervious_percent": 20, "low_density_residential": True, "storm_runoff_cu_ft": 8000}
ROAD = {"source": "parking"}
TABLE_5 = {"woodland": (30, 55, 70, 77), "grassland": (39, 61, 71, 78), "cropland": (55, 69, 78, 83)}

EDGES = [
    ("erosion", "Soil loss", {}, "soil_loss", 5, AT_MOST, "195-9A(2)"),
    ("erosion", "Stockpile", {}, "stockpile_ft", 25, AT_LEAST, "195-9C(4)"),
    ("erosion", "Topsoil", {}, "topsoil_in", 4, AT_LEAST, "195-9C(11)"),
    *[
        ("rainfall", f"{years}-year rain", {}, f"rain_{years}", inches, EXACTLY, "195-11A(2)")
        for years, inches in ((1, 2.4), (2, 2.7), (10, 3.81), (100, 6.18))
    ],
    ("rainfall", "25-year rain", {}, "rain_25", 4.66, AT_LEAST, "195-10D(6)(f)"),
    *[
        ("predevelopment", "Curve", {"land_use": use, "soil_group": soil}, "curve_number", most, AT_MOST, "195-11A(3)")
        for use, numbers in TABLE_5.items()
        for soil, most in zip("ABCD", numbers, strict=True)
    ],
    *[
        ("peaks", f"{years}-year peak", {f"before_{years}": "7.3"}, f"after_{years}", 7.3, AT_MOST, "195-10D(1)(a)")
        for years in (1, 2, 10, 100)
    ],
    *[
        ("pollutants", title, {"development": kind}, column, least, AT_LEAST, "195-10D(2)(b)")
        for kind, solids, phosphorus in (("new", 80, 75), ("infill", 80, 75), ("redevelopment", 40, 30))
        for title, column, least in (
            ("Suspended", "solids_percent", solids),
            ("Phos", "phosphorus_percent", phosphorus),
        )
    ],
    *[
        ("infiltration", YEAR, {**SHORT, "impervious_percent": percent}, column, least, AT_LEAST, "195-10D(3)(a)")
        for percent, volume, area in ((20, 900, 4356), (60, 750, 8712), (90, 600, 8712))
        for column, least in (("after_cu_ft", volume), ("reused_cu_ft", volume), ("effective_sq_ft", area))
    ],
    # Exactly 40% is low, and exactly 80% is medium.
    ("infiltration", YEAR, {**SHORT, "after_cu_ft": 800}, "impervious_percent", 40, MORE_THAN, "195-10D(3)(a)"),
    ("infiltration", YEAR, {**SHORT, "after_cu_ft": 700}, "impervious_percent", 80, MORE_THAN, "195-10D(3)(a)"),
    ("infiltration", STORM, LAWNS, "storm_infiltrated_cu_ft", 2000, AT_LEAST, "195-10D(3)(a)"),
    (
        "infiltration",
        YEAR,
        {**SHORT, "impervious_percent": 50, "soil_cannot_be_improved": True},
        "soil_rate",
        0.6,
        [SKIPPED, MISSES, MISSES],
        "195-10D(3)(a)",
    ),
    *[
        ("practices", "Separation", {"source": source}, "separation_ft", feet, AT_LEAST, "195-10D(3)(e)")
        for source, feet in (("parking", 5), ("arterial", 5), ("roof_subsurface", 1), ("other", 3))
    ],
    ("practices", "Filtering", {**ROAD, "fines_percent": 20}, "layer_ft", 3, AT_LEAST, "195-10D(3)(e)"),
    ("practices", "Filtering", {**ROAD, "layer_ft": 3}, "fines_percent", 20, AT_LEAST, "195-10D(3)(e)"),
    ("practices", "Filtering", {**ROAD, "fines_percent": 10}, "layer_ft", 5, AT_LEAST, "195-10D(3)(e)"),
    ("practices", "Filtering", {**ROAD, "layer_ft": 5}, "fines_percent", 10, AT_LEAST, "195-10D(3)(e)"),
    ("practices", "Distance up", {}, "karst_up_ft", 1000, MORE_THAN, "195-10D(3)(d)[3]"),
    ("practices", "Distance down", {}, "karst_down_ft", 100, MORE_THAN, "195-10D(3)(d)[3]"),
    ("practices", "Distance from a community", ROAD, "community_well_ft", 400, MORE_THAN, "195-10D(3)(d)[4]"),
    ("practices", "Distance from a private", ROAD, "private_well_ft", 100, MORE_THAN, "195-10D(3)(d)[4]"),
    *[
        ("waters", WIDTH, {"kind": kind, **more}, "distance_ft", feet, AT_LEAST, f"195-10D(4)(a)[{item}]")
        for kind, more, feet, item in (
            ("outstanding", {}, 75, 1),
            ("stream", {}, 50, 2),
            ("lake", {}, 50, 3),
            ("wetland", {}, 50, 4),
            ("susceptible_wetland", {}, 75, 5),
            *(("degraded_wetland", {"wetland_width_ft": w}, f, 7) for w, f in ((99, 10), (100, 10), (101, 10.1))),
            *(("degraded_wetland", {"wetland_width_ft": w}, f, 7) for w, f in ((299, 29.9), (300, 30), (301, 30))),
            ("channel", {"drainage_acres": 131}, 10, 9),
            ("lake", {"also": "outstanding"}, 75, 1),
            ("susceptible_wetland", {"also": "stream"}, 75, 5),
        )
    ],
    (
        "waters",
        WIDTH,
        {"kind": "channel", "distance_ft": 5},
        "drainage_acres",
        130,
        [SKIPPED, SKIPPED, MISSES],
        "195-10D(4)(a)[9]",
    ),
    ("waters", COVER, {"kind": "lake"}, "cover_percent", 70, AT_LEAST, "195-10D(4)(b)[2]"),
    ("roads", "100-year depth", {}, "depth_in", 6, AT_MOST, "195-10D(6)(c)"),
    ("roads", "100-year depth", {"is_crossing": True}, "depth_in", 6, AT_MOST, "195-10D(6)(d)"),
    ("channels", "Side slope", {}, "side_slope", 3, AT_LEAST, "195-10D(6)(f)"),
    ("channels", "Design storm", {"drainage_acres": 5}, "storm_years", 10, AT_LEAST, "195-10D(6)(f)"),
    ("channels", "Design storm", {"drainage_acres": 200}, "storm_years", 25, AT_LEAST, "195-10D(6)(f)"),
    ("channels", "Design storm", {"storm_years": 10}, "drainage_acres", 130, AT_MOST, "195-10D(6)(f)"),
    ("buildings", "Basement", {"groundwater_ft": "901.1"}, "basement_ft", 902.1, AT_LEAST, "195-10D(6)(e)[1]"),
    ("buildings", "Height", {"flood_ft": "905.3"}, "exposed_ft", 907.3, AT_LEAST, "195-10D(6)(i)[1]"),
    ("buildings", "Height", {"flood_ft": 905, "occupied": False}, "exposed_ft", 905, MORE_THAN, "195-10D(6)(i)"),
    ("buildings", "Setback", {"storage_depth_ft": 4}, "setback_ft", 50, AT_LEAST, "195-10D(6)(i)[2]"),
    ("buildings", "Setback", {"setback_ft": 9}, "storage_depth_ft", 1, [SKIPPED, SKIPPED, MISSES], "195-10D(6)(i)[2]"),
    ("access", "Access easement", {}, "width_ft", 15, AT_LEAST, "195-12B(5)"),
    ("access", "100-year ponding", {}, "ponding_in", 6, AT_MOST, "195-12B(5)"),
]


@pytest.mark.parametrize(("table", "title", "row", "column", "edge", "expected", "section"), EDGES)
def test_below_on_and_above_each_threshold(table, title, row, column, edge, expected, section):
    found = [check(table, title, **{**row, column: value}) for value in around(edge)]

    assert [each.status for each in found] == expected
    assert found[1].section == section


@pytest.mark.parametrize(
    ("table", "title", "row", "column", "good"),
    [
        ("rainfall", "MSE3", {}, "mse3", True),
        ("fueling", "Fueling", {"has_fueling": True}, "prevents_sheen", True),
        ("practices", "Pretreatment", ROAD, "pretreated", True),
        ("practices", "Soil finer", {"source": "roof_subsurface"}, "finer_than_coarse_sand", True),
        ("practices", "Takes prohibited", {}, "industrial_runoff", False),
        ("practices", "Takes fueling", {}, "fueling_runoff", False),
        ("practices", "Infiltrates through", {}, "contaminated_soil", False),
    ],
)
def test_a_yes_or_no_standard(table, title, row, column, good):
    answers = [check(table, title, **row, **{column: given}).status for given in (good, not good, None)]
    assert answers == [MEETS, MISSES, NEEDS]


@pytest.mark.parametrize(
    ("table", "title", "row"),
    [
        ("erosion", "Stockpile", {"has_stockpile": False}),
        ("fueling", "Fueling", {"has_fueling": False}),
        ("predevelopment", "Curve", {"land_use": "other", "curve_number": 98}),
        ("infiltration", STORM, {**LAWNS, "low_density_residential": False}),
        ("infiltration", STORM, {**LAWNS, "impervious_percent": "40.1"}),
        ("practices", "Pretreatment", {"source": "arterial"}),
        ("practices", "Separation", {"source": "roof_surface", "separation_ft": 0}),
        ("practices", "Distance from karst", {"karst_nearby": False}),
        ("practices", "Distance from wells", {"source": "roof_surface", "nonresidential_or_regional": True}),
        ("practices", "Distance from wells", {"source": "other", "nonresidential_or_regional": False}),
        *[
            ("waters", WIDTH, {"kind": "stream", "distance_ft": 0, "exemption": exemption})
            for exemption in ("crossing", "statute", "authorized", "piped")
        ],
        ("waters", WIDTH, {"kind": "wetland", "distance_ft": 0, "exemption": "filled"}),
        ("waters", COVER, {"kind": "lake", "disturbed": False}),
        ("buildings", "Basement", {"has_basement": False}),
    ],
)
def test_what_does_not_apply_says_why(table, title, row):
    found = check(table, title, **row)
    assert (found.status, bool(found.note)) == (SKIPPED, True)


def test_an_empty_summary_meets_nothing_and_misses_nothing():
    assert {each.status for each in checks()} == {NEEDS}


def test_a_site_with_no_stormwater_plan_owes_only_the_erosion_figures():
    found = checks(erosion={"needs_stormwater_plan": False})
    assert {each.table for each in found if each.status is not SKIPPED} == {"erosion"}


def test_a_table_marked_as_having_nothing_does_not_apply():
    assert the("Open channels", checks(none_on_site=["channels"])).status is SKIPPED


def test_each_discharge_point_stands_alone():
    found = checks(**two_points())

    (missed,) = [each for each in found if each.misses]
    assert (missed.name, missed.required, missed.given) == (
        "South ditch: 10-year peak flow",
        "At most 6 cfs",
        "6.5 cfs",
    )
    assert {each.subject for each in found if each.table == "pollutants"} == {"North culvert", "South ditch"}


def test_a_release_rate_replaces_the_predevelopment_peak_for_the_storms_that_it_covers():
    rates = {"Bark River": {100: Decimal("0.5")}}

    def found(after, **row):
        return checks(rates=rates, peaks=[peaks("A", (1, 1, 1, 2), (1, 1, 2, after), watershed="bark  river", **row)])

    assert [the("100-year peak", found(cfs, acres=12)).status for cfs in around(6)] == AT_MOST
    assert the("100-year peak", found(6, acres=12)).section == "195-10D(1)(b)"
    assert the("10-year peak", found(6, acres=12)).status is MISSES
    assert the("100-year peak", found(6)).status is NEEDS


def test_a_watershed_with_no_rate_is_pointed_out():
    assert "no release rate for Nowhere" in check("peaks", "1-year peak", watershed="Nowhere").note


def test_the_area_cap_does_not_excuse_note_b():
    row = {**SHORT, **LAWNS, "effective_sq_ft": 4356, "storm_infiltrated_cu_ft": 1999}
    assert [check("infiltration", title, **row).status for title in (YEAR, STORM)] == [MEETS, MISSES]


def test_slow_soil_is_no_exemption_if_it_can_be_improved():
    found = check("infiltration", YEAR, **SHORT, impervious_percent=50, soil_rate="0.2")
    assert found.misses and "195-10D(3)(f)" in found.note


def test_a_prohibited_practice_earns_no_credit_at_its_own_point():
    volumes = [{"point": name, "impervious_percent": 50, "before_cu_ft": 9, "after_cu_ft": 9} for name in "AB"]
    found = checks(infiltration=volumes, practices=[{"name": "Basin", "point": "A", "fueling_runoff": True}])
    assert [each.status for each in found if each.title == YEAR] == [NEEDS, MEETS]


def test_an_equivalent_medium_is_a_filtering_layer():
    assert check("practices", "Filtering", **ROAD, layer_ft=2, fines_percent=5, equivalent_medium=True).status is MEETS


def test_a_regional_residential_device_keeps_its_distance_from_wells():
    row = {"source": "other", "nonresidential_or_regional": True, "private_well_ft": 80}
    assert check("practices", "Distance from a private", **row).misses


@pytest.mark.parametrize(("point", "expected"), [("North culvert", SKIPPED), ("South ditch", MISSES), ("", MISSES)])
def test_treated_runoff_is_exempt_only_where_it_meets_the_peak_and_solids_standards(point, expected):
    treated = [{"point": each["point"], "development": "new", "solids_percent": 80} for each in two_points()["peaks"]]
    lake = {"name": "Lake", "kind": "lake", "distance_ft": 20, "exemption": "treated", "point": point}
    assert the(WIDTH, checks(**two_points(pollutants=treated, waters=[lake]))).status is expected


def test_filling_a_wetland_leaves_the_streams_protective_area():
    found = check("waters", WIDTH, kind="susceptible_wetland", also="stream", exemption="filled", distance_ft=40)
    assert (found.status, found.required) == (MISSES, "At least 50 ft")


def test_a_large_channel_needs_the_25_year_depth_which_is_labeled_as_not_the_ordinances():
    found = the("25-year rain", checks(channels=[{"name": "Swale", "drainage_acres": 131}]))
    assert found.status is NEEDS and "not from the ordinance" in found.note


def test_only_stormwater_standards_can_be_exempted_and_only_access_has_no_allowance():
    found = checks()
    assert {each.table for each in found if not each.is_exemptible(LAW)} == {
        "erosion",
        "rainfall",
        "predevelopment",
        "access",
    }
    assert {each.table for each in found if not each.allows_practicable} == {"access"}


def test_a_stricter_value_moves_the_edge_and_cites_both_sections():
    law = tightened(LAW, {"peak": Decimal(80)})
    found = [check("peaks", "2-year peak", law, before_2=10, after_2=cfs) for cfs in around(8)]

    assert [each.status for each in found] == AT_MOST
    assert found[0].section == "195-10D(1)(a), 195-10D(7)"


def test_a_stricter_value_never_loosens_a_standard():
    law = tightened(LAW, {"solids": Decimal(60), "protective": Decimal(60)})
    required = [check("pollutants", "Suspended", law, development=kind).required for kind in ("new", "redevelopment")]

    assert required == ["At least 80%", "At least 60%"]
    assert check("waters", WIDTH, law, kind="outstanding").required == "At least 75 ft"
    assert check("waters", WIDTH, law, kind="degraded_wetland", wetland_width_ft=900).required == "At least 60 ft"


def test_every_standard_that_can_be_tightened_has_figures_in_one_unit():
    for standard in STANDARDS.values():
        assert len({LAW.figures[name].unit for name in standard.figures}) == 1
