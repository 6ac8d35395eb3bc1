"""From typed or pasted cells to a summary. A cell that cannot be read is reported and counts as empty."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from cases.parsing import Unreadable
from ordinance.design.rows import Row, key_of
from ordinance.design.summary import UNIQUE, Summary
from ordinance.law import figure_text
from reviews.design.columns import Cells, Table, tables
from reviews.design.pasting import pasted_in

Typed = dict[str, Any]  # A list of Cells for each table, and the names of the absent tables.
ABSENT = "none_on_site"
_CARRIED_DOWN = ("basin", "pond")  # A spreadsheet names these once, on the first of their rows.
_BOUNDS = {"le": "up to", "ge": "of at least", "gt": "greater than"}


@dataclass(frozen=True)
class Reading:
    summary: Summary
    problems: dict[tuple[str, int, str], str]  # By table, row and column.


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
    return with_rows(table, rows, pasted_in(table, text).rows)


def with_rows(table: Table, rows: list[Cells], added: list[Cells]) -> list[Cells]:
    """One with the name of an existing row fills that row in."""
    rows, unique = [dict(row) for row in rows if any(row.values())], UNIQUE.get(table.name)
    for cells in added:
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
