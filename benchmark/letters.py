"""Times a request for information: its letter alone, and all from the reviewer's click to the stored PDF."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice

from django.db import transaction

from benchmark.measuring import Failed, Measurement, milliseconds
from cases import clock
from cases.letters.issuing import issue
from cases.letters.printing import pdf_of
from cases.models import Letter
from demo.people import user_for
from demo.village import COMMENTS
from reviews.letters.common import authorities, comment_items, facts_of, say
from reviews.models import Application
from reviews.services import comments, requests


def measure(*, rounds: int) -> Iterator[Measurement]:
    with transaction.atomic():
        fresh = Application.objects.as_of(clock.today()).filter(standing="in_review", kind="permit")  # type: ignore[misc]
        short, medium, long = fresh.filter(comments=None, requests=None, decisions=None)[:3]
        for application, number in ((medium, 20), (long, 200)):
            _comment(application, number)
        while pdf_of(letter := _ask(short, more=2)).pages == 1:
            pass
        works = {each: partial(_ask, each) for each in (short, medium, long)}
        kinds: dict[str, Callable[[], object]]
        kinds = {"bare": bare_weasyprint(letter.html), "letter": _letter_alone(short), "request": works[short]}
        took = milliseconds(kinds, rounds=rounds)
        took |= milliseconds({"20": works[medium], "200": works[long]}, rounds=min(rounds, 3))
        transaction.set_rollback(True)
    yield Measurement("Two-page letter", "ms", took["letter"])
    yield Measurement("Two-page letter", "x bare WeasyPrint", took["letter"] / took["bare"], 1.5)
    yield Measurement("The same, with the request that sends it", "ms", took["request"])
    yield Measurement("The same, with the request that sends it", "x bare WeasyPrint", took["request"] / took["bare"])
    yield Measurement("Letter with 200 comments", "ms", took["200"])
    yield Measurement("Letter with 200 comments", "x one with 20", took["200"] / took["20"], 12)


def _comment(application: Application, number: int) -> None:
    for section, text in islice(cycle(COMMENTS.values()), number):
        comments.add(application, text=text, section=section, actor=user_for("reviewer"), now=clock.now())


def _ask(application: Application, *, more: int = 0) -> Letter:
    """Rolled back, so that it can be asked again. Any `more` comments stay."""
    _comment(application, more)
    with transaction.atomic():
        letter = requests.ask_applicant(application, remarks="", actor=user_for("reviewer"), now=clock.now())
        pdf_of(letter)
        transaction.set_rollback(True)
    return letter


def _letter_alone(application: Application) -> Callable[[], object]:
    """Worded, laid out, recorded, queued as mail, and stored as a tagged PDF. The review is left as it is."""
    reviewer, asked = user_for("reviewer"), comment_items(list(application.comments.all()))

    def write() -> None:
        with transaction.atomic():
            text = say("request", **facts_of(application), remarks=None, comments=asked)
            pdf = pdf_of(issue(application.case, text, also=authorities(application), actor=reviewer, now=clock.now()))
            transaction.set_rollback(True)
        if pdf.pages != 2:
            raise Failed(f"The two-page letter came out at {pdf.pages} pages.")

    return write


def bare_weasyprint(*documents: str) -> Callable[[], object]:
    """With its stylesheets and fonts ready, and no tags for screen readers."""
    from weasyprint import CSS, HTML
    from weasyprint.text.fonts import FontConfiguration

    from cases.pdf.assets import ASSETS, BASE_URL, AssetFetcher

    fonts, fetcher = FontConfiguration(), AssetFetcher()
    names = [name for name, kind in ASSETS.items() if kind == "text/css"]
    sheets = [CSS(url=BASE_URL + name, font_config=fonts, url_fetcher=fetcher) for name in names]
    return lambda: [
        HTML(string=html, url_fetcher=fetcher).write_pdf(stylesheets=sheets, font_config=fonts) for html in documents
    ]
