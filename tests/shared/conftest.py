import pytest

from tests.pdf import samples
from tests.shared import routes
from tests.shared.walking import AREAS


@pytest.fixture
def scene(area, village, monkeypatch, settings):
    """Other tests read the PDFs and keep sessions in the database. Here both would only take time."""
    samples.leave_pdfs_blank(monkeypatch)
    settings.SESSION_ENGINE = "django.contrib.sessions.backends.signed_cookies"
    built = routes.Scene(village)
    AREAS[area].build(built)
    return built
