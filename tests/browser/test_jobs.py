"""Waiting for heavy work, with scripts and without."""

import pytest

from office.jobs import queue, running
from office.jobs.tables import Job
from tests.browser.pages import check_accessible, press, see
from tests.jobs.steps import hold_jobs


@pytest.mark.parametrize("scripts", [True, False])
def test_an_owner_waits_for_the_stamped_plans_tries_again_and_gets_them(village, visit, settings, scripts):
    hold_jobs(settings)
    permit = village.approve_permit(village.file())
    page = visit(village.owner, f"{permit.get_absolute_url()}plans.zip", phone=scripts, java_script_enabled=scripts)
    assert "/jobs/" in page.url

    if scripts:
        job = queue.claim("quick", "test")
        Job.objects.update(stage="Stamping the plans", done=1, total=3)
        see(page, "Stamping the plans: 1 of 3.")
        check_accessible(page)
        queue.cut_short(job, queue.INTERRUPTED)
        see(page, "This did not finish. It was interrupted")
        check_accessible(page)
        press(page, "Try again")
        see(page, "Starting.")

    with page.expect_download() as download:
        running.run_waiting("quick")
    assert download.value.suggested_filename == f"{permit.number} approved plans.zip"
    see(page, "It is ready.")
