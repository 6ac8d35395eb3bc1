"""The embedded web server."""

import socket
import tempfile
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from waitress.adjustments import Adjustments
from waitress.server import BaseWSGIServer, create_server
from waitress.utilities import RequestEntityTooLarge

from config import connections, heap
from office.tidying import scratch

# A form may carry several files. Below this, the form itself refuses a large one and keeps what was typed.
_FILES_A_REQUEST = 8


def listen(host: str, port: int) -> Any:
    # Uploads spool beside the documents, not in a temporary folder that may be held in memory.
    scratch.incoming().mkdir(parents=True, exist_ok=True)
    scratch.clear_incoming()
    tempfile.tempdir = str(scratch.incoming())
    limit = settings.UPLOAD_LIMIT_MB
    RequestEntityTooLarge.reason = f"Too large: each file may be up to {limit} MB. Go back and attach fewer at once"
    # Only the last address counts, which the proxy itself wrote. Without a proxy, waitress drops these headers.
    proxy = {"trusted_proxy": "*", "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto"}
    # Bound here, since on Windows waitress would share a port that is in use.
    addresses = Adjustments(host=host, port=port).listen
    sockets = [socket.create_server(address, family=family) for family, *_, address in addresses]
    application = get_wsgi_application()
    heap.settle()  # Before the server starts its threads.
    watched: dict[int, Any] = {}
    server = create_server(
        application,
        map=watched,
        sockets=sockets,
        threads=8,
        ident="Stormdesk",
        connection_limit=connections.most_allowed() + connections.SPARE,
        asyncore_use_poll=True,  # Where there is one. select() fails on any file numbered past 1,023.
        max_request_body_size=_FILES_A_REQUEST * limit * 1024 * 1024,
        inbuf_overflow=128 * 1024,  # Each connection may hold this much in memory.
        recv_bytes=256 * 1024,
        **(proxy if settings.BEHIND_HTTPS_PROXY else {}),
    )
    for listener in watched.values():
        if isinstance(listener, BaseWSGIServer):
            listener.channel_class = connections.Channel
    return server
