"""Rows copied from a spreadsheet, with whatever title, headings and totals were copied along."""

import csv
import re
from dataclasses import dataclass
from io import StringIO

from cases.parsing import Unreadable
from ordinance.design.rows import key_of
from reviews.design.columns import Cells, Column, Table, tidy

Line = list[str]
_TOTAL = re.compile(r"((grand |sub-? ?)?totals?|sum|average):?")


@dataclass(frozen=True)
class Pasted:
    rows: list[Cells]
    left_out: list[str]  # The start of each line that was not taken, other than our own headings.


def pasted_in(table: Table, text: str) -> Pasted:
    lines = _split(text)
    start = next((index for index, line in enumerate(lines) if _holds_figures(table, line)), len(lines))
    above = lines[:start]
    headings = next((line for line in above if len(set(_named(table, line)) - {""}) > 1), None)
    if start == len(lines):  # Names alone, or figures that cannot be read. Each cell will say so.
        above = lines[: lines.index(headings) + 1] if headings else []
    columns = _columns_under(table, headings) if headings else [column.name for column in table.columns]
    left_out = [line for line in above if line is not headings]
    rows = []
    for number, line in enumerate(lines[len(above) :], len(above) + 1):
        if _TOTAL.fullmatch(key_of(_first(line))):
            left_out.append(line)
            continue
        if any(line[len(columns) :]):
            raise Unreadable(f"Row {number} has {len(line)} cells, but there are only {len(columns)} columns.")
        rows.append({column: cell for column, cell in zip(columns, line, strict=False) if cell and column})
    return Pasted(rows, [_first(line)[:40] for line in left_out])


def _split(text: str) -> list[Line]:
    separator = "\t" if "\t" in text else max(",;", key=text.count)
    try:
        lines = list(csv.reader(StringIO(text.replace("\0", ""), newline=""), delimiter=separator))
    except csv.Error:
        raise Unreadable("This does not look like rows from a spreadsheet.") from None
    return [cells for line in lines if any(cells := [tidy(cell) for cell in line])]


def _first(line: Line) -> str:
    return next(cell for cell in line if cell)


def _holds_figures(table: Table, line: Line) -> bool:
    """A title, a heading or a unit has no cell that reads as a number or a choice. Nor has a name by itself."""
    if sum(map(bool, _named(table, line))) > 1:
        return False
    return any(_reads(column, cell) for cell in line[1:] for column in table.columns if column.kind != "text")


def _reads(column: Column, cell: str) -> bool:
    try:
        return column.read(cell) is not None
    except Unreadable:
        return False


def _named(table: Table, line: Line) -> list[str]:
    """For each cell, the column that it is our heading for."""
    known = {
        key_of(spelling): column.name
        for column in table.columns
        for spelling in (column.name, column.label, f"{column.label} ({column.unit})")
    }
    return [known.get(key_of(cell), "") for cell in line]


def _columns_under(table: Table, headings: Line) -> list[str]:
    """Our headings may come in any order, unless there are others among them."""
    named, usual = _named(table, headings), [column.name for column in table.columns]
    if twice := [cell for cell, name in zip(headings, named, strict=True) if name and named.count(name) > 1]:
        raise Unreadable(f"Two columns are headed “{twice[0]}”. Leave one out.")
    strange = [cell for cell, name in zip(headings, named, strict=True) if cell and not name]
    in_order = all(name in ("", ours) for name, ours in zip(named, usual, strict=False)) and not any(
        headings[len(usual) :]
    )
    if strange and not in_order:
        raise Unreadable(f"“{strange[0]}” is not one of this table's headings. Rename that column, or leave it out.")
    return usual if strange else named
