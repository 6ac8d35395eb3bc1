import gc

import pytest

from cases.law import follow
from tests.village import Village

follow("")


@pytest.fixture(autouse=True)
def _back_to_merton():
    """The process remembers the last office's town, and a test without a database has no office to ask."""
    yield
    follow("")


@pytest.fixture
def village(db, monkeypatch):
    return Village(monkeypatch)


@pytest.fixture
def live_village(transactional_db, monkeypatch):
    """For tests with threads or a real server, which must see committed rows."""
    return Village(monkeypatch)


def pytest_collection_finish():
    """Django's queries leave much garbage, and each full collection would look through everything imported."""
    gc.freeze()
    gc.set_threshold(20_000)
