"""Every form filled to its limits, and every address garbled, by someone who may use it. Nothing may answer 500.

PostgreSQL is the stricter judge: it refuses a NUL, text longer than its column and a number too large for it.
"""

from datetime import date

import pytest
from django import forms
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from portal.shared.forms import fields
from portal.shared.forms.attachments import Attachments
from portal.shared.forms.pins import Coordinates
from tests.pdf.plans import LOCKED, PLAN
from tests.shared.visitor import Html
from tests.shared.walking import (
    AREAS,
    arguments_of,
    undone,
    url_of,
)

pytestmark = pytest.mark.slow

ODD = "\N{WATER WAVE}<b>%s{0}\\'\"ß\N{RIGHT-TO-LEFT OVERRIDE}\0"
GARBLES = (f"a{ODD}", "9" * 30)
# Every name that some page reads from its address.
ASKED = (
    "about as back case check complaint day email from kind letter next on page point q role section show since sort "
    "status suggestion text to year"
)
FIRST_CHOICE = ["staff_party", "reviewer", "clerk", "inspector", "administrator", "owner", "stranger"]


def _within_limits(field, today, high):
    """What the field itself should take, so that it reaches the service and the database."""
    if isinstance(field, forms.ChoiceField):
        return [key for key, _ in field.choices if key][-1 if high else 0 :][:1]
    if isinstance(field, forms.BooleanField):
        return "on" if high or field.required else ""
    if isinstance(field, forms.EmailField):
        return f"{'a' * 242 if high else 'a'}@example.org"
    if isinstance(field, fields.Day):
        return str(today if high else date(2099, 12, 31))
    if isinstance(field, fields.Number | fields.Area):
        return "1000000000" if high else "0"
    if isinstance(field, Coordinates):
        return "90, -180"
    if isinstance(field, fields.TaxKeys):
        return "ß" * 15
    if isinstance(field, fields.WebAddress):
        return "a" * (field.limit - len("https://") if high else field.limit)
    if isinstance(field, fields.Text):
        return (ODD + "w" * min(field.limit, 3000))[: field.limit] if high else ODD
    return None


def _fillings(response, today):
    for shown in Html(response.content.decode()).forms[:3]:
        for garble in GARBLES:
            yield shown.action, dict.fromkeys([*shown.values, *list(shown.buttons)[:1]], garble)
        form = response.context.get("form") if response.context else None
        for high in (True, False) if isinstance(form, forms.BaseForm) and not shown.action else ():
            data = {**shown.values, "confirmed": "on"}
            for name, field in form.fields.items():
                if isinstance(field, Attachments):
                    data[f"{name}_files"] = SimpleUploadedFile("plan.pdf", LOCKED if high else PLAN[:-90])
                elif (value := _within_limits(field, today, high)) is not None:
                    data[name] = value
            yield None, data


def _tries(client, route, scene):
    url = url_of(route, scene)
    for garble in GARBLES:
        yield "garbled query", client.get(url, dict.fromkeys(ASKED.split(), garble))
    for argument in arguments_of(route, scene):
        for garble in ("a%00", "9" * 30):
            yield "garbled address", client.get(garble.join(url.rsplit(argument, 1)))
    page = client.get(url)
    yield "plain", page
    if page.status_code == 200 and page["Content-Type"].startswith("text/html"):
        for action, data in _fillings(page, scene.village.now.date()):
            if action != reverse("account_logout") and route.name != "account_logout":
                with undone():
                    yield "form", client.post(action or url, data, follow=True)


@pytest.mark.parametrize("area", AREAS)
def test_nothing_typed_or_attached_breaks_a_page(area, scene, monkeypatch, tmp_path):
    monkeypatch.setattr("socket.create_connection", _no_network)  # The mail settings test their server.
    monkeypatch.chdir(tmp_path)  # And a setting may name a folder.
    broken = []
    for route in AREAS[area].ROUTES:
        if role := next((each for each in FIRST_CHOICE if each in route.allowed), None):
            client = Client(raise_request_exception=False)
            client.force_login(scene.users[role])
            with undone():
                for how, response in _tries(client, route, scene):
                    if response.status_code >= 500:
                        broken.append(f"{route.name}, {how}: {response.exc_info and response.exc_info[1]!r:.200}")
    assert not broken, "\n".join(broken)


def _no_network(*arguments, **options):
    raise ConnectionRefusedError
