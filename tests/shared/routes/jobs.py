"""A job's pages admit whoever may have its result. Here that is a permit's plans."""

from office.approved_set import PermitSet
from office.jobs import queue
from tests.portal.routes import ON_CASE, each


def build(scene):
    permit = scene.village.approve_permit(scene.application)
    scene.job = queue.ask(PermitSet(permit.pk), actor=scene.village.owner)


ROUTES = each(ON_CASE, "job job_file", "{job.pk}")
