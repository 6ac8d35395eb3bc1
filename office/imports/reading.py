"""Finds the table in a spreadsheet, matches its columns, and reads each row. Nothing here needs an office."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from typing import Any

from accounts.refusals import Refused
from cases.formatting import listed
from cases.parsing import Unreadable
from office.exports.spreadsheets import letters
from office.imports import values
from office.imports.columns import KINDS, Column, columns_of, heading_key
from office.imports.number_cells import Number
from office.imports.sheets import NO_VALUE, Sheet, read_sheets

MOST_ROWS = 1000  # The preview reads them all while its page waits.
MOST_COLUMNS = 500
_HEADER_WITHIN = 30
_EITHER_ADDRESS = ("address", "street", "streetaddress")
_BOX = re.compile(r"(p\.? ?o\.? ?|post office )?box\b", re.IGNORECASE)
_TOTAL = re.compile(r"((grand |sub ?)?totals?|sum|count|average)\b.*|.* (sub)?totals?")
_FIGURE = re.compile(rf"[-$(),.\d ]*|{NO_VALUE}|=.*")
_ERROR = re.compile(r"#(REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|#+)")


@dataclass(frozen=True)
class Remark:
    text: str
    row: int | None = None
    column: str = ""

    def __str__(self) -> str:
        place = ", ".join(
            filter(None, [f"Row {self.row}" if self.row else "", self.column and f"column {self.column}"])
        )
        return f"{place[0].upper()}{place[1:]}: {self.text}" if place else self.text


@dataclass
class Record:
    row: int
    values: dict[str, Any]  # By column key. An empty cell is None.
    others: list[str] = field(default_factory=list)  # What stood in the columns that match nothing.
    sound: bool = True
    key: str = ""  # What makes it the same record on a second run.
    known: bool = False  # The office already has it.

    def __getitem__(self, key: str) -> Any:
        return self.values[key]


@dataclass
class Reading:
    kind: str
    sheet: str
    sheets: list[str]
    header_row: int
    headings: list[str]
    chosen: dict[str, str] = field(default_factory=dict)
    matched: dict[str, int] = field(default_factory=dict)
    records: list[Record] = field(default_factory=list)
    problems: list[Remark] = field(default_factory=list)  # Any one of these stops the import.
    notes: list[Remark] = field(default_factory=list)

    @property
    def new(self) -> list[Record]:
        return [record for record in self.records if not record.known]

    @property
    def unmatched(self) -> list[int]:
        return [index for index, name in enumerate(self.headings) if name and index not in self.matched.values()]

    def column_at(self, index: int) -> str:
        heading = self.headings[index] if index < len(self.headings) else ""
        return f"{letters(index)} ({heading})" if heading else letters(index)

    def refuse(self, record: Record, key: str, text: str) -> None:
        record.sound = False
        self.problems.append(self._remark(record, key, text))

    def note(self, record: Record, key: str, text: str) -> None:
        self.notes.append(self._remark(record, key, text))

    def _remark(self, record: Record, key: str, text: str) -> Remark:
        return Remark(text, record.row, self.column_at(self.matched[key]) if key in self.matched else "")


def read(kind: str, content: bytes, *, sheet: str = "", chosen: Mapping[str, str] | None = None) -> Reading:
    """`chosen` remaps columns: by key, a heading or a column letter, or nothing to leave that column out."""
    columns, chosen, sheets = columns_of(kind), chosen or {}, read_sheets(content)
    names = [each.name for each in sheets if each.name and each.rows]
    if sheet and sheet.casefold() not in map(str.casefold, names):
        raise Refused(f"There is no sheet called “{sheet}”. The file has {listed(names) or 'no named sheets'}.")
    known = {heading for column in columns for heading in column.headings}
    tables = [(each, *_header(each, known)) for each in sheets if each.rows]
    tables = [table for table in tables if not sheet or table[0].name.casefold() == sheet.casefold()]
    if not tables:
        raise Refused(sheets[0].broken if sheets and sheets[0].broken else "This file has no rows.")
    found, header_row, fit = max(tables, key=lambda table: table[2])
    headings = [heading.replace("\n", " ") for heading in found.rows[header_row]]
    if len(headings) > MOST_COLUMNS:
        raise Refused(f"The sheet has {len(headings):,} columns. Keep up to {MOST_COLUMNS}.")
    reading = Reading(kind, found.name, names, header_row, headings, dict(chosen))
    if rivals := [each.name for each, _, other in tables if each.name and each is not found and other[0] == fit[0] > 1]:
        text = f"The sheets {listed([found.name, *rivals])} look alike. Choose one, and import each in turn."
        reading.problems.append(Remark(text))
    elif others := [name for name in names if name != found.name]:
        reading.notes.append(Remark(f"Only the sheet {found.name} is read, not {listed(others, 'or')}."))
    if found.broken:
        reading.problems.append(Remark(found.broken))
    _match(reading, columns, chosen)
    if reading.problems and (likelier := _likeliest_kind(headings, kind)) != kind:
        reading.problems.insert(0, Remark(f"This may be another kind of list. Go back and choose “{KINDS[likelier]}”."))
    if not reading.problems:
        _read_rows(reading, columns, found)
    return reading


def _header(sheet: Sheet, known: set[str]) -> tuple[int, tuple[int, int]]:
    """The row with the most headings that we know, or failing that the first of the widest."""
    fits = {}
    for number, row in islice(sheet.rows.items(), _HEADER_WITHIN):
        score = len(known & set(map(heading_key, row)))
        fits[number] = (score if score > 1 else 0, sum(not _FIGURE.fullmatch(cell) for cell in row))
    best = max(fits, key=lambda number: fits[number])
    if not fits[best][0]:
        best = next(number for number in fits if fits[number][1] * 2 >= fits[best][1])
    return best, fits[best]


def _likeliest_kind(headings: list[str], chosen: str) -> str:
    """The chosen one, unless the file lacks a column that it needs and has all that another needs."""
    keys = set(map(heading_key, headings))
    fitting = [kind for kind in KINDS if all(keys & each.headings for each in columns_of(kind) if each.required)]
    return chosen if chosen in fitting or not fitting else fitting[0]


def _match(reading: Reading, columns: tuple[Column, ...], chosen: Mapping[str, str]) -> None:
    keys = [heading_key(heading) for heading in reading.headings]
    for key, name in chosen.items():
        by_letter = [index for index in range(len(keys)) if letters(index) == name]
        by_heading = [index for index, each in enumerate(reading.headings) if each.casefold() == name.casefold()]
        if name and not (by_letter or by_heading):
            reading.problems.append(Remark(f"There is no column “{name}” in row {reading.header_row}."))
        elif name:
            reading.matched[key] = (by_letter or by_heading)[0]
    mailing = None if "street" in chosen else _beside_the_city(reading, columns, keys)
    if mailing is not None:
        reading.matched["street"] = mailing
    for column in columns:
        places = []
        if column.key not in chosen and column.key not in reading.matched:
            free = [index for index in reading.unmatched if keys[index] in column.headings]
            places = [index for index in free if keys[index] == heading_key(column.label)] or free
        if len(places) == 1:
            reading.matched[column.key] = places[0]
        elif places:
            both = listed(map(reading.column_at, places))
            reading.problems.append(Remark(f"Columns {both} could each be “{column.label}”. Choose one."))
        elif column.required and column.key not in reading.matched:
            text = f"No column is headed “{column.label}”. Choose the column that holds it, or add one."
            reading.problems.append(Remark(text, reading.header_row))
    if mailing is not None and "address" not in {*chosen, *reading.matched}:
        reading.matched["address"] = mailing
        text = f"Column {reading.column_at(mailing)} is read as both the mailing address and the site's."
        reading.notes.append(Remark(text))
    if reading.unmatched:
        unused = listed(map(reading.column_at, reading.unmatched))
        reading.notes.append(Remark(f"Not matched, so kept only as a staff note on each case: {unused}."))


def _beside_the_city(reading: Reading, columns: tuple[Column, ...], keys: list[str]) -> int | None:
    """Where no column says that it is the mailing address, the address that goes with the city and ZIP is."""
    places = {each.key: [index for index, key in enumerate(keys) if key in each.headings] for each in columns}
    town = [reading.matched[key] for key in ("city", "zip") if key in reading.matched]
    town += [*places.get("city", []), *places.get("zip", [])]
    if not town or places["street"]:
        return None
    addresses = places["address"]
    beside = [index for index in addresses if index + 1 in town]
    plainly_headed = [index for index in addresses if keys[index] in _EITHER_ADDRESS]
    return next(iter([index for index in beside if index in plainly_headed] or plainly_headed or beside), None)


def _read_rows(reading: Reading, columns: tuple[Column, ...], sheet: Sheet) -> None:
    rows = _without_the_hidden_and_struck(reading, columns, sheet)
    if len(rows) > MOST_ROWS:
        raise Refused(f"The sheet has {len(rows):,} rows. Import up to {MOST_ROWS:,} at a time.")
    needed = [reading.matched[column.key] for column in columns if column.required]
    for number, row in rows.items():
        cells = row + [""] * (len(reading.headings) - len(row))
        if what := _not_a_record(reading, cells, needed):
            words = " ".join(cell for cell in cells if cell not in ("", NO_VALUE))
            reading.notes.append(Remark(f"Skipped as {what}: {words[:60]}", number))
        elif not reading.sheet and any(cells[len(reading.headings) :]):
            text = "This row has more cells than there are headings. A value with a comma needs quotation marks."
            reading.problems.append(Remark(text, number, reading.column_at(len(reading.headings))))
        else:
            reading.records.append(_record(reading, columns, sheet, number, cells))
    if not reading.records and not reading.problems:
        reading.problems.append(Remark(f"There are no records under the headings in row {reading.header_row}."))


def _without_the_hidden_and_struck(reading: Reading, columns: tuple[Column, ...], sheet: Sheet) -> dict[int, list[str]]:
    """A row is struck out if all that it needs is. One with only a cell or two struck out is asked about."""
    needed = [reading.matched[column.key] for column in columns if column.required]
    rows, left_out = {}, defaultdict(list)
    for number, row in sheet.rows.items():
        if number <= reading.header_row:
            continue
        filled = [index for index, cell in enumerate(row) if cell]
        struck = all((number, index) in sheet.struck for index in set(filled) & set(needed) or filled)
        if struck or number in sheet.hidden:
            left_out["struck out" if struck else "hidden"].append(f"row {number} ({row[filled[0]][:30]})")
        else:
            rows[number] = row
    reading.notes += [Remark(f"Left out as {why}: {listed(names)}.") for why, names in left_out.items()]
    if sheet.strikes_by_rule:
        text = "This sheet strikes out cells by a rule, which cannot be followed here. Delete those rows, or the rule."
        reading.problems.append(Remark(text))
    return rows


def _not_a_record(reading: Reading, cells: list[str], needed: list[int]) -> str:
    filled = [cell for cell in cells if cell]
    if all(heading_key(cells[index]) == heading_key(reading.headings[index]) for index in needed):
        return "the headings again"
    if all(re.fullmatch(r"[-=_*: ]+", cell) for cell in filled):
        return "a ruled line"
    if all(cells[index] for index in needed):
        return ""
    words = [cell for cell in filled if not _FIGURE.fullmatch(cell)]
    if len(words) == 1 and _TOTAL.fullmatch(values.plain(words[0])):
        return "a total"
    summed = {reading.matched.get(key) for key in ("cents", "acres", "sq_ft", "drainage")} | set(reading.unmatched)
    if not words and all(index in summed for index, cell in enumerate(cells) if cell):
        return "a total"
    if cells[0].startswith("# ") or (len(filled) == 1 and len(filled[0].split()) > 2):
        return "a remark"
    return ""


def _record(reading: Reading, columns: tuple[Column, ...], sheet: Sheet, number: int, cells: list[str]) -> Record:
    record = Record(number, dict.fromkeys(column.key for column in columns))
    for column in columns:
        cell = cells[reading.matched[column.key]] if column.key in reading.matched else ""
        try:
            if (number, reading.matched.get(column.key)) in sheet.struck and column.key != "notes":
                raise Unreadable(
                    "This is struck out. Strike out the whole row to leave it out, or put this cell right."
                )
            record.values[column.key] = _value(column, cell, sheet)
        except Unreadable as error:
            reading.refuse(record, column.key, str(error))
    for index, (heading, cell) in enumerate(zip_longest(reading.headings, cells)):
        if cell and index not in reading.matched.values():
            record.others.append(f"{heading or f'Column {letters(index)}'}: {_in_full(cell)}")
    _share_address(reading, record)
    return record


def _in_full(cell: str) -> str:
    return cell.exact if isinstance(cell, Number) and cell.rounded else cell


def _share_address(reading: Reading, record: Record) -> None:
    """The mailing address is the site's too, if the row gives no other."""
    if not (street := record.values.get("street")):
        if town := " ".join(filter(None, map(record.values.get, ("city", "state", "zip")))):
            record.others.append(f"Mailing address, with no street: {town}")
            reading.note(record, "city", "No street or PO box goes with this. Add one before you write to them.")
        return
    plainly_headed = heading_key(reading.headings[reading.matched["street"]]) in _EITHER_ADDRESS
    placed = record["tax_keys"] or (reading.kind != "permits" and record["permit"])
    if _BOX.match(street):
        if reading.matched.get("address") == reading.matched["street"]:
            record.values["address"] = None
    elif not record["address"] and (plainly_headed or not placed):
        record.values["address"] = street.replace("\n", " ")
        if not plainly_headed:
            reading.note(record, "street", "No site is given, so this is taken as the site's address too.")


def _value(column: Column, cell: str, sheet: Sheet) -> Any:
    if isinstance(cell, Number) and column.read in values.QUANTITIES:
        cell = cell.exact
    elif isinstance(cell, Number) and cell.rounded and column.key != "notes":
        raise Unreadable(f"This shows {cell}, but holds {cell.exact}. Format the column as text and type it again.")
    cell = values.from_1904(cell) if sheet.from_1904 and column.read is values.day else str(cell)
    if cell == NO_VALUE:
        raise Unreadable("This is a formula with no saved result. Open the workbook, and save it again.")
    if _ERROR.fullmatch(cell):
        raise Unreadable(f"The spreadsheet shows the error {cell} here. Type the value in.")
    if not values.is_blank(cell):
        return column.read(cell)
    if column.required:
        raise Unreadable(f"Fill this in: every row needs “{column.label}”.")
    return None
