from typing import Any

from django.http import HttpRequest

from cases import clock
from cases.access import DESK
from cases.law import law
from cases.models import Office
from office.services.configuration import LIST_KEEPERS
from office.services.deliveries import tray
from portal.rules import user_of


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
