"""Who changed which setting, and when."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cases.access import ADMINISTRATOR
from cases.models.office import SettingsChange
from portal.shared.rules import staff_view

_PER_PAGE = 50


@staff_view(ADMINISTRATOR)
def history(request: HttpRequest) -> HttpResponse:
    changes, subject = SettingsChange.objects.select_related("actor"), request.GET.get("about")
    if subject in SettingsChange.Subject.values:
        changes = changes.filter(subject=subject)
    paged = Paginator(changes, _PER_PAGE).get_page(request.GET.get("page"))
    context = {"paged": paged, "subjects": SettingsChange.Subject.choices, "subject": subject}
    return render(request, "settings/history.html", context)
