import pytest

from tests.mail_server import MailServer


@pytest.fixture
def mail_server():
    with MailServer() as server:
        yield server
