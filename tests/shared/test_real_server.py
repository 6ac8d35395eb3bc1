"""Through waitress and a real socket: upload limits, and `manage.py serve` for a new office."""

import os
import re
import sqlite3
import subprocess
import sys
import tempfile
import threading
from contextlib import closing, contextmanager
from http.cookiejar import CookieJar
from itertools import chain, repeat
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import pytest
from django.core.files.storage import default_storage
from django.db import connections
from waitress import wasyncore

from cases.models import Document
from config.server import listen
from tests.shared.visitor import Html
from tests.village import PASSWORD

MB = 1024 * 1024
MANAGE = Path(__file__).parents[2] / "manage.py"


class Browser:
    def __init__(self):
        self._opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))

    def fetch(self, request):
        with self._opener.open(request, timeout=120) as response:
            return Html(response.read().decode())

    def send(self, url, **typed):
        values = {**self.fetch(url).forms[0].values, **typed}
        return self.fetch(Request(url, urlencode(values, doseq=True).encode()))

    def attach(self, url, field, name, size, **typed):
        """Sends the page's form with one file of this size, without holding it in memory."""
        part = '--cut\r\nContent-Disposition: form-data; name="{}"{}\r\n\r\n'.format
        values = self.fetch(url).forms[0].values | {key: [value] for key, value in typed.items()}
        head = "".join(f"{part(key, '')}{value}\r\n" for key in values for value in values[key])
        head, tail = (head + part(field, f'; filename="{name}"')).encode(), b"\r\n--cut--\r\n"
        body = chain([head], repeat(b"x" * MB, size // MB), [b"x" * (size % MB), tail])
        headers = {"Content-Type": "multipart/form-data; boundary=cut", "Content-Length": len(head + tail) + size}
        return self.fetch(Request(url, body, headers))


@contextmanager
def running(monkeypatch):
    """Yields the port of a server in this process."""
    monkeypatch.setattr(tempfile, "tempdir", tempfile.tempdir)  # The server moves it.
    server, stopping = listen("127.0.0.1", 0), threading.Event()

    def run():
        while not stopping.is_set():
            wasyncore.loop(timeout=0.05, use_poll=True, map=server._map, count=1)

    thread = threading.Thread(target=run)
    thread.start()
    try:
        yield int(server.effective_port)
    finally:
        stopping.set()
        thread.join()
        server.task_dispatcher.shutdown()
        wasyncore.close_all(server._map)
        connections.close_all()


@pytest.fixture
def address(live_village, settings, monkeypatch, limit):
    settings.UPLOAD_LIMIT_MB = limit
    with running(monkeypatch) as port:
        yield f"http://127.0.0.1:{port}"


@pytest.mark.parametrize("limit", [2, pytest.param(250, marks=pytest.mark.slow)])
def test_a_file_at_the_limit_is_stored_and_one_byte_more_is_refused_by_name(live_village, address, limit):
    url, browser = f"{address}{live_village.draft().get_absolute_url()}steps/documents/", Browser()
    browser.send(f"{address}/accounts/login/", login=live_village.owner.email, password=PASSWORD)

    assert not browser.attach(url, "documents_other_files", "fits.bin", limit * MB).problems
    refused = browser.attach(url, "documents_other_files", "over.bin", limit * MB + 1)

    assert f"over.bin is larger than the limit of {limit} MB" in refused.problems
    after = browser.fetch(url).text
    assert "fits.bin" in after and "sketch.pdf" in after and "over.bin" not in after
    assert default_storage.size(Document.objects.get(name="fits.bin").path) == limit * MB


@contextmanager
def serve(folder, *options):
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("DJANGO_", "DATABASE_"))}
    command = [sys.executable, MANAGE, "serve", "--port", "0", "--data", folder, *options]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as run:
        try:
            said = ""
            for line in run.stdout:
                said += line
                if "Press Ctrl+C" in line:
                    break
            yield said
        finally:
            run.terminate()


@pytest.mark.slow
def test_a_new_office_is_set_up_from_the_printed_link_and_each_mode_refuses_the_others_data(tmp_path):
    with serve(tmp_path) as said:
        link, browser = re.search(r"(http://127\.0\.0\.1:\d+)/setup/\S+", said), Browser()
        typed = {"office_name": "Village of Sampleton", "name": "Ada", "email": "ada@example.org"}
        assert "Your office is ready" in browser.send(link[0], **typed, password=PASSWORD).text
        assert "Nothing needs you now." in browser.fetch(link[1]).text
        assert browser.fetch(f"{link[1]}/healthz").text.startswith(("ok", "warning"))  # This machine's disk.
        assert browser.fetch(f"{link[1]}/static/shared/site.css").text
        for gone in (link[0], f"{link[1]}/demo/"):
            with pytest.raises(HTTPError, match="404"):
                browser.fetch(gone)

    with serve(tmp_path, "--demo") as said:
        assert "real office" in said and "Press Ctrl+C" not in said
    with closing(sqlite3.connect(tmp_path / "stormdesk.sqlite3")) as database, database:
        database.execute("UPDATE cases_office SET is_demo = 1")  # Far quicker than making the demo's cases.
    with serve(tmp_path) as said:
        assert "--demo" in said and "Press Ctrl+C" not in said
