import shutil
from types import SimpleNamespace

import pytest

MB = 1024 * 1024


@pytest.fixture
def disk(settings, monkeypatch):
    """A disk of 100 GB. `disk(400)` leaves 400 MB of it free."""
    settings.DISK_WARNING_MB, settings.DISK_RESERVE_MB = 5 * 1024, 500

    def leave(megabytes):
        monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(total=102400 * MB, free=megabytes * MB))

    return leave
