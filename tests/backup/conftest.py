import pytest

from tests.deploy.conftest import bucket, mail_server  # noqa: F401 - fixtures


@pytest.fixture(autouse=True)
def data(settings, tmp_path):
    """A data folder and document store of the test's own, which it may damage."""
    settings.DATA_DIR, settings.MEDIA_ROOT = tmp_path / "data", tmp_path / "data/documents"
    settings.DATA_DIR.mkdir()
    return settings.DATA_DIR
