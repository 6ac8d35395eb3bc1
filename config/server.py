"""The embedded web server."""

import tempfile
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from waitress.server import create_server
from waitress.utilities import RequestEntityTooLarge

# A form may carry several files. Below this, the form itself refuses a large one and keeps what was typed.
_FILES_A_REQUEST = 8


def listen(host: str, port: int) -> Any:
    # Uploads spool beside the documents, not in a temporary folder that may be held in memory.
    spool = settings.DATA_DIR / "incoming"
    spool.mkdir(parents=True, exist_ok=True)
    tempfile.tempdir = str(spool)
    limit = settings.UPLOAD_LIMIT_MB
    RequestEntityTooLarge.reason = f"Too large: each file may be up to {limit} MB. Go back and attach fewer at once"
    proxy = {"trusted_proxy": "*", "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto"}
    return create_server(
        get_wsgi_application(),
        host=host,
        port=port,
        threads=8,
        ident="Stormdesk",
        max_request_body_size=_FILES_A_REQUEST * limit * 1024 * 1024,
        recv_bytes=256 * 1024,
        **(proxy if settings.BEHIND_HTTPS_PROXY else {}),
    )
