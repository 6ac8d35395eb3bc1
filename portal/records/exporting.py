"""The whole export as one download, for an office that has nobody to run a command."""

from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import render

from cases import clock
from cases.access import ADMINISTRATOR, places_of
from office.exporting.package import Export
from portal.rules import staff_view, user_of


@staff_view(ADMINISTRATOR)
def everything(request: HttpRequest) -> HttpResponseBase:
    # The export holds staff notes and complaints, which nobody may read on a case of their own.
    own = places_of(user_of(request)).exclude(case__opened_on=None).select_related("case").first()
    if request.method != "POST" or own:
        return render(request, "records/export.html", {"own": own})
    today = clock.today()
    response = StreamingHttpResponse(Export(today).as_zip(), content_type="application/zip")
    response["Content-Disposition"] = f'attachment; filename="stormwater-records-{today}.zip"'
    return response
