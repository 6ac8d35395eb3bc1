"""Who changed which setting, and when."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cases.access import ADMINISTRATOR
from cases.models.office import SettingsChange
from portal.shared.lists.paging import page_among
from portal.shared.rules import staff_view


@staff_view(ADMINISTRATOR)
def history(request: HttpRequest) -> HttpResponse:
    changes, subject = SettingsChange.objects.select_related("actor"), request.GET.get("about")
    if subject in SettingsChange.Subject.values:
        changes = changes.filter(subject=subject)
    paged = page_among(request, changes)
    context = {"paged": paged, "subjects": SettingsChange.Subject.choices, "subject": subject}
    return render(request, "settings/history.html", context)
