"""A table as lines of JSON, which read the same from SQLite and from PostgreSQL."""

import base64
import json
from collections.abc import Callable, Iterable, Iterator
from datetime import date, time, timedelta
from decimal import Decimal
from itertools import chain, islice
from typing import IO, Any
from uuid import UUID

from django.db import DataError, IntegrityError, connection, connections
from django.db.models import Field, JSONField, Model
from django.utils.duration import duration_iso_string

from accounts.refusals import Refused

_ROWS_AT_ONCE = 200  # A letter's row holds its HTML and the logo.


def columns_of(model: type[Model]) -> "dict[str, Field[Any, Any]]":
    return {str(field.column): field for field in model._meta.local_concrete_fields if not field.generated}


def dump(model: type[Model], into: IO[bytes]) -> int:
    """Returns how many rows there were."""
    encode, number = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode, 0
    rows = model._base_manager.order_by("pk").values_list(*(field.attname for field in columns_of(model).values()))
    for row in rows.iterator(_ROWS_AT_ONCE):
        into.write(f"{encode(row)}\n".encode())
        number += 1
    return number


def load(model: type[Model], columns: list[str], lines: Iterable[bytes]) -> None:
    """Straight into the table: no default, signal or `save` may change a record on its way back."""
    fields, quote = columns_of(model), connection.ops.quote_name
    readers = [_reader(fields[column]) for column in columns]
    table = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    number = 0

    def rows() -> Iterator[list[Any]]:
        nonlocal number
        for line in lines:
            number += 1
            yield [read(value) for read, value in zip(readers, json.loads(line), strict=True)]

    try:
        with connection.cursor() as cursor, connection.wrap_database_errors:
            if connection.vendor == "postgresql":
                with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                    for row in rows():
                        copy.write_row(row)
            else:
                insert, left = f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(columns))})", rows()
                for first in left:  # In batches, since Django keeps every row of a call until it ends.
                    cursor.executemany(insert, chain([first], islice(left, _ROWS_AT_ONCE)))  # type: ignore[arg-type]
    except (DataError, IntegrityError) as error:
        # PostgreSQL is stricter than SQLite. It names the line itself, unless its driver objected first.
        where = "" if "COPY" in str(error) else f", line {number}"
        raise Refused(f"This database cannot take the table {model._meta.db_table}{where}: {error}") from error


def _as_text(value: object) -> str:
    match value:
        case date() | time():
            return value.isoformat()
        case timedelta():
            return duration_iso_string(value)
        case bytes() | memoryview():
            return base64.b64encode(value).decode()
        case Decimal() | UUID():
            return str(value)
    raise TypeError(f"A backup cannot hold a {type(value).__name__}.")


def _reader(field: "Field[Any, Any]") -> Callable[[Any], Any]:
    database = connections[connection.alias]  # Looking it up for each value is slow.
    if isinstance(field, JSONField):  # Where the column cannot be empty, None stands for JSON's own null.
        return lambda value: None if value is None and field.null else field.get_db_prep_value(value, database)
    return lambda value: field.get_db_prep_save(field.to_python(value), database) if isinstance(value, str) else value
