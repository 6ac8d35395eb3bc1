"""Fills a scratch office: the demo's cases several times over for the open work, and twenty years of finished ones."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import cycle, islice
from random import Random

from django.conf import settings
from django.db import connection, transaction
from django.test import override_settings

from benchmark import histories, names
from benchmark.copying import Copier, Copy
from benchmark.measuring import Failed, say
from cases import clock
from cases.letters.printing import pdf_of
from cases.models import Case, Counter, IndexCard, Letter, Office
from demo.build import open_demo
from office import background
from office.mail import postman
from office.models import ImportedRow
from office.standing import storing

MOST_OPEN_COPIES = 300
_WEEKS_OF_HISTORY = 20 * 52


class Loader:
    """`cases` is the size that the office will have in the end. The database must be empty."""

    def __init__(self, cases: int) -> None:
        say("Playing the specimen cases through the services")
        with _as_demo():
            open_demo("http://127.0.0.1")
            # A subdivision's lots and a spreadsheet's rows are tied to others, so they are not copied.
            alone = Case.objects.filter(parent=None, lots=None).exclude(pk__in=ImportedRow.objects.values("case"))
            current = list(alone.exclude(opened_on=None).order_by("pk"))
            with transaction.atomic(), storing.put_off():
                finished = histories.play(clock.now())
                _give_every_letter_a_pdf()
            if storing.store_stale(clock.now()):
                raise Failed("A standing failed on the scratch office.")
        if busy := Case.objects.filter(pk__in=[each.pk for each in finished], stored_standing__is_busy=True).first():
            raise Failed(f"{busy.title} should be finished, but something on it is still open.")
        self._copier = Copier({*current, *finished})
        wanted = max(cases - Case.objects.count(), 0)
        self._waiting = plan(wanted, min(MOST_OPEN_COPIES, wanted // 20), current, finished)

    def grow_to(self, cases: int) -> None:
        """Adds the open cases first, then ever older history."""
        wanted = max(cases - Case.objects.count(), 0)
        copies, self._waiting = self._waiting[:wanted], self._waiting[wanted:]

        def report(done: int, tables: int) -> None:
            if done % 20 == 0:
                say(f"Loading {cases:,} cases: table {done + 1} of {tables}")

        with _in_bulk():
            self._copier.add(copies, report)
            say("Writing the index cards")
            with transaction.atomic():
                IndexCard.rewrite_all()
        say("Catching up on reminders")
        with _as_demo():
            if background.sweep():
                raise Failed("The sweep failed on the scratch office.")
            postman.send_mail(clock.now())


def plan(wanted: int, still_open: int, current: list[Case], finished: list[Case]) -> list[Copy]:
    """The copies to make, newest first, with their case numbers taken."""
    random, old = Random(195), wanted - still_open
    random.shuffle(finished)
    specimens = [*islice(cycle(finished), old), *islice(cycle(current), still_open)]
    serials, copies = dict(Counter.objects.values_list("name", "last")), []
    for place, case in enumerate(specimens, 1):
        assert case.opened_on
        days = 7 * (_WEEKS_OF_HISTORY * (old - place) // old) if place <= old else 0
        series = f"SW-{(case.opened_on - timedelta(days=days)).year}"
        serials[series] = serials.get(series, 0) + 1
        owner = names.person(random)
        copy = Copy(
            place=place,
            specimen=case.pk,
            finished=int(place <= old),
            days_earlier=days,
            old_number=case.number,
            number=f"{series}-{serials[series]:04}",
            title=names.project(random, owner),
            street=names.street_address(random),
            owner=owner,
            firm=names.firm(random),
            builder=names.person(random),
            north=random.uniform(-0.03, 0.03),
            east=random.uniform(-0.04, 0.04),
        )
        copies.append(copy)
    for series, last in serials.items():
        Counter.objects.update_or_create(name=series, defaults={"last": last})
    return copies[::-1]


@contextmanager
def _as_demo() -> Iterator[None]:
    """The demo's mail goes nowhere. Afterward it is a real office, with no mail server."""
    Office.objects.update(is_demo=True)
    with override_settings(DEMO=True):
        yield
    Office.objects.update(is_demo=settings.DEMO, mail_host="")


def _give_every_letter_a_pdf() -> None:
    """All share one file. Otherwise the server would set about rendering twenty years of letters."""
    document = pdf_of(Letter.objects.earliest("pk"))
    for pk in Letter.objects.filter(pdf=None).values_list("pk", flat=True):
        document.pk, document._state.adding = None, True
        document.save()
        Letter.objects.filter(pk=pk).update(pdf=document)


@contextmanager
def _in_bulk() -> Iterator[None]:
    """Settings for this connection only, which is closed afterward."""
    on_sqlite = connection.vendor == "sqlite"
    with connection.cursor() as cursor:
        if on_sqlite:
            for pragma in ("journal_mode=MEMORY", "synchronous=OFF", "cache_size=-200000"):
                cursor.execute(f"PRAGMA {pragma}")
        else:
            cursor.execute("SET work_mem = '128MB'; SET maintenance_work_mem = '256MB'; SET jit = off")
        yield
        if not on_sqlite:
            cursor.execute("VACUUM ANALYZE")  # As its own housekeeping would have done over the years.
    connection.close()
