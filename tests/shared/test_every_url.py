"""Every URL as every role. What is expected stands in `tests/shared/routes`."""

from contextlib import nullcontext
from unittest.mock import patch

import pytest
from django.conf import settings
from django.http import HttpResponse
from django.template.backends.django import Template
from django.test import Client, RequestFactory
from django.test.client import ClientHandler
from django.urls import URLResolver, get_resolver, path, reverse

from accounts.models import SignInPolicy
from office.accounts import api_tokens
from office.standing import storing
from portal.public.sign_in import Backend
from tests.shared import routes
from tests.shared.walking import (
    AREAS,
    breaches_of_policy,
    undone,
    url_of,
)
from tests.village import OWNER

AS_A_SCRIPT = {"X-Requested-With": "fetch"}
PRIVATE = (OWNER["phone"], "olive@sampleton.example", "40 by 80 foot")
OUTSIDERS = ("anonymous", "stranger", "removed")
OPEN_BEFORE_TWO_FACTOR = {"two_factor_set_up", "account_logout", "health", "help", "help_page", "demo", "demo_as"}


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
    assert not unknown, "Say who may open these in tests/shared/routes"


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


class Caller:
    """Django's test client, less the copy that it makes of every template's context."""

    def __init__(self, user=None, **headers):
        client = Client()
        if user:
            client.force_login(user)
        self._requests, self._handle = RequestFactory(headers=headers), ClientHandler(enforce_csrf_checks=False)
        self._requests.cookies = client.cookies

    def get(self, url):
        return self._handle(self._requests.get(url).environ)

    def post(self, url, headers=None):
        """An empty form, with whatever it does undone."""
        with undone():
            return self._handle(self._requests.post(url, headers=headers).environ)


def _outcome(response):
    status = response.status_code
    to_sign_in = status == 302 and response.url.startswith(f"{reverse(settings.LOGIN_URL)}?next=")
    if status in (401, 403, 404) or to_sign_in:
        return "refused"
    return "let in" if status in (200, 302, 405) else f"answered {status}"


def _undrawn():
    """The answer is then judged by its status and headers alone."""
    return patch.object(Template, "render", return_value="")


def _faults_when_let_in(caller, role, url, *, in_full):
    with nullcontext() if in_full else _undrawn():
        response = caller.get(url)
    if (found := _outcome(response)) != "let in":
        yield f"was {found}"
    yield from (f"got an answer that {each}" for each in breaches_of_policy(response))
    if role in OUTSIDERS and not response.streaming:
        yield from (f"read “{each}”" for each in PRIVATE if each.encode() in response.content)


def _faults_when_refused(caller, role, url, *, in_full):
    with _undrawn():
        responses = {"GET": caller.get(url)}
        if in_full:
            responses["POST"] = caller.post(url)
        if in_full and role in ("anonymous", "stranger"):
            responses["a script's POST"] = caller.post(url, AS_A_SCRIPT)
    for how, response in responses.items():
        if (found := _outcome(response)) != "refused" and not (url.startswith("/api/") and response.status_code == 405):
            yield f"was {found} by {how}"
        yield from (f"got a refusal that {each}" for each in breaches_of_policy(response))


def _faults(route, role, caller, url, *, in_full):
    judge = _faults_when_let_in if role in route.allowed else _faults_when_refused
    return [f"{route.name}: {role} {fault} at {url}" for fault in judge(caller, role, url, in_full=in_full)]


def _sample(route, place):
    """Those for whom the page is drawn, or who also post to it. The rest are only let in or refused."""
    allowed = route.allowed
    groups = (allowed & routes.STAFF, allowed & routes.APPLICANT, routes.EVERYONE - allowed)
    return {*(allowed & set(OUTSIDERS)), *(sorted(group)[place % len(group)] for group in groups if group)}


def _with_token(user, village):
    return Caller(Authorization=f"Bearer {user and api_tokens.make('Walk', **village.by(user))}")


def _each_user_read_once():
    read, users = Backend.get_user, {}
    return patch.object(Backend, "get_user", lambda self, pk: users.get(pk) or users.setdefault(pk, read(self, pk)))


@pytest.mark.parametrize("thorough", [False, pytest.param(True, marks=pytest.mark.exhaustive)])
@pytest.mark.parametrize("area", AREAS)
def test_each_role_opens_only_what_it_should(area, thorough, scene):
    walk = [(route, url_of(route, scene)) for route in AREAS[area].ROUTES]
    scene.village.mail_waits = True
    storing.store_stale(scene.village.now)
    wrong = []
    for role, user in scene.users.items():
        browser, program = Caller(user), None
        with _each_user_read_once():
            for place, (route, url) in enumerate(walk):
                in_full = thorough or role in _sample(route, place)
                wrong += _faults(route, role, browser, url, in_full=in_full)
                if route.name.startswith("api:"):
                    program = program or _with_token(user, scene.village)
                    wrong += _faults(route, role, program, url, in_full=in_full)

    SignInPolicy.objects.create(two_factor_for_staff=True)
    without_two_factor, set_up = Caller(scene.users["staff_party"]), reverse("two_factor_set_up")
    with _each_user_read_once():
        for route, url in (each for each in walk if each[0].name not in OPEN_BEFORE_TWO_FACTOR):
            for ask in (without_two_factor.get, without_two_factor.post)[: 1 + thorough]:
                if (response := ask(url)).status_code != 403 and not response.get("Location", "").startswith(set_up):
                    wrong.append(f"{route.name}: staff got past required two-factor sign-in at {url}")
    assert not wrong, "\n".join(sorted(wrong))
