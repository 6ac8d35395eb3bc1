import subprocess
import sys

import pytest
from pytest import approx

from benchmark.hydrology import subdivision
from ordinance.design.opinion import Comparison, second_opinion
from ordinance.design.summary import Summary
from tests.design.designs import LAW, peaks, with_pond

BASIN = {"name": "Lots", "period": "after", "drains_to": "Creek"}


def opinion(**tables):
    return second_opinion(Summary.model_validate(tables), LAW)


def test_there_is_none_without_anything_to_compute_from():
    assert opinion(peaks=[{"point": "Creek"}]) is None


@pytest.mark.parametrize(("short_tc", "edge"), [(False, 10), (True, 20)])
@pytest.mark.parametrize("sign", [1, -1])
def test_only_a_difference_over_the_limit_is_worth_a_look(short_tc, edge, sign):
    theirs = [30 * (1 + sign * (edge + step) / 100) for step in (-0.1, 0, 0.1)]
    assert [Comparison("A", 2, "after", 30, cfs, short_tc).worth_a_look for cfs in theirs] == [False, False, True]


def test_a_peak_where_we_find_none_is_worth_a_look_but_rounding_is_not():
    assert Comparison("A", 1, "before", 0, 1.5, False).worth_a_look
    assert not Comparison("A", 1, "before", 0.004, 0, False).worth_a_look


@pytest.mark.parametrize(("minutes", "short"), [("14.9", True), (15, False), ("15.1", False)])
def test_a_time_of_concentration_under_15_minutes_is_short(minutes, short):
    assert opinion(basins=[{**BASIN, "acres": 1, "curve_number": 80, "tc_minutes": minutes}]).short_tc is short


def test_covers_and_segments_give_the_curve_number_and_time():
    covers = [
        {"basin": "lots", "cover": "residential_1_2_acre", "soil_group": "B", "acres": 75},
        {"basin": "lots", "cover": "residential_1_2_acre", "soil_group": "C", "acres": 100},
        {"basin": "lots", "cover": "open_space_good", "soil_group": "C", "acres": 75},
    ]
    segments = [
        {"basin": "Lots", "kind": "sheet", "length_ft": 100, "slope": "0.01", "surface": "dense_grass"},
        {"basin": "Lots", "kind": "unpaved", "length_ft": 1400, "slope": "0.01"},
        {"basin": "Lots", "kind": "paved", "length_ft": 732, "slope": "0.01"},
        {"basin": "Lots", "kind": "channel", "length_ft": 7300, "slope": "0.005", "n": "0.05"},
    ]
    segments[-1] |= {"area_sq_ft": 27, "perimeter_ft": "28.2"}
    (basin,) = opinion(basins=[BASIN], covers=covers, segments=segments).basins

    # TR-55 examples 2-2 and 3-1, with Merton's 2.7-inch storm (0.34 h of sheet flow) and 0.1 h of pavement added.
    assert (basin.acres, basin.curve_number) == (250, 75)
    assert basin.tc_minutes / 60 == approx(0.34 + 0.24 + 0.1 + 0.99, abs=0.01)


@pytest.mark.parametrize(("feet", "allowed"), [(299, True), (300, True), (301, False)])
def test_sheet_flow_ends_at_300_feet_and_a_computed_time_is_at_least_6_minutes(feet, allowed):
    segment = {"basin": "Lots", "kind": "sheet", "length_ft": feet, "slope": "0.05", "surface": "smooth"}
    found = opinion(basins=[{**BASIN, "acres": 1, "curve_number": 98}], segments=[segment])
    assert [each.tc_minutes for each in found.basins] == ([6] if allowed else [])


def test_our_peaks_stand_beside_the_engineers_with_the_ponds_level():
    found = opinion(**with_pond(), peaks=[peaks("creek", (1, 1, 1, 99), (1, 1, 1, 1))])
    before, after = (each for each in found.comparisons if each.years == 100)
    pond = found.ponds[-1]

    assert (before.point, before.theirs_cfs, before.worth_a_look) == ("creek", 99, True)
    assert after.ours_cfs == pond.outflow_cfs < pond.inflow_cfs
    # At the highest water, the 12-inch orifice passes the peak.
    assert pond.outflow_cfs == approx(0.6 * 0.7854 * (2 * 32.174 * (pond.level_ft - 100.5)) ** 0.5, rel=0.001)
    assert max(flow for _, flow in found.hydrographs[-1].curves["after"]) == after.ours_cfs


def test_a_pond_that_overtops_is_reported_and_nothing_below_it_is_guessed():
    found = opinion(**with_pond(top_cu_ft=60_000))

    assert [(each.overtops, each.level_ft is None) for each in found.ponds] == [(False, False)] * 3 + [(True, True)]
    assert [each.years for each in found.comparisons if each.ours_cfs is None] == [100]


def changed(table, row=0, **cells):
    tables = with_pond()
    tables[table][row] |= cells
    return tables


@pytest.mark.parametrize(
    ("tables", "problem"),
    [
        (changed("basins", tc_minutes=None), "Field: needs a figure for: Time of concentration."),
        (changed("basins", period=None), "before or after"),
        (changed("basins", drains_to="Pond"), "both before and after"),
        (changed("basins", 1, drains_to="Creek"), "no sub-basin drains to it"),
        (changed("ponds", drains_to="Pond"), "in a circle"),
        (changed("stages", 1, elevation_ft=100), "listed twice"),
        (changed("stages", 1, storage_cu_ft=0), "must grow"),
        (changed("stages", 1, outflow_cfs=4), "Outflow, if rated"),
        (changed("stages", 1, pond="Pnod"), "Pnod: add it to the ponds"),
        (changed("outlets", elevation_ft=99), "nothing flows out yet"),
        (changed("outlets", diameter_in=None), "Orifice diameter"),
        ({**with_pond(), "outlets": []}, "either its outlets or an outflow"),
        ({**with_pond(), "peaks": [{"point": "River"}]}, "“Creek”, which is not one of"),
        ({**with_pond(), "covers": [{"basin": "Lots", "acres": 9, "curve_number": 70}]}, "add up to 9 acres, not 10"),
    ],
)
def test_a_model_with_a_fault_names_it_and_gives_no_peak(tables, problem):
    found = opinion(**tables)
    assert problem in " ".join(found.problems)
    assert found.comparisons == []


def test_a_pipe_too_small_for_its_flow_has_no_depth():
    pipes = [
        {"name": str(cfs), "diameter_in": 24, "n": "0.013", "slope": "0.01", "design_cfs": cfs} for cfs in (22, 23)
    ]
    assert [each.depth_ft is None for each in opinion(conduits=pipes).conduits] == [False, True]


def test_the_benchmark_routes_every_storm_through_every_pond():
    found = second_opinion(subdivision(), LAW)
    assert (len(found.basins), len([each for each in found.ponds if each.outflow_cfs])) == (10, 12)


def test_starting_the_portal_does_not_load_numpy():
    program = "import django, sys; django.setup(); import portal.urls; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
