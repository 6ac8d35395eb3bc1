"""Finds all the rows of a case by following foreign keys, so that a new table or column is copied unasked."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from django.apps import apps
from django.db import connection
from django.db.models import AutoField, ForeignKey, Model

from accounts.models import User
from cases.models import Case, CaseParcel, Document, Letter, Parcel, Party

Table = type[Model]
Key = tuple[Any, int]  # A table and a row in it.
_KEYS = (AutoField, ForeignKey)


class Row(NamedTuple):
    specimen: int
    pk: int
    own_links: int  # A bit for each of `links_of` its table that points to another of the specimen's rows.


def links_of(table: Table) -> list[ForeignKey[Any, Any]]:
    return [field for field in table._meta.concrete_fields if isinstance(field, ForeignKey)]


def rows_of(specimens: Iterable[Case]) -> dict[Table, list[Row]]:
    """Reads every table whole, so call it while the office is small."""
    made, every = connection.introspection.table_names(), apps.get_models(include_auto_created=True)
    tables = [each for each in every if isinstance(each._meta.pk, _KEYS) and each._meta.db_table in made]
    targets: dict[Key, list[Key]] = {}
    pointing_at = defaultdict(list)
    for table in tables:
        links = links_of(table)
        for pk, *keys in table._base_manager.values_list("pk", *(link.attname for link in links)):
            targets[table, pk] = [(link.related_model, key) for link, key in zip(links, keys, strict=True)]
            for target in targets[table, pk]:
                pointing_at[target].append((table, pk))

    found = defaultdict(list)
    for case in specimens:
        own, waiting = set[Key](), list[Key]([(Case, case.pk)])
        while waiting:
            own.add(row := waiting.pop())
            waiting += [each for each in pointing_at[row] if each not in own]
        for table, pks in _belongings(case).items():
            own |= {(table, pk) for pk in pks if pk}
        for table, pk in own:
            bits = sum(1 << place for place, target in enumerate(targets[table, pk]) if target in own)
            found[table].append(Row(case.pk, pk, bits))
    return found


def _belongings(case: Case) -> dict[Table, Iterable[Any]]:
    """Rows that the case points to, and that each copy should have its own of."""
    return {
        Parcel: CaseParcel.objects.filter(case=case).values_list("parcel", flat=True),
        User: Party.objects.filter(case=case, role=Party.Role.OWNER, ended_on=None).values_list("user", flat=True),
        Document: Letter.objects.filter(case=case).values_list("pdf", flat=True),
    }
