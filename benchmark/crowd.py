"""Fifty people read and write at once, several of them on each case. Afterward every write is looked for."""

from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.client import HTTPException
from itertools import cycle, islice
from random import Random
from statistics import median
from time import monotonic, sleep
from uuid import uuid4

from django.urls import reverse

from accounts.models import User
from benchmark.measuring import Measurement, say
from benchmark.server import Answer, Server, Visitor
from cases.models import Case, Event, Party
from demo.people import user_for

_STAFF, _OWNERS = 20, 30
_LONGEST_PAUSE_SECONDS = 1


class Person:
    def __init__(self, server: Server, user: User, cases: list[Case], seed: int, longest_pause: float) -> None:
        self._longest_pause = longest_pause
        self._visitor, self.cases, self._random = Visitor(server, user), cases, Random(seed)
        self._is_staff = bool(user.roles)
        self.written: list[str] = []
        self.errors: list[str] = []
        self.waits: list[float] = []

    def work(self, goes_on: Callable[[], bool]) -> None:
        """Opens a list, a case and a form, then sends the form."""
        while goes_on():
            case, text = self._random.choice(self.cases), f"Benchmark {uuid4()}"
            lists = ["/", reverse("all_cases"), f"{reverse('all_cases')}?q={case.number}", reverse("all_permits")]
            form = reverse(
                self._random.choice(["note", "message"]) if self._is_staff else "message", args=[case.number]
            )
            first = self._random.choice(lists) if self._is_staff else reverse("my_cases")
            for path in (first, case.get_absolute_url(), form):
                self._expect(200, path, partial(self._visitor.get, path))
            if self._expect(302, form, partial(self._visitor.post, form, text=text)):
                self.written.append(text)

    def _expect(self, status: int, path: str, request: Callable[[], Answer]) -> bool:
        sleep(self._random.uniform(0, self._longest_pause))
        started = monotonic()
        try:
            got: object = request().status
        except (OSError, HTTPException) as error:
            got = error
        self.waits.append(monotonic() - started)
        if got != status:
            self.errors.append(f"{path}: {got!r}")
        return got == status


def measure(server: Server, *, seconds: float) -> Iterator[Measurement]:
    people, until = gather(server), monotonic() + seconds
    with ThreadPoolExecutor(len(people)) as threads:
        list(threads.map(lambda person: person.work(lambda: monotonic() < until), people))
    yield from tally(server, people, f"{len(people)} users at once")


def gather(server: Server, *, longest_pause: float = _LONGEST_PAUSE_SECONDS) -> list[Person]:
    """The staff, and then the landowners."""
    owners = Party.objects.filter(role="owner", ended_on=None, case__applications__state="in_review").exclude(user=None)
    places = list(islice(cycle(owners.select_related("user", "case")[:_OWNERS]), _OWNERS))
    cases = [place.case for place in places]
    staff = islice(cycle(map(user_for, ("clerk", "reviewer", "inspector"))), _STAFF)
    everyone = [*((user, cases) for user in staff), *((place.user, [place.case]) for place in places if place.user)]
    return [Person(server, user, theirs, seed, longest_pause) for seed, (user, theirs) in enumerate(everyone)]


def tally(server: Server, people: list[Person], subject: str) -> Iterator[Measurement]:
    cases = {case for person in people for case in person.cases}
    errors = [error for person in people for error in person.errors]
    errors += [line for line in server.log.read_text("utf-8").splitlines() if " ERROR " in line]
    for error in errors[:10]:
        say(error)
    kept = Counter(Event.objects.filter(case__in=cases).values_list("detail", flat=True))
    written = [text for person in people for text in person.written]
    waits = [wait for person in people for wait in person.waits]
    yield Measurement(subject, "requests", len(waits))
    yield Measurement(subject, "writes", len(written))
    yield Measurement(subject, "ms", median(waits) * 1000)
    yield Measurement(subject, "errors", len(errors), 0)
    yield Measurement(subject, "writes lost or doubled", sum(kept[text] != 1 for text in written), 0)
