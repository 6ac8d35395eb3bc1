"""Multiplies specimen cases in SQL, one statement a table. It bypasses the services, so only for a scratch office."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, get_type_hints

from django.core.management.color import no_style
from django.db import connection, models, transaction

from benchmark.specimens import Table, links_of, rows_of
from cases.models import Case, IndexCard
from office.standing.tables import StoredStanding


class Copy(NamedTuple):
    place: int  # From 1. Keys rise with it.
    specimen: int
    finished: int
    days_earlier: int
    old_number: str
    number: str
    title: str
    street: str
    owner: str
    firm: str
    builder: str
    north: float
    east: float


_KEY_IN_STANDING = re.compile(r'(?P<before>\["(?P<model>\w+\.\w+)",|"/applications/)(?P<pk>\d+)')
_IS_OWNER = "t.role = 'owner'"
_MADE_UP_EMAIL = "'owner' || c.place || '@mail.example'"
# By table and column. `t` is the specimen's row, `c` the copy, and {old} what the column would otherwise get.
_VARIED = {
    "accounts_user.name": "c.owner",
    "accounts_user.email": _MADE_UP_EMAIL,
    "cases_case.title": "c.title",
    "cases_case.address": "c.street",
    "cases_parcel.key": "'EXLK' || (1000000 + c.place) || (100 + t.id)",
    "cases_parcel.tax_key": "'EXLK ' || (1000000 + c.place) || '.' || (100 + t.id)",
    "cases_party.name": f"CASE WHEN {_IS_OWNER} THEN c.owner WHEN c.finished = 1 THEN c.builder ELSE t.name END",
    "cases_party.organization": f"CASE WHEN {_IS_OWNER} AND t.organization <> '' THEN c.firm ELSE {{old}} END",
    "cases_party.address": f"CASE WHEN {_IS_OWNER} THEN c.street ELSE {{old}} END",
    "cases_party.email": f"CASE WHEN {_IS_OWNER} AND t.email <> '' THEN {_MADE_UP_EMAIL} ELSE {{old}} END",
    "cases_party.user_id": f"CASE WHEN {_IS_OWNER} OR c.finished = 0 THEN {{old}} END",
    "cases_pin.latitude": "{old} + c.north",
    "cases_pin.longitude": "{old} + c.east",
    "permits_assurance.provided_by": "c.firm",
    "permits_assurance.reference": "CASE WHEN t.reference = '' THEN '' ELSE 'B-' || c.place || '-' || t.id END",
    "permits_responsibility.name": "c.firm",
    # The office has kept up with its old ponds.
    "permits_practice.next_inspection_on": "t.next_inspection_on",
    "office_storedstanding.worked_at": "t.worked_at",
    # An open copy's standing is worked out by the sweep. A finished one's is its specimen's, with its own keys.
    "office_storedstanding.good_until": "CASE WHEN c.finished = 1 THEN t.good_until ELSE t.worked_at END",
    # The words of old letters and mail would take gigabytes, and no list reads them.
    "cases_letter.html": "CASE WHEN c.finished = 1 THEN '' ELSE t.html END",
    "cases_letter.content": "CASE WHEN c.finished = 1 THEN '{{}}' ELSE t.content END",
    "cases_letter.facts": "CASE WHEN c.finished = 1 THEN NULL ELSE t.facts END",
    "cases_mail.body": "CASE WHEN c.finished = 1 THEN '' ELSE t.body END",
}


class Copier:
    def __init__(self, specimens: Iterable[Case]) -> None:
        self._rows = rows_of(specimens)
        self._rows.pop(IndexCard)  # Each copy has other words.
        # A copy's key is its specimen's plus a multiple of this, so that links can be worked out rather than looked up.
        self._stride = {table: table._base_manager.aggregate(last=models.Max("pk"))["last"] for table in self._rows}

    def add(self, copies: Sequence[Copy], each_table: Callable[[int, int], None]) -> None:
        columns = {name: {int: "integer", float: "real", str: "text"}[kind] for name, kind in _COLUMNS.items()}
        with _unchecked(list(self._rows)), _table_of("copies", columns, copies, key="place"):
            for done, (table, rows) in enumerate(self._rows.items()):
                each_table(done, len(self._rows))
                shape = dict.fromkeys(("specimen", "pk", "own_links"), "integer")
                with _table_of("originals", shape, rows, key="specimen, pk"):
                    _run(self._insert(table))
        _run(*connection.ops.sequence_reset_sql(no_style(), list(self._rows)))
        self._renumber_standings([each for each in copies if each.finished])

    def _renumber_standings(self, copies: Sequence[Copy]) -> None:
        """Working out twenty years of them would take longer than all the rest. Their words keep the old dates."""
        contents = dict(
            StoredStanding.objects.filter(pk__in={each.specimen for each in copies}).values_list("pk", "content")
        )
        strides = {table._meta.label: stride for table, stride in self._stride.items()}

        def renumbered(copy: Copy) -> tuple[str, int]:
            def moved(found: re.Match[str]) -> str:
                stride = strides.get(found["model"] or "reviews.Application", 0)
                return f"{found['before']}{int(found['pk']) + copy.place * stride}"

            content = _KEY_IN_STANDING.sub(moved, contents[copy.specimen]).replace(copy.old_number, copy.number)
            return content, copy.specimen + copy.place * self._stride[Case]

        with transaction.atomic(), connection.cursor() as cursor:
            for first in range(0, len(copies), 1000):
                rows = [renumbered(each) for each in copies[first : first + 1000]]
                cursor.executemany("UPDATE office_storedstanding SET content = %s WHERE case_id = %s", rows)

    def _insert(self, table: Table) -> str:
        name, fields = table._meta.db_table, [field for field in table._meta.concrete_fields if not field.generated]
        values = (_VARIED.get(f"{name}.{each.column}", "{old}").format(old=self._value(table, each)) for each in fields)
        # CROSS JOIN holds SQLite to this order, in which the new rows come out sorted.
        return f"""
            INSERT INTO "{name}" ({", ".join(f'"{field.column}"' for field in fields)})
            SELECT {", ".join(values)} FROM copies c CROSS JOIN originals o CROSS JOIN "{name}" t
            WHERE o.specimen = c.specimen AND t."{table._meta.pk.column}" = o.pk ORDER BY c.place
        """

    def _value(self, table: Table, field: "models.Field[Any, Any]") -> str:
        old = f't."{field.column}"'
        if isinstance(field, models.AutoField):
            return f"{old} + c.place * {self._stride[table]}"
        if isinstance(field, models.ForeignKey):
            bit, stride = 1 << links_of(table).index(field), self._stride.get(field.related_model, 0)
            return f"CASE WHEN (o.own_links & {bit}) = 0 THEN {old} ELSE {old} + c.place * {stride} END"
        if isinstance(field, models.DateField):
            return _earlier(old, with_time=isinstance(field, models.DateTimeField))
        if isinstance(field, models.CharField) and field.unique:
            return _unique(old, field.max_length or 64)
        return old


_COLUMNS = get_type_hints(Copy)


def _earlier(old: str, *, with_time: bool) -> str:
    if connection.vendor == "postgresql":
        return f"{old} - c.days_earlier * interval '1 day'"
    return f"{'datetime' if with_time else 'date'}({old}, -c.days_earlier || ' days')"


def _unique(old: str, longest: int) -> str:
    """A number such as R-2026-0012 takes the year and serial of the copy's case, with digits to tell its own apart."""
    return f"""CASE
        WHEN substr({old}, 1, length(c.old_number)) = c.old_number THEN replace({old}, c.old_number, c.number)
        WHEN {old} LIKE '%-20__-____' AND length({old}) < 15 THEN substr({old}, 1, length({old}) - 9)
            || substr(c.number, 4) || substr({old}, length({old}) - 5, 1) || substr({old}, length({old}) - 2)
        ELSE substr({old}, 1, {longest - 10}) || ':' || c.place END"""


@contextmanager
def _table_of(name: str, columns: dict[str, str], rows: Sequence[tuple[Any, ...]], *, key: str) -> Iterator[None]:
    _run(f"CREATE TEMPORARY TABLE {name} ({', '.join(map(' '.join, columns.items()))}, PRIMARY KEY ({key}))")
    with connection.cursor() as cursor:
        cursor.executemany(f"INSERT INTO {name} VALUES ({', '.join(['%s'] * len(columns))})", rows)
    if connection.vendor == "postgresql":
        _run(f"ANALYZE {name}")
    yield
    _run(f"DROP TABLE {name}")


@contextmanager
def _unchecked(tables: list[Table]) -> Iterator[None]:
    """One transaction without foreign keys and plain indexes, which are far quicker made once at the end."""
    names = ", ".join(f"'{table._meta.db_table}'" for table in tables)
    if connection.vendor == "postgresql":
        undo_and_redo = f"""
            SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
                format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid))
                || CASE WHEN convalidated THEN ' NOT VALID' ELSE '' END
            FROM pg_constraint WHERE contype = 'f' AND conrelid::regclass::text IN ({names})
            UNION ALL SELECT format('DROP INDEX %I', indexname), indexdef
            FROM pg_indexes WHERE tablename IN ({names}) AND indexdef NOT LIKE 'CREATE UNIQUE%'
        """
    else:
        undo_and_redo = f"""
            SELECT 'DROP INDEX "' || name || '"', sql FROM sqlite_master
            WHERE type = 'index' AND tbl_name IN ({names}) AND sql LIKE 'CREATE INDEX%'
        """
    with connection.constraint_checks_disabled(), transaction.atomic(), connection.cursor() as cursor:
        connection.check_constraints([])  # PostgreSQL alters no table that has checks pending.
        cursor.execute(undo_and_redo)
        statements = cursor.fetchall()
        _run(*(undo for undo, _ in statements))
        yield
        _run(*(redo for _, redo in statements))


def _run(*statements: str) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
