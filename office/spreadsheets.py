"""Writes spreadsheets in which text stays text: a tax key keeps its zeros, and nothing becomes a formula."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from io import BytesIO, StringIO
from itertools import chain, islice
from typing import IO, Protocol

Value = str | int | Decimal | date | None
_RUNS_AS_FORMULA = re.compile(r"\s*[=+\-@]|['\t\r]")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ROWS_MEASURED = 200
_CSV_CHUNK = 256 * 1024


class Dollars(Decimal):
    @classmethod
    def of(cls, cents: int) -> "Dollars":
        return cls(Decimal(cents).scaleb(-2))


class Rows(Protocol):
    """A list, or rows that wait in a file."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Sequence[Value]]: ...


@dataclass(frozen=True)
class Table:
    name: str
    headings: Sequence[str]
    rows: Rows


def as_csv(table: Table) -> bytes:
    return b"".join(csv_chunks(table))


def csv_chunks(table: Table) -> Iterator[bytes]:
    """CSV cannot mark a cell as text, so an apostrophe goes before any that would run, or that starts with one."""
    text = StringIO()
    text.write("\ufeff")  # The mark tells Excel that it is UTF-8.
    writer = csv.writer(text)
    for row in chain([table.headings], table.rows):
        writer.writerow(f"'{cell}" if isinstance(cell, str) and _RUNS_AS_FORMULA.match(cell) else cell for cell in row)
        if text.tell() > _CSV_CHUNK:
            yield text.getvalue().encode()
            text.truncate(text.seek(0))
    yield text.getvalue().encode()


def as_workbook(tables: Iterable[Table]) -> bytes:
    write_workbook(tables, content := BytesIO())
    return content.getvalue()


def write_workbook(tables: Iterable[Table], file: IO[bytes]) -> None:
    from openpyxl import Workbook  # Slow to import, and most runs never need it.
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    def cell_for(value: Value, *, bold: bool = False) -> object:
        if not isinstance(value, str | Dollars):
            return value
        if isinstance(value, Dollars):
            cell = WriteOnlyCell(sheet, float(value))  # As Excel keeps every number.
            cell.number_format = '"$"#,##0.00'
            return cell
        cell = WriteOnlyCell(sheet, _NOT_IN_XML.sub("", value))
        cell.data_type, cell.number_format = "s", "@"  # The format keeps it text when someone edits it.
        if bold:
            cell.font = Font(bold=True)
        return cell

    book = Workbook(write_only=True)
    for table in tables:
        sheet = book.create_sheet(table.name[:31])
        sheet.freeze_panes = "A2"
        for number, column in enumerate(zip(table.headings, *islice(table.rows, _ROWS_MEASURED), strict=False), 1):
            widest = max(len(str(value or "")) for value in column)
            sheet.column_dimensions[get_column_letter(number)].width = min(max(widest + 4, 10), 60)
        sheet.append([cell_for(heading, bold=True) for heading in table.headings])
        for row in table.rows:
            sheet.append([cell_for(value) for value in row])
    book.save(file)
