import pytest

from tests.mail_server import MailServer
from tests.portal.visitor import Visitor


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
