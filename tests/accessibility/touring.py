"""Fetches every kind of page and PDF: each URL in `tests/shared/routes`, and whatever the demo links to."""

import html
import re
import shutil
import sqlite3
from collections import Counter, deque
from contextlib import closing, contextmanager
from dataclasses import dataclass
from urllib.parse import urljoin, urlsplit

import pytest
from django.conf import settings
from django.db import connection
from django.test import Client, override_settings
from django.urls import resolve

from accounts.models import Role
from demo.build import open_demo
from demo.people import user_for
from tests import made_once
from tests.shared.routes import APPLICANT, Scene
from tests.shared.walking import AREAS, undone, url_of
from tests.village import Village

_LINK = re.compile(r'<a\s[^>]*href="(?!/static/)([/?][^"#]*)')
_FORM_IN_MAIN = re.compile(r'<main.*<form[^>]* method="post".*</main>', re.DOTALL)
_OF_EACH_KIND = 4


@dataclass(frozen=True)
class Fetched:
    name: str  # The URL's.
    url: str
    media_type: str
    content: bytes
    templates: frozenset[str]

    @property
    def is_page(self):
        return self.media_type == "text/html" and b"<main" in self.content


def client_of(user):
    client = Client()
    if user:
        client.force_login(user)
    return client


def fetch(client, url, posting=None):
    with undone():
        response = client.get(url) if posting is None else client.post(url, posting)
        content = b"".join(response.streaming_content) if response.streaming else response.content
    templates = frozenset(each.name for each in response.templates)
    return Fetched(_name(url), url, response["Content-Type"].partition(";")[0], content, templates)


def _name(url):
    return resolve(urlsplit(url).path).view_name


def _with_errors(client, page):
    """A form's page comes first as it looks when sent empty: with its errors, or the preview of its letter."""
    if page.is_page and _FORM_IN_MAIN.search(page.content.decode()):
        cookies = client.cookies.output(attrs=[], header="")
        yield fetch(client, page.url, posting={})
        client.cookies.clear()  # The form may have signed them out, or left a message.
        client.cookies.load(cookies)
    yield page


def listed_urls(*, with_errors):
    """Each as one applicant and one member of staff sees it, or as a visitor if it is public."""
    for area in AREAS.values():
        with undone(), pytest.MonkeyPatch.context() as monkeypatch:
            scene = Scene(Village(monkeypatch))
            area.build(scene)
            clients = {role: client_of(user) for role, user in scene.users.items()}
            for route in area.ROUTES:
                for role in _viewers(route):
                    page = fetch(clients[role], url_of(route, scene))
                    yield from _with_errors(clients[role], page) if with_errors else [page]


def _viewers(route):
    if "anonymous" in route.allowed:
        return ["anonymous"]
    staff = [role for role in ("reviewer", "clerk", "administrator", "inspector") if role in route.allowed]
    return [*sorted(route.allowed & APPLICANT - {"staff_party"})[:1], *staff[:1]]


@contextmanager
def the_demo(tmp_path_factory):
    """Yields a member of its staff who holds every role."""
    made = made_once.demo(tmp_path_factory)
    its_key = (made / "secret-key").read_text("utf-8").strip()
    with undone(), override_settings(DEMO=True, SECRET_KEY_FALLBACKS=[its_key]):
        if connection.vendor == "sqlite":  # PostgreSQL cannot take these rows, so there it is made anew.
            _copy_in(made)
        open_demo("https://permits.example")
        staff = user_for("reviewer")
        staff.set_roles(list(Role))
        staff.save()
        yield staff


def _copy_in(folder):
    shutil.copytree(folder / "documents", settings.MEDIA_ROOT, dirs_exist_ok=True)
    with closing(sqlite3.connect(folder / "stormdesk.sqlite3")) as source:
        for table in connection.introspection.django_table_names(only_existing=True):
            rows = source.execute(f"SELECT * FROM {table}")
            places = ", ".join("?" * len(rows.description))
            connection.connection.execute(f"DELETE FROM {table}")
            connection.connection.executemany(f"INSERT INTO {table} VALUES ({places})", rows)


def linked_pages(user, *starts, skipping=()):
    """Follows links from page to page, to a few of each kind and one of each form."""
    client, waiting, seen, left = client_of(user), deque(starts), set(starts), Counter()
    while waiting:
        name = _name(url := waiting.popleft())
        if name in skipping or left[name] >= _OF_EACH_KIND:
            continue
        page = fetch(client, url)
        left[name] += 1 if page.is_page and "shared/action.html" not in page.templates else _OF_EACH_KIND
        yield from _with_errors(client, page)
        found = _LINK.findall(page.content.decode()) if page.is_page else []
        links = [link for each in found if (link := urljoin(url, html.unescape(each))) not in seen]
        waiting += dict.fromkeys(links)
        seen.update(links)
