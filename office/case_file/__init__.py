"""A case's whole record as one bookmarked, page-numbered PDF. Rendering is slow: never call it in a transaction."""

from datetime import datetime

from cases.models import Case
from office.case_file.binding import bind
from office.case_file.parts import Parts
from office.case_file.selection import Selection


def case_file(case: Case, *, public: bool, now: datetime) -> bytes:
    """For the attorney or the Board, or with `public` for a public records request."""
    parts = Parts(Selection(case, public=public), now)
    return bind(parts.front, parts.sections(), footer=f"{parts.title}, {case.number}")
