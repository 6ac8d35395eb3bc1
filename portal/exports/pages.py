"""The whole export as one download, for an office that has nobody to run a command."""

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render

from cases.access import ADMINISTRATOR, a_filed_case_of
from office.exports.job import WholeExport
from office.jobs import queue
from office.jobs.tables import Job
from portal.shared.rules import staff_view, user_of


@staff_view(ADMINISTRATOR)
def everything(request: HttpRequest) -> HttpResponseBase:
    own = a_filed_case_of(user_of(request))
    if request.method == "POST" and not own:
        return redirect(queue.ask(WholeExport(), actor=user_of(request)))
    latest = Job.objects.filter(key=WholeExport().key).exclude(state=Job.State.FAILED).first()
    return render(request, "exports/export.html", {"own": own, "latest": latest})
