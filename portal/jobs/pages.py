"""Waiting for a job, and fetching what it made."""

from uuid import UUID

from django.core.exceptions import ObjectDoesNotExist
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render

from office.jobs import queue, results
from office.jobs.tables import Job
from office.jobs.work import Work, work_of
from portal.shared.downloads import send_file
from portal.shared.rules import signed_in, user_of


def send_result(request: HttpRequest, work: Work) -> HttpResponseBase:
    """What a view returns for heavy work: its file if that is ready and still true, or else the way to its page."""
    job = queue.ask(work, actor=user_of(request))
    if response := _send(job, work):
        return response
    if job.path:  # It has gone from the store.
        job = queue.ask(work, actor=user_of(request))
    return redirect(job)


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
    return send_result(request, work) if job.made_from else _send(job, work) or redirect(job)


def _find(request: HttpRequest, pk: UUID) -> tuple[Job, Work]:
    try:
        work = work_of(job := Job.objects.get(pk=pk))
        if work.allows(user_of(request)):
            return job, work
    except (ObjectDoesNotExist, LookupError):
        pass
    raise Http404


def _send(job: Job, work: Work) -> HttpResponseBase | None:
    if job.path and (content := results.open_result(job, kept_for=work.kept_for)):
        return send_file(content, work.file_name(), shown_as=work.shown_as)
    return None
