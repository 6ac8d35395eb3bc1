"""Files that a killed process left behind. A newer one may be another process's, still in use."""

import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from django.conf import settings

_ABANDONED_AFTER_SECONDS = 24 * 60 * 60


def incoming() -> Path:
    return Path(settings.DATA_DIR) / "incoming"


def clear_incoming() -> None:
    _clear(incoming().rglob("*"))  # A workbook is made in a folder of its own.


def clear_half_stored() -> None:
    _clear(Path(settings.MEDIA_ROOT).rglob("*.part"))


def _clear(paths: Iterable[Path]) -> None:
    for path in list(paths):
        with suppress(OSError):
            if path.is_file() and time.time() - path.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                path.unlink()
