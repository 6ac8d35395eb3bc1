"""What a browser with an empty cache fetches for a page: its styles, scripts, pictures, and every font they name."""

import re
from collections.abc import Iterator
from urllib.parse import urljoin

from django.urls import reverse

from benchmark.measuring import Failed, Measurement
from benchmark.server import Server, Visitor
from benchmark.subjects import Page

_FETCHES = re.compile(
    rb"""(?:<link[^>]+href=|<(?:script|img)[^>]+src=|url\(|@import\s|\bfrom\s|\bimport\s)["']((?:/|\.\.?/)[^"']+)"""
)


def measure(server: Server, pages: list[Page]) -> Iterator[Measurement]:
    visits = [(None, reverse(name)) for name in ("home", "screening", "account_login")]
    sizes = [
        _transferred(Visitor(server, user), path)
        for user, path in (*visits, *((page.user, page.path) for page in pages))
        if path != reverse("map")
    ]
    yield Measurement("First view of the front page", "KB", sizes[0] / 1000, 150)
    yield Measurement("First view of the heaviest page", "KB", max(sizes) / 1000, 150)


def _transferred(visitor: Visitor, page: str) -> int:
    paths, total = [page], 0
    for path in paths:
        answer = visitor.get(path)
        if answer.status != 200:
            raise Failed(f"{path} answered {answer.status}.")
        total += answer.transferred
        paths += {urljoin(path, found.decode()) for found in _FETCHES.findall(answer.body)} - set(paths)
    return total
