"""Someone using a served portal over a real socket, as a browser without scripts does."""

import re
import secrets
import socket
from dataclasses import dataclass
from html import unescape
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from urllib.parse import urljoin

from launch.servers import PATIENCE_SECONDS

from tests.shared.visitor import Html


@dataclass(frozen=True)
class File:
    name: str
    content: bytes


class Page:
    def __init__(self, person, path, response):
        self.person, self.path, self.status, self.headers = person, path, response.status, response.headers
        self.body = response.read()
        html = Html(self.body.decode() if self.headers.get_content_type() == "text/html" else "")
        self.text, self.problems, self.links, self.forms = html.text, html.problems, html.links, html.forms

    def __contains__(self, words):
        return words in self.text

    def __repr__(self):
        return f"<{self.status} {self.path}: {self.text[:1500] or self.body[:300]}>"

    @property
    def sentences(self):
        return [" ".join(each.split()) for each in map(unescape, re.split(r"<[^>]+>|(?<=\.)\s", self.body.decode()))]

    @property
    def fields(self):
        own = [form for form in self.forms if form.action in (None, self.path)]
        assert own, f"No form on {self}"
        return own[0].values

    def send(self, **typed):
        assert set(typed) <= set(self.fields), f"No {set(typed) - set(self.fields)} on {self}"
        return self.person.post(self.path, {**self.fields, **typed})

    def save(self, **typed):
        """Sends a form that must be accepted."""
        page = self.send(**typed)
        assert page.status == 200 and not page.problems, page
        return page

    def send_letter(self, **typed):
        preview = self.save(**typed)
        assert "previewed" in preview.fields, preview
        return preview.save()


class Person:
    """Whatever the host's name, this connects only to the port on 127.0.0.1."""

    def __init__(self, host, port, tls=None, *, address="127.0.0.1", headers=()):
        self.host, self.port, self.tls, self.address = host, port, tls, address
        self.headers = {"Host": host, "Origin": f"{'https' if tls else 'http'}://{host}", **dict(headers)}
        self.cookies = SimpleCookie()

    def open(self, path):
        return self._follow(self.ask("GET", path))

    def post(self, path, values, *, halfway=None, **headers):
        """`halfway` is called when half of the request has been sent."""
        boundary = secrets.token_hex()
        body = _multipart(values, boundary)
        headers |= {"Content-Type": f"multipart/form-data; boundary={boundary}", "Content-Length": len(body)}

        def halves():
            yield body[: len(body) // 2]
            halfway()
            yield body[len(body) // 2 :]

        return self._follow(self.ask("POST", path, halves() if halfway else body, headers))

    def ask(self, method, path, body=None, headers=()):
        connection = HTTPConnection(self.host)
        connection.sock = socket.create_connection(("127.0.0.1", self.port), PATIENCE_SECONDS, (self.address, 0))
        try:
            if self.tls:
                connection.sock = self.tls.wrap_socket(connection.sock, server_hostname=self.host)
            cookies = "; ".join(f"{name}={cookie.coded_value}" for name, cookie in self.cookies.items())
            connection.request(method, path, body, {**self.headers, "Cookie": cookies, **dict(headers)})
            page = Page(self, path, connection.getresponse())
        finally:
            connection.close()
        for cookie in page.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        return page

    def _follow(self, page):
        return self.open(urljoin(page.path, page.headers["Location"])) if page.status == 302 else page


def _multipart(values, boundary):
    parts = []
    for name, given in values.items():
        for value in given if isinstance(given, list) else [given]:
            is_file = isinstance(value, File)
            filename = f'; filename="{value.name}"' if is_file else ""
            parts.append(f'--{boundary}\r\nContent-Disposition: form-data; name="{name}"{filename}\r\n\r\n'.encode())
            parts += [value.content if is_file else str(value).encode(), b"\r\n"]
    return b"".join([*parts, f"--{boundary}--\r\n".encode()])
