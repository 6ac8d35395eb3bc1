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
ON_BOTH_DATABASES = (
    *("audit/", "backup/", "benchmark/", "commands/", "deploy/", "jobs/", "maps/", "search/"),
    *("cases/test_access.py", "cases/test_case.py", "cases/test_files.py", "cases/test_other_cases.py"),
    *("cases/test_parties.py", "letters/test_leaving.py", "letters/test_tray.py", "mail/test_postman.py"),
    *("standing/test_settling.py", "standing/test_storing.py", "today/test_agenda.py"),
    *("/test_constraints.py", "/test_records.py", "/test_register.py", "/test_reports.py", "/test_upgrading.py"),
)
# Each has a test that takes minutes. They start first, or one worker would be left to finish them alone.
LONGEST = (
    *("browser/test_every_page.py", "deploy/test_drill.py", "deploy/test_installed.py", "deploy/test_compose.py"),
    *("backup/test_postgresql.py", "audit/test_first_release.py", "benchmark/test_command.py"),
)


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


def _is_in(item, places):
    return any(place in item.nodeid.partition("::")[0] for place in places)


@pytest.hookimpl(wrapper=True)
def pytest_collection_modifyitems(items):
    """Marks before `-m` selects, and sorts after pytest-django has."""
    for item in items:
        races = "transactional_db" in item.fixturenames
        if not (races or _is_in(item, ON_BOTH_DATABASES)):
            item.add_marker(pytest.mark.any_database)
    yield
    items.sort(key=lambda item: not _is_in(item, LONGEST))


def pytest_collection_finish():
    """Django's queries leave much garbage, and each full collection would look through everything imported."""
    gc.freeze()
    gc.set_threshold(20_000)
