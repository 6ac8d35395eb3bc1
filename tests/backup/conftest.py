import pytest

from office.backup.schema import Schema
from tests.deploy.conftest import bucket, mail_server  # noqa: F401 - fixtures


@pytest.fixture(autouse=True)
def data(settings, tmp_path):
    """A data folder and document store of the test's own, which it may damage."""
    settings.DATA_DIR, settings.MEDIA_ROOT = tmp_path / "data", tmp_path / "data/documents"
    settings.DATA_DIR.mkdir()
    return settings.DATA_DIR


_tables_after = {}


@pytest.fixture(autouse=True)
def _tables_worked_out_once(monkeypatch):
    """They follow from the migrations alone, and are most of the time that a small backup takes."""
    work_out = Schema.tables.func

    def tables(schema):
        if (targets := tuple(schema.targets)) not in _tables_after:
            _tables_after[targets] = work_out(schema)
        return _tables_after[targets]

    monkeypatch.setattr(Schema, "tables", property(tables))
