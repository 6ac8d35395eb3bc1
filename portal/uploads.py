"""Receiving files."""

from django.conf import settings
from django.core.files.uploadhandler import TemporaryFileUploadHandler
from django.http import HttpRequest, JsonResponse
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from accounts.refusals import Refused
from cases import clock, files
from portal.rules import signed_in, user_of


class LimitedUploadHandler(TemporaryFileUploadHandler):
    """Streams to disk and stops writing at the limit. The file keeps its true size, so the store refuses it by name."""

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        if start <= settings.UPLOAD_LIMIT_MB * 1024 * 1024:
            super().receive_data_chunk(raw_data, start)


@signed_in
@require_POST
def upload(request: HttpRequest) -> JsonResponse:
    """Stores one file as soon as it is picked, and answers with its line for the form."""
    if not (picked := request.FILES.getlist("file")):
        raise Refused("No file arrived. Attach it again.")
    document = files.store(picked[0], name=picked[0].name or "", by=user_of(request), now=clock.now())
    line = render_to_string("parts/attachment.html", {"document": document, "name": request.POST.get("field", "")})
    return JsonResponse({"id": document.pk, "html": line})
