from io import BytesIO

from office.case_file.binding import bind
from office.jobs.work import Progress


def made(work):
    work.run(target := BytesIO(), Progress())
    return target.getvalue()


def bound(front, sections, *, footer):
    bind(front, sections, target := BytesIO(), footer=footer)
    return target.getvalue()


def leave_waiting(lane):
    pass


def hold_jobs(settings):
    """Until the test runs them."""
    settings.JOB_WAKER = f"{__name__}.leave_waiting"
