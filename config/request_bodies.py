"""Takes in a request's body without filling the disk.

Waitress stores a whole body before the portal sees it, and drops the connection if it cannot. Here, files that would
take the disk's reserve are read and thrown away, and what was typed is kept, so that the form can come back.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from email.message import Message
from typing import Any

from django.conf import settings
from waitress.buffers import OverflowableBuffer
from waitress.parser import HTTPRequestParser
from waitress.utilities import Error

from cases import disk_space
from portal.shared import errors
from portal.shared.uploads import FILES_DROPPED

_END_OF_HEADERS = b"\r\n\r\n"
_NAMES_A_FILE = re.compile(rb";\s*filename\*?=", re.IGNORECASE)
_LONGEST_HEADERS = 8192
_ROOM_FOR_HEADERS = 1024 * 1024


class Parser(HTTPRequestParser):
    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body_rcv.buf = _Body(self)

    def received(self, data: bytes) -> int:
        consumed = super().received(data)
        if self.completed and self.body_rcv is not None:
            self.body_rcv.buf.finish()
            # Only now, since a browser that is still sending shows its own error in place of the answer.
            if self.body_rcv.buf.is_lost:
                self.error = _NotStored(self)
        return consumed


class Parts:
    """Splits a multipart body, as it arrives, into the contents of its files and all the rest."""

    def __init__(self, boundary: str) -> None:
        self._boundary = f"\r\n--{boundary}".encode("latin-1", "replace")
        self._in_headers, self._in_file = True, False
        self.held = b""  # What may be the start of a mark.

    def split(self, data: bytes) -> Iterator[tuple[bytes, bool]]:
        """Each piece, and whether it is a file's."""
        data, start = self.held + data, 0
        while (place := data.find(mark := _END_OF_HEADERS if self._in_headers else self._boundary, start)) >= 0:
            yield data[start:place], self._in_file
            yield mark, False
            self._in_file = self._in_headers and bool(_NAMES_A_FILE.search(data, start, place))
            self._in_headers, start = not self._in_headers, place + len(mark)
        end = max(start, len(data) - (_LONGEST_HEADERS if self._in_headers else len(self._boundary)))
        yield data[start:end], self._in_file
        self.held = data[end:]


class _Body:
    """Stands in for waitress's buffer."""

    def __init__(self, request: Parser) -> None:
        (described := Message())["Content-Type"] = request.headers.get("CONTENT_TYPE", "")
        boundary = described.get_content_type() == "multipart/form-data" and described.get_boundary()
        self._parts = Parts(boundary) if boundary else None
        self._headers, self._buffer = request.headers, OverflowableBuffer(request.adj.inbuf_overflow)
        self._size = self._text = self._files = 0
        self.is_lost = False

    def __len__(self) -> int:
        return self._size

    def append(self, data: bytes) -> None:
        self._size += len(data)
        for piece, is_file in self._parts.split(data) if self._parts else [(data, False)]:
            if piece and (self._takes_file(piece) if is_file else self._takes_text(piece)):
                self._write(piece)

    def finish(self) -> None:
        if self._parts:
            self._write(self._parts.held)
            self._parts = None

    def getfile(self) -> Any:
        return self._buffer.getfile()

    def close(self) -> None:
        with suppress(OSError):  # It tries once more to write what did not fit.
            self._buffer.close()

    def _takes_file(self, piece: bytes) -> bool:
        """The portal will copy the files out of the body, so they need their room twice."""
        self._files += len(piece)
        if FILES_DROPPED not in self._headers and not disk_space.has_room_for(self._files + len(piece)):
            self._headers[FILES_DROPPED] = "1"
        return FILES_DROPPED not in self._headers

    def _takes_text(self, piece: bytes) -> bool:
        """Once there is more than Django will read, it refuses the request whatever follows."""
        so_far, self._text = self._text, self._text + len(piece)
        return so_far <= settings.DATA_UPLOAD_MAX_MEMORY_SIZE + _ROOM_FOR_HEADERS

    def _write(self, piece: bytes) -> None:
        if not self.is_lost:
            try:
                self._buffer.append(piece)
            except OSError:
                self.is_lost = True
                self.close()


class _NotStored(Error):
    def __init__(self, request: Parser) -> None:
        self._in_background = request.headers.get("X_REQUESTED_WITH") == "fetch"

    def to_response(self, ident: str | None = None) -> tuple[str, list[tuple[str, str]], bytes]:
        response = errors.not_received(in_background=self._in_background)
        return f"{response.status_code} {response.reason_phrase}", list(response.items()), response.content
