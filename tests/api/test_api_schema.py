"""schemathesis sends each route of the API what its description allows and what it forbids, in this process."""

import json

import pytest
import schemathesis
from django.core import signals
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from hypothesis import given
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from office.accounts import api_tokens
from portal.api.urls import api
from tests.properties import seeded
from tests.search.steps import bmp_on, imported_permit

DESCRIBED = json.loads(json.dumps(api.get_openapi_schema(path_prefix="/api/v1/")))
ROUTES = [(path, method) for path, methods in DESCRIBED["paths"].items() for method in methods]
PLAIN = {"Accept-Encoding": "identity"}  # In process, schemathesis asks for gzip and does not unpack it.
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture
def application():
    """As under Django's test client, a request leaves the test's connection open."""
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    yield get_wsgi_application()
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


@pytest.mark.exhaustive
@pytest.mark.parametrize(("path", "method"), ROUTES)
def test_every_answer_is_one_that_the_description_promises(village, application, path, method):
    case = village.file().case
    numbers = {"cases": case.number, "permits": imported_permit(case).number, "bmps": bmp_on(case).number}
    token = {**PLAIN, "Authorization": f"Bearer {api_tokens.make('Test', **village.by(village.clerk))}"}
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", application)
    schema.config.generation.update(with_security_parameters=False)
    operation, needs_token = schema[path][method], "security" in DESCRIBED["paths"][path][method]
    seen = set()

    @seeded(12)
    @given(st.data())
    def send(data):
        for mode in [GenerationMode.POSITIVE] if "{number}" in path else GenerationMode:  # Any text may be a number.
            request = data.draw(operation.as_strategy(generation_mode=mode))
            if "{number}" in path and data.draw(st.booleans()):
                request.path_parameters["number"] = numbers[path.split("/")[3]]
            seen.add(request.call_and_validate(headers=token, checks=CHECKS).status_code)
            if needs_token:
                assert request.call_and_validate(headers=PLAIN, checks=CHECKS).status_code in (401, 404)

    send()
    assert seen & {200, 422}, "Something should have got as far as the route"


@pytest.mark.parametrize("path", [path for path, method in ROUTES if method == "post"])
@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"\xff",
        b"[" * 100_000,
        b'{"\\ud800": "\\u0000"}',
        b'{"received": "\\ud800", "activity": "\\udfff", "lot_sq_ft": "\\ud800", "peaks": [{"point": "\\ud800"}]}',
        b'{"working_days": 1e999, "fill_cu_yd": NaN, "rain_in": -Infinity, "lot_sq_ft": "1e999999999", "erosion": 1}',
        b'{"working_days": %s}' % (b"9" * 5000),
        b'{"received": "0001-01-01T00:00:00+23:59", "linear_ft": "sNaN", "tc_minutes": 1e-999, "ponds": null}',
    ],
    ids=range(8),
)
def test_json_that_no_generator_writes_gets_a_422_in_strict_json(village, client, path, body):
    response = client.post(path, body, content_type="application/json")
    assert response.status_code == 422
    problems = json.loads(response.content, parse_constant=pytest.fail)["detail"]
    assert all(each["loc"] and each["msg"] for each in problems)


def test_a_body_past_the_limit_is_refused_in_json(village, client):
    response = client.post("/api/v1/screen", b" " * 3_000_000, content_type="application/json")
    assert response.status_code == 413 and "2.5 MB" in response.json()["detail"]
