"""Stands in for a container network's name server, so that the proxy finds the web processes as it would there."""

import socket
import struct
import threading
from contextlib import contextmanager
from socketserver import UDPServer

_QUESTION = 12  # Where it starts, after the header. RFC 1035, section 4.1, has the layout.


@contextmanager
def name_server(addresses):
    """Answers every question with what `addresses()` returns then. Yields its own address."""

    def answer(request, asker, server):
        query, connection = request
        question = query[_QUESTION : query.index(0, _QUESTION) + 5]
        records = [struct.pack("!3HIH", 0xC000 | _QUESTION, 1, 1, 0, 4) + socket.inet_aton(ip) for ip in addresses()]
        header = query[:2] + struct.pack("!5H", 0x8580, 1, len(records), 0, 0)
        connection.sendto(b"".join([header, question, *records]), asker)

    with UDPServer(("127.0.0.1", 0), answer) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()
