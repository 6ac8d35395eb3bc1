"""The frame around every page, and the little that it may cost."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse

from cases import clock
from cases.access import DESK
from cases.law import law
from cases.models import Office
from cases.request_cache import only_reading
from office.letters.deliveries import tray
from office.settings.configuration import LIST_KEEPERS
from portal.shared.rules import user_of


def one_office_a_page(handle: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Middleware. Only a POST changes a setting or who is on a case, so any other request reads them once."""

    def reading_once(request: HttpRequest) -> HttpResponse:
        if request.method == "POST":
            return handle(request)
        with only_reading():
            return handle(request)

    return reading_once


def page_frame(request: HttpRequest) -> dict[str, Any]:
    """What the header, banner and footer of every page need."""
    frame = {"office": Office.load(), "today": clock.today(), "law": law(), "can": getattr(request, "can", None)}
    if request.user.is_authenticated and (user := user_of(request)).roles:
        at_desk = user.holds(*DESK.staff)
        frame |= {
            "is_staff": True,
            "at_desk": at_desk,
            "keeps_lists": user.holds(*LIST_KEEPERS.staff),
            "to_print": tray(user).count() if at_desk else 0,
        }
    return frame
