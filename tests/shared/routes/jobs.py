"""A job's pages admit whoever may have its result. Here that is a permit's plans."""

from office.jobs import queue
from office.plans.approved_set import PermitSet
from tests.shared.routes import ON_CASE, each


def build(scene):
    permit = scene.village.approve_permit(scene.application)
    scene.job = queue.ask(PermitSet(permit.pk), actor=scene.village.owner)


ROUTES = each(ON_CASE, "job job_file", "{job.pk}")
