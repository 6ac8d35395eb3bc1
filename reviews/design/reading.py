"""From typed or pasted cells to a summary. A cell that cannot be read is reported and counts as empty."""

import csv
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from cases.typed import Unreadable
from ordinance.design.rows import Row, key_of
from ordinance.design.summary import UNIQUE, Summary
from ordinance.law import figure_text
from reviews.design.columns import Table, tables

Cells = dict[str, str]
Typed = dict[str, Any]  # A list of Cells for each table, and the names of the absent tables.
ABSENT = "none_on_site"
_LONGEST_CELL = 200
_CARRIED_DOWN = ("basin", "pond")  # A spreadsheet names these once, on the first of their rows.
_BOUNDS = {"le": "up to", "ge": "of at least", "gt": "greater than"}


@dataclass(frozen=True)
class Reading:
    summary: Summary
    problems: dict[tuple[str, int, str], str]  # By table, row and column.


def tidy(text: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", text).split())[:_LONGEST_CELL]


def read(typed: Typed) -> Reading:
    figures: dict[str, Any] = {ABSENT: typed.get(ABSENT, [])}
    problems: dict[tuple[str, int, str], str] = {}
    for name, table in tables().items():
        rows, seen, first = [], set(), table.columns[0].name
        above = ""
        for number, cells in enumerate(typed.get(name, [])):
            if first in _CARRIED_DOWN and any(cells.values()):
                above = cells.get(first) or above
                cells = {**cells, first: above}
            row, errors = _read_row(table, cells) if any(cells.values()) else (None, {})
            if row and name in UNIQUE:
                if (key := key_of(cells[UNIQUE[name]])) in seen:
                    row, errors[UNIQUE[name]] = None, "Another row has this name."
                seen.add(key)
            problems |= {(name, number, column): message for column, message in errors.items()}
            rows += [row] if row else []
        if rows:
            figures[name] = rows if table.most else rows[0]
    return Reading(Summary(**figures), problems)


def _read_row(table: Table, cells: Cells) -> tuple[Row | None, dict[str, str]]:
    values, errors = {}, {}
    for column in table.columns:
        try:
            if (value := column.read(cells.get(column.name, ""))) is not None:
                values[column.name] = value
        except Unreadable as error:
            errors[column.name] = str(error)
    for _ in range(2):  # The second time, without the cells that were refused.
        try:
            return table.row(**values), errors
        except ValidationError as refusal:
            for each in refusal.errors():
                errors.setdefault(str(each["loc"][0]), _explain(each))
                values.pop(str(each["loc"][0]), None)
    return None, errors


def _explain(error: ErrorDetails) -> str:
    limits = error.get("ctx", {})
    for bound in limits.keys() & _BOUNDS.keys():
        limit = Decimal(re.sub(r"[^\d.]", "", str(limits[bound])))  # A fraction arrives as "Decimal('0.005')".
        return f"Enter a number {_BOUNDS[bound]} {figure_text(limit)}."
    if "max_length" in limits:
        return f"Shorten this to {limits['max_length']} characters."
    return "Name this row, or it cannot be checked." if error["type"] == "missing" else error["msg"]


def as_typed(summary: Summary) -> Typed:
    """The cells that would give this summary."""
    typed: Typed = {ABSENT: list(summary.none_on_site)}
    for name, table in tables().items():
        rows = getattr(summary, name) if table.most else [getattr(summary, name)]
        typed[name] = [{column: _cell(value) for column, value in row if value not in (None, "")} for row in rows]
    return typed


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return figure_text(value) if isinstance(value, Decimal) else str(value)


def with_pasted(table: Table, rows: list[Cells], text: str) -> list[Cells]:
    """Adds rows copied from a spreadsheet. One with the name of an existing row fills that row in."""
    lines = [line for line in text.replace("\0", "").splitlines() if line.strip()]
    try:
        grid = [[tidy(cell) for cell in line] for line in csv.reader(lines, delimiter="\t" if "\t" in text else ",")]
    except csv.Error:
        raise Unreadable("This does not look like rows from a spreadsheet.") from None
    columns = [column.name for column in table.columns]
    if grid[1:] and (headed := _headings(table, grid[0])):
        columns, grid = headed, grid[1:]
    rows, unique = [dict(row) for row in rows if any(row.values())], UNIQUE.get(table.name)
    for number, line in enumerate(grid, 1):
        if any(line[len(columns) :]):
            raise Unreadable(f"Row {number} has {len(line)} cells, but there are only {len(columns)} columns.")
        cells = {column: cell for column, cell in zip(columns, line, strict=False) if cell}
        same = [
            row for row in rows if unique and unique in cells and key_of(row.get(unique, "")) == key_of(cells[unique])
        ]
        if same:
            same[0].update(cells)
        elif cells:
            rows.append(cells)
        if len(rows) > table.most:
            raise Unreadable(f"This table holds up to {table.most} rows.")
    return rows


def _headings(table: Table, line: list[str]) -> list[str]:
    """The columns that a first line names, or none if it is figures. Our own headings may come in any order."""
    known: dict[str, str] = {}
    for column in table.columns:
        spellings = (column.name, column.label, f"{column.label} ({column.unit})")
        known |= {key_of(each): column.name for each in spellings}
    named = [known.get(key_of(cell), "") for cell in line if cell]
    if len(named) > 1 and all(named):
        return [known.get(key_of(cell), "") for cell in line]
    # Someone else's headings: words where every figure should be. The columns are then taken in our order.
    numbers = [cell for column, cell in zip(table.columns, line, strict=False) if column.kind == "number" and cell]
    in_words = numbers and all(re.search(r"[A-Za-z]", cell) and not _is_figure(table, cell) for cell in numbers)
    return [column.name for column in table.columns] if in_words else []


def _is_figure(table: Table, cell: str) -> bool:
    for column in (column for column in table.columns if column.kind == "number"):
        try:
            column.read(cell)
        except Unreadable:
            continue
        return True
    return False
