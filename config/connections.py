"""Keeps the door open: at the limit, a new connection takes the place of the one that has been quiet longest."""

import sys
from typing import Any

from waitress.channel import HTTPChannel

from config.request_bodies import Parser

_MOST = 1500
_MOST_ON_WINDOWS = 450  # It has no poll(), and its select() fails past 512 sockets.
_FILES_EACH = 3  # The socket, a spooled request and a download.
_OTHER_FILES = 128
_HEAD_START_SECONDS = 60  # For an upload or a download on a weak signal, over a connection with nothing under way.
SPARE = 20  # Waitress counts its own sockets too, and stops accepting at its limit.


def most_allowed() -> int:
    """Raises the limit on open files as far as is needed, if the system lets it."""
    if sys.platform == "win32":
        return _MOST_ON_WINDOWS
    import resource

    wanted = _MOST * _FILES_EACH + _OTHER_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if soft != resource.RLIM_INFINITY and soft < files:
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    return max((files - _OTHER_FILES) // _FILES_EACH, 10)


class Channel(HTTPChannel):
    parser_class = Parser

    def __init__(self, server: Any, sock: Any, addr: Any, adj: Any, map: dict[int, Any]) -> None:
        if len(map) >= adj.connection_limit - SPARE:
            quiet = (each for each in map.values() if isinstance(each, Channel) and not each.requests)
            if longest := min(quiet, key=Channel._claim, default=None):
                longest.handle_close()
        super().__init__(server, sock, addr, adj, map)

    def _claim(self) -> float:
        under_way = self.total_outbufs_len or (self.request and self.request.headers_finished)
        return self.last_activity + (_HEAD_START_SECONDS if under_way else 0)
