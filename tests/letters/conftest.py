import pytest

from tests.mail_server import MailServer
from tests.pdf.samples import leave_pdfs_blank


@pytest.fixture(autouse=True)
def blank_pdfs(monkeypatch):
    leave_pdfs_blank(monkeypatch)


@pytest.fixture
def server(village):
    with MailServer() as server:
        village.configure(**server.settings)
        village.mail_waits = True
        yield server
