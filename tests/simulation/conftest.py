import pytest

from tests.simulation.world import SimulatedVillage


@pytest.fixture
def simulated(db, monkeypatch):
    return SimulatedVillage(monkeypatch)
