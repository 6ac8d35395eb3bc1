"""One topic's tables of inputs, on the public page and in an application alike."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.shortcuts import redirect, render
from django.template.loader import render_to_string

from accounts.refusals import Refused
from cases.formatting import listed
from cases.law import law
from cases.models import Case
from cases.parsing import Unreadable
from ordinance.design.opinion import second_opinion
from ordinance.design.summary import Summary
from portal.design.results import shown_opinion
from portal.design.topics import HINTS, TOPICS, Topic
from portal.shared import unsent_forms
from portal.shared.forms.merging import SHOWN, Clash, Keep, Mark, Shown, carried, mark_of
from reviews.design import reading, record
from reviews.design.columns import Cells, Column, Table, tables, tidy
from reviews.design.pasting import pasted_in
from reviews.design.reading import ABSENT, Reading, Typed

_MOST_NAMED = 8
_NAMES_A = {"point": "points", "basin": "basins", "pond": "ponds", "drains_to": "places", "watershed": "watersheds"}


@dataclass(frozen=True)
class Workbook:
    """Where a summary is being entered."""

    typed: Typed
    save: Callable[[Typed], None]
    url: str  # Its topics are below this.
    overview: str
    case: Case | None = None


@dataclass(frozen=True)
class Cell:
    name: str
    column: Column
    value: str
    error: str

    @property
    def suggestions(self) -> str:
        return _NAMES_A.get(self.column.name, "")


def topic_page(request: HttpRequest, book: Workbook, key: str) -> HttpResponse:
    if not (topic := TOPICS.get(key)):
        raise Http404
    posted, background = request.method == "POST", unsent_forms.is_background(request)
    data = request.POST if posted else unsent_forms.hand_back(request)
    entered = _entered(topic, data, book.typed) if data is not None else {}
    refusals: dict[str, str] = {}
    if posted and not background:
        refusals = _take_pasted(request, topic, entered)
    saved = book.typed
    clashes: list[Clash] = []
    if posted:
        try:
            saved, clashes = _save(request, book, topic, entered)
        except Refused as refusal:
            refusals[""] = refusal.message
    if clashes:
        next_step = "Press the button to see both." if background else "Yours is below: change it or save it again."
        refusals[""] = f"Someone else has changed {listed(f'“{each.label}”' for each in clashes)}. {next_step}"
    typed = {**book.typed, **entered}
    found = reading.read(typed)
    answers = _answers(topic, found.summary, book.case)
    errors = {"-".join(map(str, place)): text for place, text in found.problems.items() if place[0] in topic.tables}
    if background:
        return JsonResponse({"error": refusals[""]} if refusals else {"answers": answers, "errors": errors})
    if posted and not refusals:
        return redirect(_next(request, book, topic, stay=bool(errors)))
    pasted = {name: data.get(f"{name}-paste", "") for name in topic.tables if data and (name in refusals or not posted)}
    context = {
        "case": book.case,
        "book": book,
        "topic": topic,
        "refusal": refusals.get(""),
        "clashes": clashes,
        # A rescued form still stands for what its user first saw.
        "marks": (data and not posted and data.get(SHOWN)) or carried(_marks(topic, saved)),
        "has_problems": bool(errors or refusals),
        "suggestions": _suggestions(found.summary),
        "opinion": answers.get("opinion"),
        "sheets": [
            {
                "table": (table := tables()[name]),
                "hint": HINTS.get(name, ""),
                "rows": _rows(table, typed, found),
                "absent": name in typed.get(ABSENT, []),
                "pasted": pasted.get(name, ""),
                "paste_error": refusals.get(name),
                "answers": answers.get(name),
            }
            for name in topic.tables
        ],
    }
    return render(request, "design/topic.html", context)


def _entered(topic: Topic, data: QueryDict, so_far: Typed) -> Typed:
    """Blank rows stay for now, so that an error is shown at the row where it was typed."""
    typed: Typed = {}
    for table in (tables()[name] for name in topic.tables):
        typed[table.name] = [
            {column.name: tidy(data.get(f"{table.name}-{number}-{column.name}", "")) for column in table.columns}
            for number in range(table.most or 1)
            if any(f"{table.name}-{number}-{column.name}" in data for column in table.columns)
        ]
    absent = [name for name in topic.tables if tables()[name].may_be_absent and f"{name}-absent" in data]
    return {**typed, ABSENT: sorted([*absent, *(name for name in so_far.get(ABSENT, []) if name not in topic.tables)])}


def _save(request: HttpRequest, book: Workbook, topic: Topic, entered: Typed) -> tuple[Typed, list[Clash]]:
    """Merges table by table, since rows move. `entered` takes each table that only someone else has changed."""
    shown, theirs, clashes, sent = Shown.sent_with(request), _as_shown(topic, book.typed), [], {}
    keep = dict(entered)
    for name in topic.tables:
        mine = _lines(name, [list(row.values()) for row in entered[name]], entered)
        verdict = shown.keep(name, mark_of(mine), mark_of(theirs[name])) if shown else Keep.MINE
        if verdict is Keep.MINE:
            sent[name] = mark_of(mine)
            continue
        if verdict is Keep.BOTH:
            clashes.append(Clash(tables()[name].title, "\n".join(theirs[name]), "\n".join(mine)))
        for typed in (keep, entered) if verdict is Keep.THEIRS else (keep,):
            typed[name] = book.typed.get(name, [])
            typed[ABSENT] = sorted({*typed[ABSENT]} - {name} | {name} & {*book.typed.get(ABSENT, [])})
    book.save(keep := _without_blank_rows(keep))
    saved = {**book.typed, **keep}
    if shown:
        held = _marks(topic, saved)
        shown.remember({name: (mark, [held[name]]) for name, mark in sent.items()})
    return saved, clashes


def _lines(name: str, rows: list[list[str]], typed: Typed) -> list[str]:
    return [*(" | ".join(row) for row in rows if any(row)), *["None on this site"] * (name in typed.get(ABSENT, []))]


def _as_shown(topic: Topic, typed: Typed) -> dict[str, list[str]]:
    found = reading.read(typed)
    return {
        name: _lines(name, [[cell.value for cell in row] for row in _rows(tables()[name], typed, found)], typed)
        for name in topic.tables
    }


def _marks(topic: Topic, typed: Typed) -> dict[str, Mark]:
    return {name: mark_of(lines) for name, lines in _as_shown(topic, typed).items()}


def _without_blank_rows(entered: Typed) -> Typed:
    return {
        name: rows if name == ABSENT else [row for row in rows if any(row.values())] for name, rows in entered.items()
    }


def _take_pasted(request: HttpRequest, topic: Topic, entered: Typed) -> dict[str, str]:
    refusals = {}
    for name in topic.tables:
        if tables()[name].most and (text := request.POST.get(f"{name}-paste", "")).strip():
            try:
                pasted = pasted_in(tables()[name], text)
                entered[name] = reading.with_rows(tables()[name], entered[name], pasted.rows)
            except Unreadable as error:
                refusals[name] = str(error)
            else:
                left_out = listed(f"“{start}”" for start in pasted.left_out[:_MOST_NAMED])
                note = f" Left out as a title, heading or total: {left_out}." if left_out else ""
                messages.info(request, f"Rows pasted. Check that each figure is under the right heading.{note}")
    return refusals


def _next(request: HttpRequest, book: Workbook, topic: Topic, *, stay: bool) -> str:
    if stay or "done" not in request.POST:
        table = request.POST.get("table")
        return f"{book.url}{topic.key}/{f'#{table}' if table in topic.tables[1:] and not stay else ''}"
    return book.overview


def _answers(topic: Topic, summary: Summary, case: Case | None) -> dict[str, str]:
    if topic.computes:
        shown = shown_opinion(second_opinion(summary, law()))
        return {"opinion": render_to_string("design/opinion.html", shown)}
    lines = [record.Line(check) for check in record.checked(summary, case)]
    return {
        name: render_to_string("design/checks.html", {"lines": [each for each in lines if each.check.table == name]})
        for name in topic.tables
    }


def _rows(table: Table, typed: Typed, found: Reading) -> list[list[Cell]]:
    rows: list[Cells] = list(typed.get(table.name, []))
    if table.columns[0].name == "point" and not rows:
        rows = [{"point": point} for point in found.summary.points]
    if len(rows) < (table.most or 1) and (not rows or any(rows[-1].values())):
        rows.append({})
    return [
        [_cell(table, number, column, cells, found) for column in table.columns] for number, cells in enumerate(rows)
    ]


def _cell(table: Table, number: int, column: Column, cells: Cells, found: Reading) -> Cell:
    value, error = cells.get(column.name, ""), found.problems.get((table.name, number, column.name), "")
    if column.choices and not error:
        value = column.chosen(value) or ""
    return Cell(f"{table.name}-{number}-{column.name}", column, value, error)


def _suggestions(summary: Summary) -> dict[str, Any]:
    ponds = [row.name for row in summary.ponds]
    return {
        "points": summary.points,
        "basins": [row.name for row in summary.basins],
        "ponds": ponds,
        "places": [*summary.points, *ponds],
        "watersheds": list(record.release_rates()),
    }
