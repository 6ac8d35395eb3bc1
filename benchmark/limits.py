"""What one visitor or one new account can take from the server. docs/server/limits.md has the limits."""

import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection
from io import BytesIO
from itertools import count, takewhile
from statistics import median
from time import perf_counter

import psutil
from django.urls import reverse
from PIL import Image

from accounts.models import User
from benchmark.measuring import Failed, Measurement, say
from benchmark.server import Answer, Server, Visitor, serving
from cases import quotas
from cases.models import Case, Invitation, Office

_HELD, _PICTURES_AT_ONCE = 1000, 6
_MB = 1024 * 1024


def measure() -> Iterator[Measurement]:
    Office.load()
    with serving() as server:
        say("Holding idle connections")
        yield from _idle_connections(server)
        say("Sending huge pictures")
        yield from _pictures(server)
        say("Using up a new account's quotas")
        yield from _quotas(server)


def _front_page_ms(server: Server) -> float:
    started = perf_counter()
    if (status := Visitor(server, None).get("/").status) != 200:
        raise Failed(f"The front page was answered with {status}.")
    return (perf_counter() - started) * 1000


def _idle_connections(server: Server) -> Iterator[Measurement]:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < 2 * _HELD:  # For this end of the connections.
            resource.setrlimit(resource.RLIMIT_NOFILE, (2 * _HELD if hard < 0 else min(2 * _HELD, hard), hard))
    idle = median(_front_page_ms(server) for _ in range(21))
    yield Measurement("Front page, nobody else there", "ms", idle)
    with ExitStack() as held:
        for _ in range(_HELD):
            connection = held.enter_context(closing(HTTPConnection("127.0.0.1", server.port, timeout=30)))
            connection.request("GET", "/static/icon.svg")
            connection.getresponse().read()
        crowded = median(_front_page_ms(server) for _ in range(21))
    yield Measurement(f"Front page, {_HELD:,} idle connections", "ms", crowded)
    yield Measurement(f"Front page, {_HELD:,} idle connections", "x idle", crowded / idle, 3)


def _pictures(server: Server) -> Iterator[Measurement]:
    Image.new("RGBA", (9000, 7000), "brown").save(png := BytesIO(), "PNG", compress_level=3)
    # Each differs after its end, so that none is served from another's reduced copy.
    pngs = [png.getvalue() + bytes(number) for number in range(_PICTURES_AT_ONCE)]
    yield from _reported(server, f"{_PICTURES_AT_ONCE} 63-megapixel PNGs at once", pngs)
    yield from _reported(server, "A 200-megapixel JPEG", [_largest_phone_photo()])


def _largest_phone_photo() -> bytes:
    """Made up, with grain so that the file is large too."""
    photo, grain = Image.new("RGB", (16320, 12240)), Image.effect_noise((1020, 1020), 5).convert("RGB")
    for left in range(0, photo.width, grain.width):
        for top in range(0, photo.height, grain.height):
            photo.paste(grain, (left, top))
    photo.save(saved := BytesIO(), "JPEG", quality=85)
    return saved.getvalue()


def _reported(server: Server, subject: str, photos: list[bytes]) -> Iterator[Measurement]:
    """On the public complaint form. Memory is sampled, since it is in more than one process."""

    def report(photo: bytes) -> Answer:
        return Visitor(server, None).upload(reverse("report"), "photos", [photo], subject="mud", place="Mill Road")

    web, most, most_in_all, waits = psutil.Process(server.pid), 0, 0, []
    with ThreadPoolExecutor(len(photos)) as threads:
        sent = [threads.submit(report, photo) for photo in photos]
        for tick in takewhile(lambda _: wait(sent, timeout=0.02).not_done, count()):
            with suppress(psutil.NoSuchProcess):
                most = max(most, own := web.memory_info().rss)
                most_in_all = max(most_in_all, own + sum(each.memory_info().rss for each in web.children()))
            if tick % 20 == 0:
                waits.append(_front_page_ms(server))
    yield Measurement(subject, "MB each", len(photos[0]) / _MB)
    yield Measurement(subject, "refused", sum(each.result().status != 302 for each in sent), 0)
    yield Measurement(subject, "MB in the server", most / _MB, 250)
    yield Measurement(subject, "MB in all", most_in_all / _MB, 500)
    yield Measurement(subject, "ms for the front page", median(waits))


def _quotas(server: Server) -> Iterator[Measurement]:
    user = User.objects.create(name="New Comer", email="newcomer@benchmark.example")
    visitor, subject, file = Visitor(server, user), "A new account", os.urandom(100 * _MB)
    kept = _until_refused(lambda: visitor.upload(reverse("upload"), "file", [file]).status == 200, 12)
    yield Measurement(subject, "MB uploaded", kept * 100, quotas.NEW.megabytes)

    _until_refused(lambda: visitor.post("/apply/", kind="permit", role="owner").status == 302, 60)
    cases = Case.objects.filter(parties__user=user)
    yield Measurement(subject, "case numbers", cases.count(), quotas.NEW.new_cases)

    guest = cases[0].parties.create(role="engineer", name="Guest", email="a@benchmark.example", started_on="2020-01-01")
    _until_refused(lambda: visitor.post(reverse("invite_party", args=[guest.pk])).status == 302, 200)
    yield Measurement(
        subject, "invitations", Invitation.objects.filter(invited_by=user).count(), quotas.NEW.invitations
    )


def _until_refused(attempt: Callable[[], bool], tries: int) -> int:
    if not (done := sum(1 for _ in takewhile(lambda _: attempt(), range(tries)))):
        raise Failed("A new account was refused at its very first try.")
    return done
