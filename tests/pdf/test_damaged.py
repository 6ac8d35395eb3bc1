"""A damaged or locked PDF, in each thing that is made from uploads. The walk with odd input takes one to every page."""

import tempfile
from contextlib import suppress
from functools import cache, partial
from io import BytesIO

from hypothesis import example, given

from cases.pdf.examine import examine
from cases.pdf.opening import Unreadable
from cases.pdf.render import letter_html, render_pdf
from cases.pdf.stamp import stamp
from office.case_file.binding import Part, Section
from tests.jobs.steps import bound
from tests.pdf import samples
from tests.pdf.plans import LOCKED, PLAN
from tests.properties import damaged, seeded

SLIPS = {b"fence) Tj": b"fence( Tj", b"/MediaBox": b"/MediaBux", b"startxref\n": b"startxref\n-", b"\n000": b"\n-00"}


def any_plan(test, examples=60):
    for each in (LOCKED, *(PLAN.replace(*slip) for slip in SLIPS.items())):
        test = example(each)(test)
    return seeded(examples)(given(damaged(PLAN))(test))


@any_plan
def test_it_is_examined_and_then_stamped_or_refused(content):
    with tempfile.TemporaryFile() as source:  # A real file, which fails in other ways than one in memory.
        source.write(content)
        examine(source)
        with suppress(Unreadable):
            stamp(source, stamped := BytesIO(), ["APPROVED"])
            assert samples.pages(stamped.getvalue())


@cache
def letter():
    return render_pdf(letter_html(samples.letter()))


@partial(any_plan, examples=8)
def test_the_case_file_is_bound_with_it_or_with_a_page_in_its_place(content):
    exhibits = Section("Exhibits", [Part("Plan", partial(BytesIO, content)), Part("Receipt", letter())])
    pages = samples.pages(bound(lambda contents: letter(), [exhibits], footer="File"))
    assert len(pages) >= 3 and f"page {len(pages)} of {len(pages)}" in samples.words(pages[-1])
