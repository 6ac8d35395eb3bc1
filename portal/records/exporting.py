"""The whole export as one download, for an office that has nobody to run a command."""

from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import render

from cases import clock
from cases.access import ADMINISTRATOR, a_filed_case_of
from office.exporting.package import Export
from portal.rules import staff_view, user_of


@staff_view(ADMINISTRATOR)
def everything(request: HttpRequest) -> HttpResponseBase:
    own = a_filed_case_of(user_of(request))
    if request.method != "POST" or own:
        return render(request, "records/export.html", {"own": own})
    today = clock.today()
    response = StreamingHttpResponse(Export(today).as_zip(), content_type="application/zip")
    response["Content-Disposition"] = f'attachment; filename="stormwater-records-{today}.zip"'
    return response
