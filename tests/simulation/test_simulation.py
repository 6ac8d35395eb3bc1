"""SIMULATION=seed:steps in the environment plays that instead of the long run, and prints what it reached."""

import os

import pytest

from tests.simulation.machine import Tally, simulate
from tests.simulation.world import Project

ASKED = os.environ.get("SIMULATION")


def test_a_short_run_finds_nothing(simulated):
    assert simulate(simulated, seed=1, steps=40).steps == 40


@pytest.mark.slow
def test_a_long_run_finds_nothing(simulated, capsys):
    seed, steps = map(int, (ASKED or "2:240").split(":"))
    tally = Tally()
    try:
        simulate(simulated, seed, steps, tally=tally)
    finally:
        if ASKED:
            with capsys.disabled():
                print(f"\n{tally}")
    assert tally.steps >= steps


@pytest.mark.slow
@pytest.mark.parametrize(
    ("opening", "project", "state"),
    [
        ("disapproved", Project("unconfirmed"), "Appeal filed"),
        ("approved by law", Project("paper_with_consent"), "Application deemed_approved"),
        ("stayed", Project("by_engineer"), "Status stayed"),
        ("being sold", Project(form="bond"), "Assurance offered"),
        ("stopped", Project("paper", "acre"), "Status stopped"),
        ("drawn on", Project(form="bond"), "Task assurances.demanded"),
        ("terminated", Project("paper", "subdivision"), "Practice in_service"),
    ],
)
def test_an_opening_reaches_its_state_whatever_the_dice_say(simulated, opening, project, state):
    assert simulate(simulated, seed=2, steps=1, opening=(opening, project), only=["sweep"]).reached[state] == 1
