"""Writes tables as an Excel workbook, a row at a time, so that a whole office's export needs little memory."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from office.exports.spreadsheets import Dollars, Table
from office.tidying.scratch import incoming

MOST_ROWS = 1_048_576  # With the headings.
_LONGEST_NAME, _ROWS_MEASURED, _CHUNK = 31, 200, 1024 * 1024
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_RETURN = re.compile("\r\n?")  # A cell's line break is a bare line feed. Some readers would show a return as _x000D_.
# "@" keeps a cell text when someone edits it.
_FORMATS = {
    "heading": {"num_format": "@", "bold": True},
    "text": {"num_format": "@"},
    "dollars": {"num_format": '"$"#,##0.00'},
    "date": {"num_format": "yyyy-mm-dd"},
}


def as_workbook(tables: Sequence[Table]) -> bytes:
    return b"".join(workbook_chunks(tables))


def workbook_chunks(tables: Sequence[Table]) -> Iterator[bytes]:
    # Not in the system's own folder, which may be held in memory.
    incoming().mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix="workbook-", dir=incoming()) as scratch:
        path = Path(scratch, "book.xlsx")
        try:
            with Workbook(path, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}) as book:
                formats = {name: book.add_format(properties) for name, properties in _FORMATS.items()}
                for name, table in zip(_sheet_names(tables), tables, strict=True):
                    _fill(book.add_worksheet(name), table, formats)
        except FileCreateError as error:
            raise error.args[0] from None  # The OSError itself, so that a full disk is named as one.
        with path.open("rb") as file:
            while chunk := file.read(_CHUNK):
                yield chunk


def _sheet_names(tables: Iterable[Table]) -> list[str]:
    """Two long names may be alike once they are cut."""
    names: list[str] = []
    for number, table in enumerate(tables, 1):
        name = re.sub(r"[][:*?/\\]", " ", table.name)[:_LONGEST_NAME].strip("'")
        names.append(f"{name[:-4]} {number}" if name.lower() in map(str.lower, names) else name)
    return names


def _fill(sheet: Worksheet, table: Table, formats: dict[str, Format]) -> None:
    """Each type has its own call, because `write` would make a formula or a link of some text."""
    sheet.freeze_panes(1, 0)
    for column, values in enumerate(zip(table.headings, *islice(table.rows, _ROWS_MEASURED), strict=False)):
        sheet.set_column(column, column, min(max(10, *(len(str(value or "")) + 4 for value in values)), 60))
        sheet.write_string(0, column, _text(values[0]), formats["heading"])
    for number, row in enumerate(table.rows, 1):
        for column, value in enumerate(row):
            if value is None or value == "":
                continue
            if isinstance(value, str):
                sheet.write_string(number, column, _text(value), formats["text"])  # It cuts what a cell cannot hold.
            elif isinstance(value, date):
                sheet.write_datetime(number, column, value, formats["date"])
            else:
                sheet.write_number(number, column, value, formats["dollars"] if isinstance(value, Dollars) else None)


def _text(value: str) -> str:
    return _RETURN.sub("\n", _NOT_IN_XML.sub("", value))
