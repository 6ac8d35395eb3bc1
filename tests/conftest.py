import gc

import pytest

from tests.village import Village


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
