"""Waiting for a job, and fetching what it made."""

from uuid import UUID

from django.core.exceptions import ObjectDoesNotExist
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render

from office.jobs import queue
from office.jobs.tables import Job
from office.jobs.work import Work, work_of
from portal.shared.downloads import send_if_ready, send_result
from portal.shared.rules import signed_in, user_of


@signed_in
def progress(request: HttpRequest, pk: UUID) -> HttpResponseBase:
    queue.end_abandoned()
    job, work = _find(request, pk)
    if request.method == "POST":
        return redirect(queue.ask(work, actor=user_of(request)) if job.state == Job.State.FAILED else job)
    ahead = queue.ahead_of(job) if job.state == Job.State.WAITING else 0
    # Only for someone who has been waiting, so that the Back button does not fetch the file again.
    fetch = "waited" in request.GET and bool(job.path)
    return render(request, "jobs/job.html", {"job": job, "work": work, "ahead": ahead, "fetch": fetch})


@signed_in
def file(request: HttpRequest, pk: UUID) -> HttpResponseBase:
    job, work = _find(request, pk)
    return send_result(request, work) if job.made_from else send_if_ready(job, work) or redirect(job)


def _find(request: HttpRequest, pk: UUID) -> tuple[Job, Work]:
    try:
        work = work_of(job := Job.objects.get(pk=pk))
        if work.allows(user_of(request)):
            return job, work
    except (ObjectDoesNotExist, LookupError):
        pass
    raise Http404
