"""What the walks of every URL share. Who may open each stands in `tests/shared/routes`."""

import pkgutil
import re
from contextlib import contextmanager
from importlib import import_module

from django.db import transaction
from django.urls import reverse

from tests.shared import routes

AREAS = {each.name: import_module(f"{routes.__name__}.{each.name}") for each in pkgutil.iter_modules(routes.__path__)}

_TAG = re.compile(r"<[a-z][^>]*>")
_VALUE = re.compile(r'"[^"]*"')
_INLINE = re.compile(r"^<style|\s(style|on[a-z]+)=|^<script(?![^>]*\ssrc=)")
_FOREIGN = re.compile(r'^<(?!a\s)[^>]*\s(src|href|action)="(https?:)?//|href="javascript:')


def arguments_of(route, scene):
    return [each.format(**vars(scene)) for each in route.arguments]


def url_of(route, scene):
    return reverse(route.name, args=arguments_of(route, scene))


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def breaches_of_policy(response):
    """What is lax in the Content-Security-Policy, and what the page has that the policy would block."""
    policy = response.get("Content-Security-Policy", "")
    if not policy.startswith("default-src 'none'") or re.search(r"unsafe|\*|http", policy):
        yield f"has the policy “{policy}”"
    if response.get("X-Content-Type-Options") != "nosniff":
        yield "lets a browser guess its type"
    if response.get("Content-Type", "").startswith("text/html") and not response.streaming:
        for tag in _TAG.findall(response.content.decode()):
            if "application/json" not in tag and (_INLINE.search(_VALUE.sub("", tag)) or _FOREIGN.search(tag)):
                yield f"has {tag}"
