"""The real server in a process of its own, and people who visit it over loopback."""

import gzip
import os
import re
import secrets
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPResponse
from pathlib import Path
from urllib.parse import urlencode

from django.conf import settings
from django.test import Client
from django.utils import timezone

from accounts.models import User
from benchmark.measuring import Failed
from office.backup import folder as backups

_PATIENCE_SECONDS = 120
_BOUNDARY = "benchmark-boundary"


@dataclass(frozen=True)
class Server:
    port: int
    pid: int
    log: Path


@contextmanager
def serving() -> Iterator[Server]:
    _as_if_backed_up()
    command = [sys.executable, "-c", "from config.command import main; main()", "serve", "--port", "0"]
    environment, log = {**os.environ, "DJANGO_SETTINGS_MODULE": "config.settings"}, settings.DATA_DIR / "server.log"
    with (
        log.open("wb") as errors,
        subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=errors, encoding="utf-8") as process,
    ):
        try:
            assert process.stdout
            addresses = (re.search(r"http://127\.0\.0\.1:(\d+)/", line) for line in process.stdout)
            if not (address := next(filter(None, addresses), None)):
                raise Failed(f"The server did not start:\n{log.read_text('utf-8')}")
            yield Server(int(address[1]), process.pid, log)
        finally:
            process.kill()


def _as_if_backed_up() -> None:
    """It is a working day that is measured. A server with no backup from last night would start one at once."""
    backups.default().mkdir(exist_ok=True)
    (backups.default() / f"{timezone.localtime():%Y-%m-%d-%H%M%S}-{backups.Kind.NIGHTLY}.tar").touch()


@dataclass(frozen=True)
class Answer:
    status: int
    body: bytes
    transferred: int  # With its headers.


class Visitor:
    def __init__(self, server: Server, user: User | None) -> None:
        self._port, token = server.port, secrets.token_hex(16)
        cookies = {settings.CSRF_COOKIE_NAME: token}
        if user:
            (client := Client()).force_login(user)
            cookies[settings.SESSION_COOKIE_NAME] = client.cookies[settings.SESSION_COOKIE_NAME].value
        self._headers = {
            "Cookie": "; ".join(map("=".join, cookies.items())),
            "X-CSRFToken": token,
            "Accept-Encoding": "gzip",
        }

    def get(self, path: str) -> Answer:
        return self.send("GET", path)

    def post(self, path: str, **fields: str) -> Answer:
        form = urlencode({**fields, "once": secrets.token_hex(16)}).encode()
        return self.send("POST", path, form, {"Content-Type": "application/x-www-form-urlencoded"})

    def upload(self, path: str, field: str, pieces: list[bytes], **typed: str) -> Answer:
        part = f'--{_BOUNDARY}\r\nContent-Disposition: form-data; name="{{}}"{{}}\r\n\r\n'.format
        head = "".join(f"{part(name, '')}{value}\r\n" for name, value in typed.items())
        body = [(head + part(field, '; filename="large"')).encode(), *pieces, f"\r\n--{_BOUNDARY}--\r\n".encode()]
        kind = f"multipart/form-data; boundary={_BOUNDARY}"
        return self.send("POST", path, body, {"Content-Type": kind, "Content-Length": str(sum(map(len, body)))})

    def send(
        self, method: str, path: str, body: bytes | Iterable[bytes] | None = None, headers: dict[str, str] | None = None
    ) -> Answer:
        with self.streaming(method, path, body, headers) as response:
            sent = response.read()
        content = gzip.decompress(sent) if response.getheader("Content-Encoding") == "gzip" else sent
        return Answer(response.status, content, len(sent) + len(response.headers.as_bytes()))

    @contextmanager
    def streaming(
        self, method: str, path: str, body: bytes | Iterable[bytes] | None = None, headers: dict[str, str] | None = None
    ) -> Iterator[HTTPResponse]:
        with closing(HTTPConnection("127.0.0.1", self._port, timeout=_PATIENCE_SECONDS)) as connection:
            connection.request(method, path, body, {**self._headers, **(headers or {})})
            yield connection.getresponse()
