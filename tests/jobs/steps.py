def leave_waiting(lane):
    pass


def hold_jobs(settings):
    """Until the test runs them."""
    settings.JOB_WAKER = f"{__name__}.leave_waiting"
