import gc
from contextlib import nullcontext

import pytest

from cases.law import follow
from office.standing import storing
from tests.mail_server import MailServer
from tests.shared.visitor import Visitor
from tests.village import Village

follow("")

# These hold the queries, locks, triggers and constraints that can differ between the two databases.
ON_BOTH_DATABASES = {
    "audit",
    "backup",
    "benchmark",
    "cases",
    "deploy",
    "commands",
    "jobs",
    "letters",
    "mail",
    "maps",
    "search",
    "standing",
    "today",
}


@pytest.fixture(autouse=True)
def _back_to_merton():
    """The process remembers the last office's town, and a test without a database has no office to ask."""
    yield
    follow("")


@pytest.fixture
def village(db, monkeypatch, request):
    """Its standings are worked out when they are read, which is quicker for most tests than storing them."""
    with nullcontext() if "standing_at_once" in request.fixturenames else storing.put_off():
        yield Village(monkeypatch)


@pytest.fixture
def standing_at_once():
    """Has `village` store each standing with its change, as a real office does."""


@pytest.fixture
def live_village(transactional_db, monkeypatch):
    """For tests with threads or a real server, which must see committed rows."""
    return Village(monkeypatch)


@pytest.fixture
def mail_server():
    with MailServer() as server:
        yield server


@pytest.fixture
def visitor(village):
    return Visitor()


@pytest.fixture
def owner(village):
    return Visitor(village.owner)


@pytest.fixture
def clerk(village):
    return Visitor(village.clerk)


@pytest.fixture
def reviewer(village):
    return Visitor(village.reviewer)


@pytest.fixture
def administrator(village):
    return Visitor(village.administrator)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        races = "transactional_db" in item.fixturenames
        if not (
            races
            or item.path.parent.name in ON_BOTH_DATABASES
            or item.path.stem in ("test_constraints", "test_upgrading", "test_reports", "test_records", "test_register")
        ):
            item.add_marker(pytest.mark.any_database)


def pytest_collection_finish():
    """Django's queries leave much garbage, and each full collection would look through everything imported."""
    gc.freeze()
    gc.set_threshold(20_000)
