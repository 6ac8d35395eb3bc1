"""The reviewer's checklist. With scripts each mark saves by itself; without, the whole form does."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render

from accounts.refusals import Refused
from cases.access import STAFF
from portal.actions import shown_number
from portal.rescue import is_background
from portal.rules import about, by
from reviews.assessment import assess
from reviews.models import Application, ChecklistMark
from reviews.services import checklist


@about(Application, STAFF)
def marks(request: HttpRequest, application: Application) -> HttpResponse:
    groups = assess(application).checklist
    if request.method == "POST":
        return _save(request, application, [item.section for group in groups for item in group.items])
    rows = {row.section: row for row in application.marks.select_related("marked_by", "marked_in")}
    context = {
        "case": application.case,
        "application": application,
        "groups": [(group, [(item, rows.get(item.section)) for item in group.items]) for group in groups],
        "choices": ChecklistMark.Mark.choices,
    }
    return render(request, "staff/checklist.html", context)


def _save(request: HttpRequest, application: Application, sections: list[str]) -> HttpResponse:
    one_item, refusals = is_background(request), []
    for section in (section for section in sections if f"seen:{section}" in request.POST):
        mark, seen = request.POST.get(f"mark:{section}", ""), request.POST[f"seen:{section}"]
        if one_item or mark != seen or f"again:{section}" in request.POST:
            try:
                checklist.mark(
                    application, section, mark=mark, seen=seen, version=shown_number(request, "version"), **by(request)
                )
            except Refused as refusal:
                refusals.append((section, refusal.message))
    if one_item and refusals:
        section, message = refusals[0]
        current = application.marks.filter(section=section).values_list("mark", flat=True).first() or ""
        return JsonResponse({"error": message, "mark": current}, status=409)
    if one_item:
        return JsonResponse({"saved": True})
    for message in dict.fromkeys(message for _, message in refusals):
        messages.error(request, message)
    if not refusals:
        messages.success(request, "Checklist saved.")
    return redirect("marks", application.pk)
