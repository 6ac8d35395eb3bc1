"""What the server does before the portal sees a request."""

import errno
import socket
import tempfile
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from urllib.error import HTTPError

import pytest

from cases.models import Document
from config import connections
from config.request_bodies import Parts
from tests.shared.test_real_server import MB, Browser, running


def test_a_new_visitor_takes_the_place_of_the_longest_idle_and_not_of_an_upload(live_village, monkeypatch):
    monkeypatch.setattr(connections, "most_allowed", lambda: 10)
    with running(monkeypatch) as port, ExitStack() as held:
        uploading = held.enter_context(socket.create_connection(("127.0.0.1", port), 120))
        uploading.sendall(b"POST /healthz HTTP/1.1\r\nHost: a\r\nContent-Length: 2\r\nExpect: 100-continue\r\n\r\n")
        assert uploading.recv(99).startswith(b"HTTP/1.1 100")
        visitors = [held.enter_context(closing(HTTPConnection("127.0.0.1", port, timeout=60))) for _ in range(40)]
        for each in visitors:
            each.request("GET", "/healthz")
            assert each.getresponse().read() == b"ok\n"

        assert visitors[0].sock.recv(1) == b""
        uploading.sendall(b"ab")
        assert uploading.recv(99).startswith(b"HTTP/1.1 403")  # It has no token, but it was heard out.


@pytest.mark.parametrize(("soft", "hard", "raised_to", "most"), [(256, 10**6, 4628, 1500), (256, 1024, 1024, 298)])
def test_connections_fit_within_the_limit_on_open_files(monkeypatch, soft, hard, raised_to, most):
    asked = []
    monkeypatch.setattr("resource.getrlimit", lambda kind: (soft, hard))
    monkeypatch.setattr("resource.setrlimit", lambda kind, limits: asked.append(limits))
    assert (connections.most_allowed(), asked) == (most, [(raised_to, hard)])


@pytest.mark.parametrize("at_once", [1, 2, 7, 64, 10_000])
def test_a_body_is_split_the_same_however_it_arrives(at_once):
    before = b'--cut\r\nContent-Disposition: form-data; name="a"; filename="a.bin"\r\n\r\n'
    file = b"\r\n\r\n--cu\r\n-" * 9
    after = b'\r\n--cut\r\nContent-Disposition: form-data; name="filename"\r\n\r\ntyped; filename=\r\n--cut--\r\n'
    body, parts = before + file + after, Parts("cut")
    pieces = [each for start in range(0, len(body), at_once) for each in parts.split(body[start : start + at_once])]
    assert b"".join(piece for piece, is_file in pieces if is_file) == file
    assert b"".join(piece for piece, _ in pieces) + parts.held == body


def test_an_upload_with_no_room_gets_a_page_and_never_touches_the_disk(live_village, disk, monkeypatch):
    def full(*arguments, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    with running(monkeypatch) as port:
        url, browser = f"http://127.0.0.1:{port}/report/", Browser()
        monkeypatch.setattr(tempfile, "TemporaryFile", full)
        disk(400)
        page = browser.attach(url, "photos", "mud.jpg", 20 * MB, place="Mill Road")
        assert "mud.jpg was not kept" in page.problems and page.forms[0].values["place"] == ["Mill Road"]

        disk(6000)  # It says so, but the write fails.
        with pytest.raises(HTTPError, match="503") as refusal:
            browser.attach(url, "photos", "mud.jpg", 20 * MB)
        assert b"disk is full or read-only" in refusal.value.read()
    assert not Document.objects.exists()
