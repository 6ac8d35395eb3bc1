"""Building and compiling queries is most of a step's cost, and running their SQL again is nearly free."""

import re
from dataclasses import dataclass, field

from django.db import connection

_READ = re.compile(r'(?:FROM|JOIN) "(\w+)"')
_WRITTEN = re.compile(r'(?:INSERT (?:OR IGNORE )?INTO|UPDATE|DELETE FROM) "(\w+)"')


@dataclass
class Kept:
    answer: object = None
    queries: list = field(default_factory=list)
    rows: list = field(default_factory=list)
    tables: set = field(default_factory=set)
    wrote: bool = False
    doubtful: bool = False


def _rows(sql, params):
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return cursor.fetchall()


class Memory:
    """Keeps an answer for as long as each query behind it gives the same rows. It is an `execute_wrapper`."""

    def __init__(self):
        self._kept, self._making = {}, None

    def __call__(self, execute, sql, params, *rest):
        if sql.startswith(("SELECT", "(SELECT")):
            if self._making:
                self._making.queries.append((sql, params))
                self._making.tables.update(_READ.findall(sql))
        elif not sql.startswith(("SAVEPOINT", "RELEASE")):
            written = _WRITTEN.match(sql)
            for kept in self._kept.values():
                kept.doubtful |= not written or written[1] in kept.tables
            if self._making:
                self._making.wrote = True
        return execute(sql, params, *rest)

    def recall(self, key, ask, *, now=None):
        """`ask` must depend on nothing but the database and `now`. If it writes, it is asked every time."""
        kept = self._kept.pop(key, None)
        if not (kept and kept.answer[0] == now and self._still_holds(kept)):
            kept = self._making = Kept()
            try:
                kept.answer = now, ask()
            finally:
                self._making = None
            kept.rows = [_rows(*query) for query in kept.queries]
        if not kept.wrote:
            self._kept[key], kept.doubtful = kept, False
        return kept.answer[1]

    def _still_holds(self, kept):
        return not kept.doubtful or all(
            _rows(*query) == rows for query, rows in zip(kept.queries, kept.rows, strict=True)
        )
