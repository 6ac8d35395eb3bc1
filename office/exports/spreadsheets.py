"""Tables for spreadsheets, and their CSV form, in which nothing that was typed becomes a formula."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from io import StringIO
from itertools import chain
from typing import Protocol, TypeVar

Item = TypeVar("Item", covariant=True)
Value = str | int | Decimal | date | None
_RUNS_AS_FORMULA = re.compile(r"\s*[=+\-@]|['\t\r]")
_CSV_CHUNK = 256 * 1024


class Dollars(Decimal):
    @classmethod
    def of(cls, cents: int) -> "Dollars":
        return cls(Decimal(cents).scaleb(-2))


class Countable(Protocol[Item]):
    """A list, or items that wait in a file."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Item]: ...


@dataclass(frozen=True)
class Table:
    name: str
    headings: Sequence[str]
    rows: Countable[Sequence[Value]]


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


def letters(index: int) -> str:
    """A column's name in a spreadsheet: A for 0, AA for 26."""
    return (letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
