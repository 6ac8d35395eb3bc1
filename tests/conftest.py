import pytest

from tests.village import Village


@pytest.fixture
def village(db, monkeypatch):
    return Village(monkeypatch)


@pytest.fixture
def live_village(transactional_db, monkeypatch):
    """For tests with threads or a real server, which must see committed rows."""
    return Village(monkeypatch)
