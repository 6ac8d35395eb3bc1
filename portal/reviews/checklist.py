"""The reviewer's checklist. With scripts each mark and comment saves by itself; without, the whole form does."""

from collections import defaultdict
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string

from accounts.refusals import Refused
from cases.access import STAFF
from cases.formatting import count
from portal.shared.actions import shown_number
from portal.shared.rules import about, by, can_of
from portal.shared.unsent_forms import is_background
from reviews.assessment import assess
from reviews.models import Application, ChecklistMark, Comment
from reviews.services import checklist, comments


@about(Application, STAFF)
def marks(request: HttpRequest, application: Application) -> HttpResponse:
    groups = assess(application).checklist
    sections = [item.section for group in groups for item in group.items]
    if request.method == "POST":
        return _save(request, application, sections)
    rows = {row.section: row for row in application.marks.filter(section__in=sections).select_related("marked_in")}
    stale = {section for section, row in rows.items() if row.mark and row.marked_in_id != application.submission_id}
    written = _open_comments(application)
    context = {
        **_allowed(request, application),
        "case": application.case,
        "groups": [
            (group, [(item, rows.get(item.section), written[item.section]) for item in group.items]) for group in groups
        ],
        "stale": stale,
        "choices": ChecklistMark.Mark.choices,
    }
    return render(request, "reviews/checklist.html", context)


def _allowed(request: HttpRequest, application: Application) -> dict[str, Any]:
    may_mark = application.is_open and can_of(request).review
    may_write = may_mark and not application.unsent_decision()
    return {"application": application, "may_mark": may_mark, "may_write": may_write}


def _open_comments(application: Application) -> dict[str, list[Comment]]:
    by_section = defaultdict(list)
    for comment in application.comments.filter(closed=False):
        by_section[comment.section].append(comment)
    return by_section


def _save(request: HttpRequest, application: Application, sections: list[str]) -> HttpResponse:
    if is_background(request):
        return _save_one(request, application, sections)
    refusals, done = [], "Checklist saved."
    for comment in application.comments.all():
        try:
            _reword(request, comment)
        except Refused as refusal:
            refusals.append(f"{refusal.message} Not saved: {request.POST[f'comment:{comment.pk}']}")
    for section in (section for section in sections if f"seen:{section}" in request.POST):
        changed = request.POST.get(f"mark:{section}", "") != request.POST[f"seen:{section}"]
        try:
            if changed or f"again:{section}" in request.POST:
                _mark(request, application, section)
        except Refused as refusal:
            refusals.append(refusal.message)
    if "rest" in request.POST and not refusals:
        try:
            marked = checklist.mark_the_rest_met(application, version=shown_number(request, "version"), **by(request))
            done = f"Marked {count(marked, 'item')} met."
        except Refused as refusal:
            refusals.append(refusal.message)
    for message in dict.fromkeys(refusals):
        messages.error(request, message)
    if not refusals:
        messages.success(request, done)
    return redirect("marks", application.pk)


def _save_one(request: HttpRequest, application: Application, sections: list[str]) -> JsonResponse:
    """A mark, or else the words of a comment."""
    if section := next((each for each in sections if f"seen:{each}" in request.POST), None):
        try:
            _mark(request, application, section)
        except Refused as refusal:
            current = application.marks.filter(section=section).values_list("mark", flat=True).first() or ""
            return JsonResponse({"error": refusal.message, "mark": current}, status=409)
        context = {**_allowed(request, application), "comments": _open_comments(application)[section]}
        return JsonResponse({"saved": True, "comments": render_to_string("reviews/_item_comments.html", context)})
    comment = next((each for each in application.comments.all() if f"comment:{each.pk}" in request.POST), None)
    if comment is None:
        return JsonResponse({"error": "That is no longer on the checklist. Reload the page."}, status=409)
    try:
        _reword(request, comment)
    except Refused as refusal:  # Once they have been told of a clash, typing on is a choice to replace it.
        return JsonResponse({"error": refusal.message, "revision": comment.revision}, status=409)
    comment.refresh_from_db()
    return JsonResponse({"saved": True, "revision": comment.revision})


def _mark(request: HttpRequest, application: Application, section: str) -> None:
    mark, seen = request.POST.get(f"mark:{section}", ""), request.POST[f"seen:{section}"]
    version = shown_number(request, "version")
    checklist.mark_and_draft(application, section, mark=mark, seen=seen, version=version, **by(request))


def _reword(request: HttpRequest, comment: Comment) -> None:
    if f"comment:{comment.pk}" not in request.POST:
        return
    text, was = (_typed(request, f"{name}:{comment.pk}") for name in ("comment", "was"))
    if text not in (was, comment.text):
        comments.edit(comment, revision=shown_number(request, f"revision:{comment.pk}") or 0, text=text, **by(request))


def _typed(request: HttpRequest, name: str) -> str:
    return request.POST.get(name, "").replace("\r\n", "\n").replace("\0", "").strip()
