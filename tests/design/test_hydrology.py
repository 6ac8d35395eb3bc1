"""Our hydrology against published NRCS results, hand calculations, and itself."""

import tomllib
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from ordinance.hydrology import manning, network, nrcs, travel
from ordinance.hydrology.hydrographs import STEP_HOURS, Basin, hydrographs
from ordinance.hydrology.ponds import Orifice, Pond, Weir
from ordinance.hydrology.runoff import composite_number, runoff_depth, weighted_number

PUBLISHED = tomllib.loads(Path(__file__).with_name("published.toml").read_text("utf-8"))
RAINS = (2.4, 2.7, 3.81, 6.18)


def cu_ft(flow, step=STEP_HOURS):
    return flow.sum() * step * 3600


def test_the_runoff_table_to_a_hundredth_of_an_inch_but_for_its_misprint():
    cells = {
        (float(rain), number): printed
        for rain, row in PUBLISHED["runoff"].items()
        for number, printed in zip(PUBLISHED["curve_numbers"], row, strict=True)
    }
    assert len(cells) == 286
    assert [cell for cell, printed in cells.items() if abs(runoff_depth(*cell) - printed) > 0.01] == [(7.0, 50)]


@pytest.mark.parametrize(
    ("parts", "number", "inches"),
    [
        ([(75, 61), (175, 74)], 70, 2.81),
        ([(75, 70), (100, 80), (75, 74)], 75, 3.28),
        ([(75, composite_number(61, 35)), (100, composite_number(74, 35)), (75, 74)], 77, 3.48),
        ([(75, 70), (100, composite_number(74, 25, 50)), (75, 74)], 74, 3.19),
    ],
)
def test_examples_2_1_to_2_4(parts, number, inches):
    assert weighted_number(parts) == number
    assert runoff_depth(6, number) == approx(inches, abs=0.01)


def test_the_composite_numbers_in_examples_2_3_and_2_4():
    assert [composite_number(61, 35), composite_number(74, 35), composite_number(74, 25, 50)] == [74, 82, 78]


def test_disconnection_counts_up_to_30_percent_impervious():
    assert [composite_number(61, percent, 100) for percent in (29.9, 30, 30.1)] == [67, 67, 72]


def test_example_3_1():
    hours = [
        travel.sheet_hours(100, 0.01, nrcs.sheet_flow_n("dense_grass"), 3.6),
        travel.shallow_hours(1400, 0.01, paved=False),
        travel.channel_hours(7300, 0.005, 0.05, 27, 28.2),
    ]
    assert hours == approx([0.30, 0.24, 0.99], abs=0.005)
    assert sum(hours) == approx(1.53, abs=0.005)


@pytest.mark.parametrize(
    ("basin", "rain", "storm", "published"),
    [
        pytest.param(Basin(100, 75, 1.067), 5.68, "type_ii", 151, id="Minnesota DOT"),
        pytest.param(Basin(90, 78, 1.5), 5.0, "noaa_c", 92.33, id="NRCS EFH-2 manual"),
        pytest.param(Basin(10.48, 80, 0.813), 3.56, "type_ii", 10.76, id="Connecticut subdivision"),
    ],
)
def test_peaks_are_within_5_percent_of_published_results(basin, rain, storm, published):
    distribution = [(tenth / 10, share) for tenth, share in enumerate(PUBLISHED[storm])]
    assert hydrographs(basin, [rain], distribution).max() == approx(published, rel=0.05)


def test_the_chart_method_of_example_4_1_is_within_10_percent():
    """It is read from a chart, not computed from a unit hydrograph, and comes out higher."""
    type_ii = [(tenth / 10, share) for tenth, share in enumerate(PUBLISHED["type_ii"])]
    assert hydrographs(Basin(250, 75, 1.53), [6], type_ii).max() == approx(345, rel=0.1)


def test_the_chart_method_of_example_6_1_is_within_15_percent():
    """The example gives the inflow's peak and depth alone. Its peak needs a Tc under 15 minutes, hence the margin."""
    type_ii = [(tenth / 10, share) for tenth, share in enumerate(PUBLISHED["type_ii"])]
    (inflow,) = hydrographs(Basin(0.117 * 640, 76, 0.14), [6], type_ii)
    routed = Pond([0, 10], [0, 10 * 43560], [Weir(0, 3.4, 3.2)]).route(inflow, STEP_HOURS)

    assert (runoff_depth(6, 76), inflow.max(), routed.outflow.max()) == approx((3.4, 360, 180), rel=0.01)
    assert routed.peak_level_ft == approx(5.9, rel=0.15)  # A pond of one acre: each foot is an acre-foot.


def test_steady_rain_on_pavement_runs_off_at_the_rate_that_it_falls():
    # An inch an hour on an acre is 43,560 / 12 / 3,600 cfs.
    assert hydrographs(Basin(1, 100, 0.5), [10], [(0, 0), (10, 1)]).max() == approx(1.00833, rel=1e-4)


BASINS = [Basin(10, number, minutes / 60) for number, minutes in product((55, 75, 98), (0.5, 3, 6, 15, 60, 600))]


@pytest.mark.parametrize("basin", BASINS, ids=str)
def test_a_hydrograph_holds_the_runoff_and_halving_the_step_moves_its_peak_under_1_percent(basin):
    flows, finer = hydrographs(basin, RAINS), hydrographs(basin, RAINS, step=STEP_HOURS / 2)

    expected = [runoff_depth(rain, basin.curve_number) / 12 * 10 * 43560 for rain in RAINS]
    assert [cu_ft(flow) for flow in flows] == approx(expected, rel=1e-6)
    assert flows.max(axis=1) == approx(finer.max(axis=1), rel=0.01)


PONDS = {
    "slow": Pond([0, 8], [0, 400_000], [Orifice(0, 0.25, 0.6)]),
    "usual": Pond([0, 2, 8], [0, 30_000, 200_000], [Orifice(0, 0.5, 0.6), Weir(3, 10, 2.6)]),
    "spills only": Pond([0, 8], [0, 100_000], [Weir(2, 20, 3.33)]),
    "hardly a pond": Pond([0, 8], [0, 200], [Weir(0, 30, 3.33)]),
    "rated": Pond([0, 1, 8], [500, 20_000, 300_000], rating_cfs=[0, 1, 40]),
}


@pytest.mark.parametrize("name", PONDS)
@pytest.mark.parametrize("minutes", [6, 45])
def test_routing_keeps_the_volume_and_halving_the_step_moves_the_peak_under_1_percent(name, minutes):
    site = [(Basin(10, 85, minutes / 60), "pond")], {"pond": (PONDS[name], "creek")}, RAINS
    for storm, finer in zip(network.run(*site), network.run(*site, step=STEP_HOURS / 2), strict=True):
        inflow, outflow = storm.arriving["pond"], storm.arriving["creek"]
        assert cu_ft(outflow) + storm.routed["pond"].left_cu_ft == approx(cu_ft(inflow), rel=0.005)
        assert outflow.max() == approx(finer.arriving["creek"].max(), rel=0.01)
        assert outflow.max() <= inflow.max() * 1.005


def test_a_linear_reservoir_fills_as_its_exact_solution_says():
    # Storage is 3,600 seconds of outflow, so a steady 10 cfs comes out as 10 (1 - e^-hours).
    routed = Pond([100, 110], [0, 72_000], rating_cfs=[0, 20]).route(np.full(401, 10.0), STEP_HOURS)

    assert routed.outflow[[200, 400]] == approx([6.3212, 8.6466], rel=1e-4)
    assert routed.peak_level_ft == approx(100 + 8.6466 / 2, abs=0.001)


def test_orifice_and_weir_flows_by_hand():
    # 0.6 x 0.7854 sq ft x sqrt(2 x 32.174 x 4 ft over the center), and 3.33 x 10 ft x 4^1.5.
    assert Orifice(100, 1, 0.6).cfs(np.array([99, 100, 104.5])) == approx([0, 0, 7.560], abs=0.001)
    assert Weir(100, 10, 3.33).cfs(np.array([99, 104.0])) == approx([0, 266.4])
    assert (np.diff(Orifice(0, 1, 0.6).cfs(np.linspace(0, 2, 500))) > 0).all()


def test_sub_basins_are_added_hour_by_hour_not_peak_to_peak():
    quick, slow = Basin(10, 80, 0.2), Basin(30, 80, 2)
    (storm,) = network.run([(quick, "creek"), (slow, "creek")], {}, [4])
    alone = [hydrographs(each, [4])[0] for each in (quick, slow)]

    assert cu_ft(storm.arriving["creek"]) == approx(sum(map(cu_ft, alone)))
    assert max(each.max() for each in alone) < storm.arriving["creek"].max() < 0.8 * sum(each.max() for each in alone)


def test_a_pond_that_keeps_rising_after_the_rain_is_followed_to_its_peak():
    lower = Pond([0, 8], [0, 400_000], [Orifice(0, 0.2, 0.6)])
    ponds = {"lower": (lower, "creek"), "upper": (Pond([0, 8], [0, 200_000], [Orifice(0, 0.4, 0.6)]), "lower")}
    (storm,) = network.run([(Basin(10, 85, 0.3), "upper")], ponds, [6.18])

    assert storm.arriving["creek"].argmax() * STEP_HOURS > 36
    assert not storm.routed["lower"].still_rising


def test_mannings_formula_by_hand():
    # A full 24-inch pipe: 1.486 / 0.013 x 3.1416 sq ft x 0.5^(2/3) x 0.1. Half full, it carries half.
    pipe = manning.Pipe(2)
    assert manning.flow_at(pipe, 2, 0.013, 0.01).cfs == approx(22.62, abs=0.01)
    assert manning.normal_flow(pipe, 11.311, 0.013, 0.01).depth_ft == approx(1, abs=0.001)
    assert manning.normal_flow(pipe, 22.7, 0.013, 0.01) is None
    # 20 sq ft over a perimeter of 4 + 4 x sqrt(10) ft.
    flow = manning.flow_at(manning.Trapezoid(2, 4, 3), 2, 0.03, 0.01)
    assert (flow.feet_a_second, flow.cfs) == approx((5.597, 111.95), abs=0.01)
