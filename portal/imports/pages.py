"""Choosing a spreadsheet, checking it, and watching it come in."""

from io import BytesIO
from typing import Any

from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from accounts.refusals import Refused
from cases import clock, files
from cases.formatting import area, count, dollars, long_date
from cases.models import Document
from office.exports.spreadsheets import letters
from office.imports import running, template, undoing
from office.imports.columns import KINDS, NOUNS, Column, columns_of
from office.imports.jobs import Import, UndoImport
from office.imports.sheets import LIMIT_MB, read_sheets, require_size
from office.jobs import queue
from office.jobs.tables import UNDER_WAY, Job
from office.jobs.work import work_of
from office.models import ImportRun
from permits.services.permit.old_records import RECORD_KEEPER
from portal.shared.actions import Page, act, refusal_of
from portal.shared.downloads import send_file
from portal.shared.forms import fields
from portal.shared.forms.attachments import Attachments
from portal.shared.forms.base import Form, ReasonForm
from portal.shared.rules import staff_view, user_of

_MOST_REMARKS, _MOST_RECORDS = 200, 25


class SpreadsheetForm(Form):
    kind = fields.one_of("What does it list?", KINDS.items(), "Bring in the permits first: the others refer to them.")
    file = Attachments("Spreadsheet", f"An Excel workbook (.xlsx) or a CSV file, up to {LIMIT_MB} MB.")


@staff_view(RECORD_KEEPER)
def start(request: HttpRequest) -> HttpResponse:
    form = SpreadsheetForm(request)
    if form.is_sent():  # The file is read first, because that is too slow for a transaction.
        try:
            document, *more = form.cleaned_data["file"]
            if more:
                raise Refused("Import one file at a time. Remove the others.")
            read_sheets(_content(document))
        except Refused as refusal:
            form.refuse(Refused(refusal.message, field="file"))

    def look_at(data: dict[str, Any]) -> str:
        return reverse("import_preview", args=[data["kind"], data["file"][0].pk])

    runs = (
        ImportRun.objects.select_related("document", "actor", "undone__actor")
        .annotate(added=Count("rows"))
        .order_by("-pk")
    )
    page = Page(
        "Import old records",
        "Check the file",
        reverse("reports"),
        intro="Bring in a spreadsheet as you keep it. You see how it is read before anything is saved.",
        template="imports/import.html",
        context={
            "kinds": KINDS,
            "runs": [(run, _what(run, run.added)) for run in runs],
            "under_way": _under_way(request),
        },
    )
    return act(request, page, form, look_at)


def _under_way(request: HttpRequest) -> list[tuple[Job, str]]:
    """The user's own, for someone who left its page."""
    own = Job.objects.filter(state__in=UNDER_WAY, asked_by=user_of(request).pk, kind__startswith=Import.__module__)
    return [(job, work_of(job).title()) for job in own]


def _what(run: ImportRun, rows: int) -> str:
    return count(run.undone.rows if hasattr(run, "undone") else rows, NOUNS[run.kind])


@staff_view(RECORD_KEEPER)
def undo(request: HttpRequest, pk: int) -> HttpResponse:
    run = get_object_or_404(ImportRun, pk=pk)
    intro = (
        f"This takes out the {_what(run, run.rows.count())} from {run.document.name}, and any cases opened for them. "
        "Nobody is written to. You can then import a corrected file."
    )
    too_late = refusal_of(undoing.require_undoable, run)
    button = "" if too_late else "Undo the import"
    page = Page("Undo an import", button, reverse("import"), intro, grave=True, too_late=too_late)

    def start_undoing(data: dict[str, Any]) -> str:
        actor = user_of(request)
        return queue.ask(UndoImport(actor.pk, run.pk, data["reason"]), actor=actor).get_absolute_url()

    return act(request, page, ReasonForm(request), start_undoing)


@staff_view(RECORD_KEEPER)
def blank(request: HttpRequest, kind: str) -> HttpResponseBase:
    if kind not in KINDS:
        raise Http404
    if request.GET.get("as") == "csv":
        return send_file(BytesIO(template.csv_template(kind)), f"{kind}.csv")
    return send_file(BytesIO(template.workbook_template(kind)), f"{kind}.xlsx")


@staff_view(RECORD_KEEPER)
def preview(request: HttpRequest, kind: str, pk: int) -> HttpResponseBase:
    """The choice of sheet and columns is in the address, so what is imported is exactly what was shown."""
    document = get_object_or_404(Document, pk=pk, case=None, uploaded_by=user_of(request))
    if kind not in KINDS:
        raise Http404
    columns, asked = columns_of(kind), request.GET
    chosen = {each.key: asked[f"use_{each.key}"] for each in columns if f"use_{each.key}" in asked}
    context: dict[str, Any] = {"document": document, "title": KINDS[kind]}
    try:
        sheet = asked.get("sheet", "")
        reading = running.preview(kind, _content(document), sheet=sheet, chosen=chosen, today=clock.today())
    except Refused as refusal:
        return render(request, "imports/preview.html", {**context, "refusal": refusal.message})
    if request.method == "POST" and not reading.problems:
        work = Import(user_of(request).pk, kind, document.pk, sheet, chosen)
        return redirect(queue.ask(work, actor=user_of(request)))
    shown = [each for each in columns if each.key in reading.matched]
    records = [each for each in reading.records if each.sound]
    context |= {
        "reading": reading,
        "adding": count(len(reading.new), NOUNS[kind]),
        "known": len(reading.records) - len(reading.new),
        "remarks": {"problems": reading.problems[:_MOST_REMARKS], "notes": reading.notes[:_MOST_REMARKS]},
        "matching": [(each, letters(reading.matched[each.key]) if each in shown else "") for each in columns],
        "theirs": [(letters(index), reading.column_at(index)) for index in range(len(reading.headings))],
        "shown": shown,
        "records": [(row, [_shown(each, row[each.key]) for each in shown]) for row in records[:_MOST_RECORDS]],
        "more": max(len(records) - _MOST_RECORDS, 0),
    }
    return render(request, "imports/preview.html", context)


def _content(document: Document) -> bytes:
    require_size(document.size)
    return files.read(document)


def _shown(column: Column, value: Any) -> str:
    if value is None:
        return ""
    if column.key == "cents":
        return dollars(value)
    if column.key in ("acres", "sq_ft", "drainage"):
        return area(value)
    if column.key in ("status", "form", "kind"):
        return str(value).replace("_", " ").capitalize()
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, list):
        return ", ".join(value)
    return long_date(value) if hasattr(value, "year") else str(value)
