"""Several querysets read in one statement, so that a page about many kinds of record makes one trip for them.

Each queryset becomes a subquery that the database packs into a JSON array. Its rows come back as the queryset would
give them: instances with their `select_related` and annotations, or the rows of a `values_list`.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import partial, wraps
from operator import itemgetter
from typing import Any, TypeVar, TypeVarTuple
from uuid import uuid4
from weakref import WeakKeyDictionary

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import Func, IntegerField, Model, QuerySet
from django.db.models.base import ModelState
from django.db.models.query import FlatValuesListIterable, ModelIterable, ValuesListIterable
from django.utils.functional import SimpleLazyObject

from accounts.models import User
from cases.law import law
from cases.models import Case

Reads = Mapping[str, QuerySet[Any, Any]]
Found = dict[str, list[Any]]
Row = TypeVar("Row")
Arguments = TypeVarTuple("Arguments")

_PACKED = {
    "sqlite": "(SELECT json_group_array(json_array({columns})) FROM ({rows}) part)",
    "postgresql": "(SELECT json_agg(json_build_array({columns}))::text FROM ({rows}) part)",
}
_MOST_KEPT = 64
_ANY_CASE = -2_000_000_001  # Stands for the key in a kept statement. No real value is this.
_MOST_COLUMNS = 100  # PostgreSQL's limit on a function's arguments.


def together(**reads: QuerySet[Any, Any]) -> Found:
    return _Statement(reads).run()


def prepared(reads: Callable[[*Arguments], Reads]) -> Callable[[*Arguments], Found]:
    """As `together`, for a function whose querysets depend on nothing but its arguments and the ordinance.

    Building a queryset takes longer than running it, so the SQL is kept, and PostgreSQL keeps its plan. The rows
    never are.
    """
    statement = _keeping(reads)

    @wraps(reads)
    def run(*arguments: *Arguments) -> Found:
        return statement(*arguments).run(keep_plan=connection.vendor == "postgresql")

    return run


def prepared_on_case(reads: Callable[[Case, *Arguments], Reads]) -> Callable[[Case, *Arguments], Found]:
    """One statement serves every case, so the function may use nothing of its case but the key."""
    statement = _keeping(lambda *arguments: reads(Case(pk=_ANY_CASE), *arguments))

    @wraps(reads)
    def run(case: Case, /, *arguments: *Arguments) -> Found:
        return statement(*arguments).run(case=case.pk)

    return run


def _keeping(reads: Callable[..., Reads]) -> Callable[..., "_Statement"]:
    statements: dict[Hashable, _Statement] = {}

    def statement(*arguments: Any) -> _Statement:
        key = (law(), *map(_identity, arguments))
        if not (kept := statements.get(key)):
            if len(statements) >= _MOST_KEPT:
                statements.clear()
            kept = statements[key] = _Statement(reads(*arguments))
        return kept

    return statement


def _identity(argument: Any) -> Any:
    """A user whose roles have changed must not be given the old statement."""
    return (argument.pk, argument.is_active, *argument.roles) if isinstance(argument, User) else argument


def counted(rows: QuerySet[Any, Any]) -> QuerySet[Any, int]:
    """A read whose one row is how many there are."""
    return rows.order_by().values_list(Func("pk", function="COUNT", output_field=IntegerField()), flat=True)


def one_of(rows: QuerySet[Any, Any]) -> QuerySet[Any, tuple[Any]]:
    """A read that is empty unless there is a row."""
    return rows.order_by().values_list("pk")[:1]


def one_of_each(*querysets: QuerySet[Any, Any]) -> Reads:
    """For `any(found.values())`."""
    return {str(place): one_of(rows) for place, rows in enumerate(querysets)}


def grouped(rows: Iterable[Row], key: str) -> defaultdict[Any, list[Row]]:
    """By an attribute, such as `case_id`, keeping their order."""
    groups = defaultdict(list)
    for row in rows:
        groups[getattr(row, key)].append(row)
    return groups


def attach(record: Model, relation: str, rows: list[Any]) -> None:
    """Makes `record.relation.all()` give these rows, as `prefetch_related` would."""
    vars(record).setdefault("_prefetched_objects_cache", {})[relation] = _Attached(record, relation, rows)


def attach_all(records: Iterable[Model], relation: str, rows: Iterable[Any]) -> None:
    """Gives each record the rows whose foreign key points to it."""
    if records := list(records):
        key = getattr(type(records[0]), relation).field
        groups = grouped(rows, key.attname)
        for record in records:
            for row in groups[record.pk]:
                key.set_cached_value(row, record)
            attach(record, relation, groups[record.pk])


class _Attached(SimpleLazyObject):
    """A queryset that is built only if asked for more than its rows: a long list has hundreds of them."""

    def __init__(self, record: Model, relation: str, rows: list[Any]) -> None:
        def build() -> Any:
            manager = getattr(record, relation)
            loaded = manager._apply_rel_filters(manager.model._default_manager.all())
            loaded._result_cache, loaded._prefetch_done = rows, True
            return loaded

        super().__init__(build)
        self.__dict__["_rows"] = rows

    def __iter__(self) -> Iterator[Any]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __bool__(self) -> bool:
        return bool(self._rows)


class _Statement:
    def __init__(self, reads: Reads) -> None:
        self._parts = {name: _Part(rows) for name, rows in reads.items()}
        self._sql = f"SELECT {', '.join(part.sql for part in self._parts.values())}"
        self._params = [each for part in self._parts.values() for each in part.params]
        self._plans: WeakKeyDictionary[Any, str] = WeakKeyDictionary()

    def run(self, *, keep_plan: bool = False, case: int | None = None) -> Found:
        with connection.cursor() as cursor:
            if keep_plan:
                self._execute_planned(cursor)
            else:
                cursor.execute(self._sql, [case if each == _ANY_CASE else each for each in self._params])
            packed = cursor.fetchone()
        return {name: part.unpack(text) for (name, part), text in zip(self._parts.items(), packed, strict=True)}

    def _execute_planned(self, cursor: Any) -> None:
        """PostgreSQL takes twice as long to plan Today's statement as to run it. A plan ends with its connection."""
        if name := self._plans.get(connection.connection):
            cursor.execute(f"EXECUTE {name}")
            return
        name = f"together_{uuid4().hex}"
        cursor.execute(f"PREPARE {name} AS {self._sql}; EXECUTE {name}", self._params)
        cursor.nextset()
        self._plans[connection.connection] = name


class _Part:
    def __init__(self, rows: Any) -> None:
        assert not rows._prefetch_related_lookups, "prefetching takes queries of its own"
        compiler = rows.query.chain().get_compiler(connection=connection)
        try:
            sql, self.params = compiler.as_sql(with_col_aliases=True)
        except EmptyResultSet:
            self.sql, self.params = "NULL", ()
            return
        assert len(compiler.select) <= _MOST_COLUMNS, "name the columns that are needed with only()"
        columns = ", ".join(connection.ops.quote_name(alias) for _, _, alias in compiler.select)
        self.sql = _PACKED[connection.vendor].format(columns=columns, rows=sql)
        readers = (_reader(column.output_field) for column, _, _ in compiler.select)
        self._readers = [(place, read) for place, read in enumerate(readers) if read]
        self._make: Callable[[list[Any]], Any]
        if rows._iterable_class is ModelIterable:
            self._make = _maker(compiler, rows._known_related_objects)
        elif rows._iterable_class is FlatValuesListIterable:
            self._make = itemgetter(0)
        else:
            assert rows._iterable_class is ValuesListIterable, "use values_list() for values()"
            self._make = tuple

    def unpack(self, text: str | None) -> list[Any]:
        rows = json.loads(text) if text else []
        for row in rows:
            for place, read in self._readers:
                if row[place] is not None:
                    row[place] = read(row[place])
        return [self._make(row) for row in rows]


def _reader(field: Any) -> Callable[[Any], Any] | None:
    """For the types that JSON lacks."""
    match field.get_internal_type():
        case "DateField":
            return date.fromisoformat
        case "DateTimeField":
            return _moment
        case "BooleanField":
            return bool
        case "DecimalField":  # A float keeps 15 digits, and no column here has more.
            return partial(_decimal, Decimal(10) ** -field.decimal_places)
        case "JSONField" if connection.vendor == "sqlite":
            return json.loads
    return None


def _moment(text: str) -> datetime:
    moment = datetime.fromisoformat(text)
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _decimal(step: Decimal, number: float) -> Decimal:
    return Decimal(str(number)).quantize(step)


def _maker(compiler: Any, known: dict[Any, dict[Any, Any]]) -> Callable[[list[Any]], Any]:
    """What Django's `ModelIterable` does with a row."""
    build, annotations = _builder(compiler.klass_info, compiler.select), list(compiler.annotation_col_map.items())

    def make(row: list[Any]) -> Any:
        record = build(row)
        for name, place in annotations:
            setattr(record, name, row[place])
        for field, owners in known.items():
            if not field.is_cached(record) and (owner := owners.get(getattr(record, field.attname))):
                field.set_cached_value(record, owner)
        return record

    return make


def _builder(table: dict[str, Any], select: list[Any]) -> Callable[[list[Any]], Any]:
    """Fills an instance as unpickling does. `Model.__init__` takes many times as long, and no model adds to it."""
    model, database = table["model"], connection.alias
    places = {select[place][0].target.attname: place for place in table["select_fields"]}
    key = places[model._meta.pk.attname]
    joined = [(each, _builder(each, select)) for each in table.get("related_klass_infos", [])]

    def build(row: list[Any]) -> Any:
        if row[key] is None:  # An outer join that found nothing.
            return None
        record, state = model.__new__(model), ModelState()
        state.db, state.adding, state.fields_cache = database, False, {}
        record.__dict__ = {name: row[place] for name, place in places.items()}
        record._state = state
        for link, build_other in joined:
            link["local_setter"](record, other := build_other(row))
            if other is not None:
                link["remote_setter"](other, record)
        return record

    return build
