"""Every URL as every role. What is expected stands in `tests/portal/routes`."""

import pkgutil
from importlib import import_module

import pytest
from django.conf import settings
from django.db import transaction
from django.http import HttpResponse
from django.test import Client
from django.urls import URLResolver, get_resolver, path, reverse

from tests.portal import routes

AREAS = {each.name: import_module(f"{routes.__name__}.{each.name}") for each in pkgutil.iter_modules(routes.__path__)}


def _views(patterns, prefix=""):
    for each in patterns:
        if isinstance(each, URLResolver):
            yield from _views(each.url_patterns, f"{prefix}{each.namespace}:" if each.namespace else prefix)
        else:
            yield f"{prefix}{each.name or each.pattern}", each.callback


def _package(view):
    return ".".join(view.__module__.split(".")[:2])


VIEWS = list(_views(get_resolver().url_patterns))


@pytest.mark.parametrize("package", sorted({_package(view) for _, view in VIEWS}))
def test_every_url_is_in_the_walk(package):
    walked = {route.name for area in AREAS.values() for route in area.ROUTES}
    unknown = [name for name, view in VIEWS if _package(view) == package and name not in walked]
    assert not unknown, "Say who may open these in tests/portal/routes"


def test_every_view_names_its_rule():
    assert [name for name, view in VIEWS if not hasattr(view, "rule")] == []


def test_no_two_urls_share_a_name():
    names = [name for name, _ in VIEWS]
    assert {name for name in names if names.count(name) > 1} == set()


urlpatterns = [path("forgotten/", lambda request: HttpResponse("secret")), *get_resolver().url_patterns]


@pytest.mark.urls(__name__)
def test_a_view_without_a_rule_is_closed_even_to_the_administrator(village, client):
    client.force_login(village.administrator)
    assert client.get("/forgotten/").status_code == 403


def _outcome(response):
    status = response.status_code
    if status in (403, 404) or (status == 302 and response.url.startswith(f"{reverse(settings.LOGIN_URL)}?next=")):
        return "refused"
    return "let in" if status in (200, 302, 405) else f"answered {status}"


def _post(client, url):
    """An empty form, with whatever it does undone."""
    with transaction.atomic():
        response = client.post(url)
        transaction.set_rollback(True)
    return response


@pytest.mark.parametrize("area", AREAS)
def test_each_role_opens_only_what_it_should(area, village, monkeypatch):
    monkeypatch.setattr("portal.downloads.render_pdf", lambda html: b"%PDF-")  # Other tests read the handouts.
    scene = routes.Scene(village)
    AREAS[area].build(scene)
    wrong = []
    for role, user in scene.users.items():
        client = Client()
        if user:
            client.force_login(user)
        for route in AREAS[area].ROUTES:
            url = reverse(route.name, args=[each.format(**vars(scene)) for each in route.arguments])
            expected = "let in" if role in route.allowed else "refused"
            if (found := _outcome(client.get(url))) != expected:
                wrong.append(f"{route.name}: {role} was {found} at GET {url}")
            if expected == "refused" and (found := _outcome(_post(client, url))) != expected:
                wrong.append(f"{route.name}: {role} was {found} at POST {url}")
    assert not wrong, "\n".join(sorted(wrong))
