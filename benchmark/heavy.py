"""Case files, a large approved set, an import and an export, all at once, while thirty people save."""

import re
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from io import BytesIO
from statistics import median
from time import monotonic, process_time, sleep
from typing import Any

import psutil
from django.core.files import File
from django.core.files.base import ContentFile
from django.db import transaction
from django.db.models import Count, Model
from django.urls import reverse

from accounts.models import User
from benchmark import crowd, scratch
from benchmark.letters import bare_weasyprint
from benchmark.loading import Loader
from benchmark.measuring import Failed, Measurement, say
from benchmark.memory import largest_pdf
from benchmark.server import Server, Visitor, serving
from cases import clock, files
from cases.letters.printing import pdf_of
from cases.models import Case, Letter
from cases.pdf.render import PdfUnavailable
from demo.people import user_for
from office.case_file import CaseFile
from office.imports.reading import MOST_ROWS
from office.jobs.work import Progress
from office.models import ImportedRow
from permits.models import Permit

_MB = 1024 * 1024
_CASE_FILES, _WRITERS, _DOWNLOADS = 8, 30, 3
_LONGEST_PAUSE_SECONDS = 8  # About two saves a second in all.
_PATIENCE_SECONDS = 30 * 60
# Before jobs, a case file took 1.5 times what bare WeasyPrint takes for its letters. The target is a third of that.
_CASE_FILE_X_BARE = 1.5 / 3
_ROUNDS = 3


def measure() -> Iterator[Measurement]:
    """On the demo's cases. After another part it gets a new office on SQLite, as it exports all that there is."""
    if Case.objects.exists() or User.objects.exists():
        yield from scratch.measure(None, parts=["jobs"], cases=1, rounds=1, seconds=1)
        return
    try:
        Loader(0)
    except PdfUnavailable as error:
        raise Failed(error) from None
    with serving() as server:
        yield from _measure(server)


def _measure(server: Server) -> Iterator[Measurement]:
    say("Preparing the heavy work")
    people = crowd.gather(server, longest_pause=_LONGEST_PAUSE_SECONDS)[-_WRITERS:]
    # A case that is written on every few seconds would have a new file each time, without end.
    still = Case.objects.exclude(pk__in=[case.pk for person in people for case in person.cases])
    ordinary, *others = still.annotate(size=Count("letters")).order_by("-size", "pk")[: _CASE_FILES + 2]
    Letter.objects.filter(case=ordinary).update(pdf=None)  # Its own PDFs, in place of the one that all share.
    for letter in ordinary.letters.all():
        pdf_of(letter)
    _grow_tenfold(others[0])
    clerk, reviewer, administrator = (
        Visitor(server, user_for(each)) for each in ("clerk", "reviewer", "administrator")
    )
    public = Visitor(server, None)
    plans, spreadsheet = _large_plans(), _spreadsheet()
    works: list[Callable[[], object]] = [
        *(partial(_fetch, reviewer, reverse("case_file", args=[each.number]), b"%PDF") for each in others),
        *[partial(_fetch, clerk, plans, b"PK")] * _DOWNLOADS,
        partial(_finish, clerk, "POST", spreadsheet),
        lambda: _fetch(administrator, f"{_finish(administrator, 'POST', reverse('export'))}file/", b"PK"),
    ]

    say("Timing a case file")
    process, path = psutil.Process(server.pid), reverse("case_file", args=[ordinary.number])
    idle = median(_time_front_page(public) for _ in range(40))
    clerk.get(ordinary.get_absolute_url())
    before = process.cpu_times()
    _fetch(clerk, path, b"%PDF", pause=2)
    while process.children():
        sleep(0.1)
    made = process.cpu_times()
    _fetch(clerk, path, b"%PDF")
    kept = process.cpu_times()
    loaded, bare = _time_with_code_loaded(ordinary)
    for subject, took in (("with its process's start", _ms(before, made)), ("its code already loaded", loaded)):
        yield Measurement(f"A case file, {subject}", "CPU ms", took)
        yield Measurement(f"A case file, {subject}", "x bare WeasyPrint", took / bare, _CASE_FILE_X_BARE)
    yield Measurement("The same case file again", "CPU ms", _ms(made, kept))

    say("Running all the heavy work at once")
    rows = ImportedRow.objects.count()
    waits, web, job = [], 0.0, 0.0
    with ThreadPoolExecutor(len(works) + len(people)) as threads:
        running = [threads.submit(work) for work in works]

        def is_busy() -> bool:
            return not all(each.done() for each in running)

        writing = [threads.submit(person.work, is_busy) for person in people]
        while is_busy():
            waits.append(_time_front_page(public))
            web, job = max(web, _mb(process)), max([job, *map(_mb, process.children(recursive=True))])
        for future in running:
            future.result()
        for writer in writing:
            writer.result()
    if ImportedRow.objects.count() != rows + MOST_ROWS:
        raise Failed("The import did not bring in every row.")
    yield Measurement("Front page during heavy work", "ms", median(waits) * 1000)
    yield Measurement("Front page during heavy work", "x idle", median(waits) / idle, 3)
    yield Measurement("Front page during heavy work", "ms at worst", max(waits) * 1000)
    yield from crowd.tally(server, people, "Saving during heavy work")
    slowest = max(wait for person in people for wait in person.waits)
    yield Measurement("Saving during heavy work", "ms at worst", slowest * 1000)
    yield Measurement("Memory of the web process during heavy work", "MB", web, 250)
    yield Measurement("Memory of the largest job", "MB", job, 500)


def _time_with_code_loaded(case: Case) -> tuple[float, float]:
    """CPU milliseconds for its file, as when one job follows another, and for its letters in bare WeasyPrint."""
    letters = bare_weasyprint(*case.letters.values_list("html", flat=True))
    file = bare = 0.0
    for _ in range(_ROUNDS):
        started = process_time()
        CaseFile(case.pk, False).run(BytesIO(), Progress())
        between = process_time()
        letters()
        file, bare = file + between - started, bare + process_time() - between
    return file / _ROUNDS * 1000, bare / _ROUNDS * 1000


def _time_front_page(public: Visitor) -> float:
    sleep(0.1)
    started = monotonic()
    if (status := public.get("/").status) != 200:
        raise Failed(f"The front page was answered with {status}.")
    return monotonic() - started


def _finish(visitor: Visitor, method: str, path: str, *, pause: float = 1) -> str:
    """Waits as the progress page does. Returns that page's address, or nothing if there was no need to wait."""
    with visitor.streaming(method, path) as response:
        if response.status == 200:
            return ""
        if not (page := response.getheader("Location", "")).startswith("/jobs/"):
            raise Failed(f"{path} was answered with {response.status}.")
    give_up = monotonic() + _PATIENCE_SECONDS
    while monotonic() < give_up:
        sleep(pause)
        body = visitor.get(page).body.decode()
        if 'data-state="done"' in body:
            return page
        if failure := re.search("This did not finish[^<]*", body):
            raise Failed(f"{path}: {failure[0]}")
    raise Failed(f"{path} never finished.")


def _fetch(visitor: Visitor, path: str, start: bytes, *, pause: float = 1) -> None:
    """Again if need be: a case that the sweep changes meanwhile has a new file."""
    while True:
        with visitor.streaming("GET", path) as response:
            if response.status == 200:
                if response.read(len(start)) != start:
                    raise Failed(f"{path} gave the wrong kind of file.")
                while response.read(_MB):
                    pass
                return
        _finish(visitor, "GET", path, pause=pause)


def _ms(before: Any, after: Any) -> float:
    """The server's own time and its finished children's."""
    return float(sum(after[:4]) - sum(before[:4])) * 1000


def _mb(process: psutil.Process) -> float:
    with suppress(psutil.Error):
        return process.memory_info().rss / _MB
    return 0


@transaction.atomic
def _grow_tenfold(case: Case) -> None:
    """Nine more of each event, upload and letter."""
    for row in [*case.events.all(), *case.documents.all()] * 9:
        _copy(row)
    for letter in list(case.letters.all()) * 9:
        copy = _copy(letter, pdf=_copy(pdf_of(letter)))
        for delivery in letter.deliveries.all():
            _copy(delivery, letter=copy, mail=None)


def _copy(row: Model, **changed: Any) -> Any:
    copy = type(row)._base_manager.get(pk=row.pk)
    for name, value in {"pk": None, **changed}.items():
        setattr(copy, name, value)
    return type(row)._base_manager.bulk_create([copy])[0]


def _large_plans() -> str:
    permit = Permit.objects.filter(state=Permit.State.ACTIVE).earliest("pk")
    with tempfile.TemporaryFile() as file:
        file.writelines(largest_pdf())
        permit.plans.add(files.store(File(file), name="plans.pdf", by=None, now=clock.now()))
    return reverse("permit_plans", args=[permit.number])


def _spreadsheet() -> str:
    rows = (f"OLD-{n},{n} Example Ln,Owner {n},2015-05-01,2016-05-01,2016-04-01,1.5" for n in range(MOST_ROWS))
    content = "\n".join(["Permit number,Site address,Owner,Issued,Expires,Closed,Acres disturbed", *rows]).encode()
    document = files.store(ContentFile(content), name="old.csv", by=user_for("clerk"), now=clock.now())
    return reverse("import_preview", args=["permits", document.pk])
