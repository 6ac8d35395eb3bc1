"""The embedded web server."""

import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from waitress.server import create_server
from waitress.utilities import RequestEntityTooLarge

from config import heap

# A form may carry several files. Below this, the form itself refuses a large one and keeps what was typed.
_FILES_A_REQUEST = 8
_ABANDONED_AFTER_SECONDS = 24 * 60 * 60


def listen(host: str, port: int) -> Any:
    # Uploads spool beside the documents, not in a temporary folder that may be held in memory.
    spool = settings.DATA_DIR / "incoming"
    spool.mkdir(parents=True, exist_ok=True)
    _clear_abandoned(spool)
    tempfile.tempdir = str(spool)
    limit = settings.UPLOAD_LIMIT_MB
    RequestEntityTooLarge.reason = f"Too large: each file may be up to {limit} MB. Go back and attach fewer at once"
    # Only the last address counts, which the proxy itself wrote. Without a proxy, waitress drops these headers.
    proxy = {"trusted_proxy": "*", "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto"}
    application = get_wsgi_application()
    heap.settle()  # Before the server starts its threads.
    return create_server(
        application,
        host=host,
        port=port,
        threads=8,
        ident="Stormdesk",
        max_request_body_size=_FILES_A_REQUEST * limit * 1024 * 1024,
        recv_bytes=256 * 1024,
        **(proxy if settings.BEHIND_HTTPS_PROXY else {}),
    )


def _clear_abandoned(spool: Path) -> None:
    """A killed process leaves its uploads behind. A newer file may be another process's."""
    for path in spool.iterdir():
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                path.unlink()
