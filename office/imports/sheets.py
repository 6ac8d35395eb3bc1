"""Turns a CSV file or a workbook into rows of text, however it was saved."""

import csv
import re
import unicodedata
import warnings
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from io import BytesIO, StringIO
from typing import IO, Any
from xml.parsers import expat

from charset_normalizer import from_bytes
from ftfy import fix_encoding

from accounts.refusals import Refused
from cases.child_process import TooMuch, read_apart
from office.imports.number_cells import Number

LIMIT_MB = 10
UNPACKED_LIMIT_MB = 40
MOST_CELLS = 250_000
NO_VALUE = "#FORMULA!"  # Stands for a formula whose result was never saved.
_LIGHT_BYTES = 500_000  # Unpacked. A larger file is read in a process of its own.
_SEPARATORS = ",;\t|"
_ENCODINGS = ["utf_8", "cp1252", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "latin_1"]
_SAVE_AS = "Open it in your spreadsheet program, and save it as an Excel workbook (.xlsx) or as CSV."
_COPY_OUT = "Copy only the rows to import into a new one."


@dataclass(frozen=True)
class Sheet:
    """A workbook's tab, or one way of splitting a text file."""

    name: str  # Empty for a text file.
    rows: dict[int, list[str]]  # By the number that a spreadsheet shows. Empty rows are left out.
    broken: str = ""  # Why the rows stop early.
    hidden: frozenset[int] = frozenset()  # Rows.
    struck: frozenset[tuple[int, int]] = frozenset()  # Each is a row's number and a place in that row.
    strikes_by_rule: bool = False  # Conditional formatting strikes cells out, and only Excel knows which.
    from_1904: bool = False


def read_sheets(content: bytes) -> list[Sheet]:
    require_size(len(content))
    if len(content) <= _LIGHT_BYTES and _unpacked_size(content) <= _LIGHT_BYTES:
        return _read(BytesIO(content))
    try:
        return read_apart(_read, BytesIO(content))
    except TooMuch:
        raise Refused(f"The file takes too much memory or time to read. {_COPY_OUT}") from None


def _unpacked_size(content: bytes) -> int:
    with suppress(Exception):  # It is text, or damage for `_tabs` to name.
        return sum(part.file_size for part in zipfile.ZipFile(BytesIO(content)).infolist())
    return len(content)


def _read(file: IO[bytes]) -> list[Sheet]:
    content = file.read()
    if content.startswith(b"PK\x03\x04"):
        return _tabs(content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refused(f"This is an older Excel file (.xls), or one with a password. {_SAVE_AS}")
    text = str(from_bytes(content, cp_isolation=_ENCODINGS, threshold=100).best())
    # Rows pasted together from two files may be in two encodings, which garbles the accents of some.
    text = fix_encoding(text).replace("\ufeff", "").rstrip("\x1a\0")
    if text.startswith("%PDF") or text.count("\0") > len(text) / 100:
        raise Refused(f"This file is not a spreadsheet. {_SAVE_AS}")
    if not text.strip():
        raise Refused("This file is empty.")
    named = re.match(r'"?sep=([^"\r\n\0])"?\s', text)
    return [_split(text, separator) for separator in (named[1] if named else _SEPARATORS)]


def require_size(size: int) -> None:
    if size > LIMIT_MB * 1024 * 1024:
        raise Refused(f"The file is larger than {LIMIT_MB} MB. Split it, or take out any pictures.")


def _split(text: str, separator: str) -> Sheet:
    # Spaces between a closing quote and the separator are harmless, but would stop a strict reader.
    text = re.sub(rf'(?<=[^"{re.escape(separator)}\n])" +(?={re.escape(separator)}|\r|\n|$)', '"', text)
    reader = csv.reader(StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)
    rows, number, seen, broken = {}, 0, 0, ""
    try:
        for number, cells in enumerate(reader, 1):
            if "".join(cells).strip(_SEPARATORS):  # Excel can leave a million empty rows under a table.
                rows[number] = cells
                _require_cells(seen := seen + len(cells))
    except csv.Error as error:
        fault = "a quotation mark that is never closed, or is out of place"
        if "field limit" in str(error):
            fault = f"a cell of more than {csv.field_size_limit():,} characters, or {fault}"
        broken = f"Row {number + 1} has {fault}."
    tidy = {number: [cell and _tidy(cell) for cell in cells] for number, cells in rows.items()}
    return Sheet("", {number: cells for number, cells in tidy.items() if any(cells)}, broken)


def _require_cells(cells: int) -> None:
    if cells > MOST_CELLS:
        raise Refused(f"The file has more than {MOST_CELLS:,} cells. {_COPY_OUT}")


def _tidy(text: str) -> str:
    text = re.sub(r"[\x00-\x08\x0e-\x1f\u200b\u200e\u200f\ufeff]|_x000D_", "", unicodedata.normalize("NFC", text))
    text = "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))
    # The two ways of telling a spreadsheet that a cell is text.
    return re.sub(r"""^="(.*)"$|^'(?=[\d=+@-])""", lambda found: found[1] or "", text)


def _tabs(content: bytes) -> list[Sheet]:
    from openpyxl import load_workbook  # Slow to import, and most runs never need it.

    try:
        _measure(zipfile.ZipFile(BytesIO(content)))
        with warnings.catch_warnings(action="ignore"):
            values, formulas = (
                load_workbook(BytesIO(content), data_only=saved, rich_text=saved) for saved in (True, False)
            )
        shown = [tab for tab in values.worksheets if tab.sheet_state == "visible"]
        # A row is as long as its last cell is far to the right.
        _require_cells(sum(sum(dict(sorted(_filled(formulas[tab.title]))).values()) for tab in shown))
        return [_tab(tab, formulas[tab.title]) for tab in shown]
    except Refused:
        raise
    except Exception as error:  # A damaged workbook can fail anywhere in the ZIP or XML readers.
        raise Refused(f"This file is damaged, or is not an Excel workbook. {_SAVE_AS}") from error


def _measure(workbook: zipfile.ZipFile) -> None:
    """Before openpyxl, which makes an object for each cell, and for each that a merged or linked range covers."""
    from openpyxl.utils import range_boundaries

    if sum(part.file_size for part in workbook.infolist()) > UNPACKED_LIMIT_MB * 1024 * 1024:
        raise Refused(f"The workbook unpacks to more than {UNPACKED_LIMIT_MB} MB. {_COPY_OUT}")
    cells = 0

    def count(tag: str, attributes: dict[str, str]) -> None:
        nonlocal cells
        name = tag.rpartition(":")[2]
        if name in ("mergeCell", "hyperlink"):
            left, top, right, bottom = range_boundaries(attributes["ref"])
            cells += abs((right or 16_384) - (left or 1) + 1) * abs((bottom or 1_048_576) - (top or 1) + 1)
        cells += name == "c"
        _require_cells(cells)

    def no_entities(*declared: object) -> None:
        raise ValueError("No spreadsheet declares entities, which could unpack without end.")

    for part in workbook.infolist():
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EntityDeclHandler = count, no_entities
        with suppress(expat.ExpatError):  # A picture, or damage for openpyxl to find.
            parser.Parse(workbook.read(part), True)


def _filled(tab: Any) -> list[tuple[int, int]]:
    """Only the cells that exist: one stray format at the far corner would make `iter_rows` walk billions."""
    return [place for place, cell in tab._cells.items() if cell.value is not None]


def _tab(tab: Any, formulas: Any) -> Sheet:
    texts = {place: _text(tab._cells[place]) for place in _filled(tab)}
    for place, cell in formulas._cells.items():
        if cell.data_type == "f" and place not in texts and tab._cells[place].data_type != "str":
            texts[place] = NO_VALUE
    for merged in tab.merged_cells.ranges:
        if merged.min_col == merged.max_col and (text := texts.get((merged.min_row, merged.min_col))):
            texts.update(dict.fromkeys(merged.cells, text))
    rows: dict[int, list[str]] = {}
    for (number, column), text in sorted(texts.items()):
        if text:
            row = rows.setdefault(number, [])
            row += [""] * (column - 1 - len(row)) + [text]
    heights = tab.row_dimensions
    return Sheet(
        tab.title,
        rows,
        hidden=frozenset(number for number in rows if heights[number].hidden or heights[number].height == 0),
        struck=frozenset((row, column - 1) for row, column in _filled(tab) if _is_struck(tab._cells[row, column])),
        strikes_by_rule=any(
            rule.dxf and rule.dxf.font and rule.dxf.font.strike
            for each in tab.conditional_formatting
            for rule in each.rules
        ),
        from_1904=tab.parent.epoch.year == 1904,
    )


def _standing_words(cell: Any) -> str:
    """A cell of several styles, less the words that are struck out."""
    return "".join(str(run) for run in cell.value if not getattr(run, "font", cell.font).strike)


def _is_struck(cell: Any) -> bool:
    return not _standing_words(cell).strip() if isinstance(cell.value, list) else bool(cell.font.strike)


def _text(cell: Any) -> str:
    match cell.value:
        case bool(yes):
            return "yes" if yes else "no"
        case date() as day:
            return f"{day:%Y-%m-%d}"
        case int(number) | float(number):
            return Number.of(number, cell.number_format)
        case list() if not _is_struck(cell):
            return _tidy(_standing_words(cell))
    return _tidy(str(cell.value))
