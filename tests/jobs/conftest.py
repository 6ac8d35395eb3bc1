import pytest

from tests.jobs.steps import hold_jobs


@pytest.fixture
def jobs_wait(settings):
    hold_jobs(settings)
