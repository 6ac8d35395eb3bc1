"""Receiving files."""

from io import BytesIO
from typing import Any, NoReturn

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import TemporaryFileUploadHandler
from django.http import HttpRequest, JsonResponse
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from accounts import rate_limits
from accounts.refusals import Refused, TryLater
from cases import clock, disk_space, files, quotas
from cases.models import Document
from portal.shared import throttle
from portal.shared.rules import signed_in, user_of

FILES_DROPPED = "STORMDESK_FILES_DROPPED"  # A header that the server adds when it had no room for a request's files.


class LimitedUploadHandler(TemporaryFileUploadHandler):
    """Streams to disk and stops writing at the limit. The file keeps its true size, so the store refuses it by name."""

    def new_file(self, field_name: str, file_name: str, *details: Any, **more: Any) -> None:
        assert self.request
        self.file_name = file_name
        self._fits = f"HTTP_{FILES_DROPPED}" not in self.request.META and disk_space.has_room_for(1)
        if self._fits:
            super().new_file(field_name, file_name, *details, **more)

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        if self._fits and not disk_space.has_room_for(len(raw_data)):
            self._fits = False
            self.file.close()
        if self._fits and start <= settings.UPLOAD_LIMIT_MB * 1024 * 1024:
            super().receive_data_chunk(raw_data, start)

    def file_complete(self, file_size: int) -> UploadedFile | None:
        if self._fits:
            return super().file_complete(file_size)
        return UploadedFile(_NotKept(self.file_name or ""), self.file_name, size=max(file_size, 1))


class _NotKept(BytesIO):
    """Refuses whoever reads it, so that every form that takes a file comes back with the reason and its text."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._name = name

    def _refuse(self, *anything: Any) -> NoReturn:
        raise TryLater(
            f"{self._name} was not kept, because the office's disk is too full to take it. Please tell the office, "
            "and attach it again later. If your deadline is today, call."
        )

    read = readinto = readline = seek = _refuse


def receive(request: HttpRequest, picked: UploadedFile) -> Document:
    """Stores a file from someone who is signed in."""
    amount = quotas.megabytes(min(picked.size or 0, settings.UPLOAD_LIMIT_MB * quotas.MB))
    charged = throttle.spend_if_new(request, rate_limits.MEGABYTES_FROM_NEW_ACCOUNTS, amount)
    try:
        return files.store(picked, name=picked.name or "", by=user_of(request), now=clock.now())
    except Refused:
        rate_limits.give_back(*charged, amount=amount)
        raise


@signed_in
@require_POST
def upload(request: HttpRequest) -> JsonResponse:
    """Stores one file as soon as it is picked, and answers with its line for the form."""
    if not (picked := request.FILES.getlist("file")):
        raise Refused("No file arrived. Attach it again.")
    document = receive(request, picked[0])
    line = render_to_string(
        "shared/parts/attachment.html", {"document": document, "name": request.POST.get("field", "")}
    )
    return JsonResponse({"id": document.pk, "html": line})
