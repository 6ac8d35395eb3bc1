"""A damaged or locked PDF, in each thing that is made from uploads. The walk with odd input takes one to every page."""

import tempfile
from contextlib import suppress
from io import BytesIO

from hypothesis import example, given

from cases.pdf.examine import examine
from cases.pdf.stamp import CannotStamp, stamp
from tests.pdf import samples
from tests.pdf.plans import LOCKED, PLAN
from tests.properties import damaged, seeded

SLIPS = {b"fence) Tj": b"fence( Tj", b"/MediaBox": b"/MediaBux", b"startxref\n": b"startxref\n-", b"\n000": b"\n-00"}


def any_plan(test):
    for each in (LOCKED, *(PLAN.replace(*slip) for slip in SLIPS.items())):
        test = example(each)(test)
    return seeded(60)(given(damaged(PLAN))(test))


@any_plan
def test_it_is_examined_and_then_stamped_or_refused(content):
    with tempfile.TemporaryFile() as source:  # A real file, which fails in other ways than one in memory.
        source.write(content)
        examine(source)
        with suppress(CannotStamp):
            stamp(source, stamped := BytesIO(), ["APPROVED"])
            assert samples.pages(stamped.getvalue())
