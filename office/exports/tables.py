"""The export's tables, and the table that describes them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import IO, Any

from django.db.models import Field, Model, QuerySet
from django.utils import timezone

from cases.models import Case, CaseParcel, Event, Party
from office.exports.catalog import exported_models, fields_of
from office.exports.paths import WITH_FILES, paths_of
from office.exports.snapshot import Row, Snapshot
from office.exports.spool import Spool, batches
from office.exports.spreadsheets import Table, Value
from permits.models import Permit

_ZIP = re.compile(r"\b\d{5}(-\d{4})?$")
_TYPES = {
    "Boolean": "true or false",
    "DateTime": "date and time, with the office's offset from UTC",
    "Date": "date",
    "Decimal": "number",
    "Float": "number",
    "Integer": "whole number",
    "Auto": "whole number",
    "JSON": "JSON",
}


def table_of(model: type[Model], snapshot: Snapshot, scratch: IO[bytes]) -> Table:
    """For documents and letters, a last column says where each row's file is."""
    fields, has_files = fields_of(model), model in WITH_FILES

    def rows() -> Iterator[list[Value]]:
        for batch in batches(snapshot.rows(model)):
            paths = [[path] for path in paths_of(model, batch, snapshot)] if has_files else [[]] * len(batch)
            for row, path in zip(batch, paths, strict=True):
                yield [*(_value(field, row[field.attname]) for field in fields), *path]

    headings = [*(each.attname for each in fields), *(["file"] if has_files else [])]
    return Table(model._meta.db_table, headings, Spool(scratch, rows()))


def index_of(snapshot: Snapshot, scratch: IO[bytes]) -> Table:
    """One line a case, for a person who wants to find a folder and not to join tables."""
    headings = "case project address tax_keys owner organization mailing_address zip permits opened_on"
    rows = (row for cases in batches(snapshot.rows(Case)) for row in _index_rows(cases))
    return Table("index", headings.split(), Spool(scratch, rows))


def timelines_of(snapshot: Snapshot, scratch: IO[bytes]) -> Spool[tuple[str, Table]]:
    """With each case's number."""

    def each_case() -> Iterator[tuple[str, Table]]:
        for cases in batches(snapshot.rows(Case)):
            events = Event.objects.order_by("happened_on", "pk")
            found = _by_case(events, cases, "happened_on", "summary", "detail", "actor__name", "audience")
            for case in cases:
                yield case["number"], Table("timeline", ["date", "what", "detail", "by", "seen_by"], found[case["id"]])

    return Spool(scratch, each_case())


def _index_rows(cases: list[Row]) -> Iterator[list[Value]]:
    tax_keys = _by_case(CaseParcel.objects.filter(removed_on=None).order_by("pk"), cases, "parcel__tax_key")
    permits = _by_case(Permit.objects.order_by("pk"), cases, "number")
    owners = Party.objects.filter(role="owner", ended_on=None).order_by("-pk")
    owners_of = _by_case(owners, cases, "name", "organization", "address")
    for case in cases:
        name, organization, address = next(iter(owners_of[case["id"]]), ("", "", ""))
        zip_code = found[0] if (found := _ZIP.search(address.strip())) else ""
        keys, numbers = (", ".join(text for (text,) in each[case["id"]]) for each in (tax_keys, permits))
        site = [case["number"], case["title"], case["address"], keys]
        yield [*site, name, organization, address, zip_code, numbers, case["opened_on"]]


def _by_case(rows: QuerySet[Any], cases: list[Row], *names: str) -> dict[int, list[list[Any]]]:
    found = defaultdict(list)
    for case, *values in rows.filter(case__in=[each["id"] for each in cases]).values_list("case", *names):
        found[case].append(values)
    return found


def dictionary() -> Table:
    rows: list[list[Value]] = []
    for model in exported_models():
        table = model._meta.db_table
        rows += [[table, field.attname, *_describe(field)] for field in fields_of(model)]
        if model in WITH_FILES:
            rows.append([table, "file", "path from the top of the export", "yes", "", ""])
    return Table("columns", ["table", "column", "type", "may_be_empty", "refers_to", "values"], rows)


def _describe(field: "Field[Any, Any]") -> list[Value]:
    target: Any = field.related_model
    stored = (target._meta.pk if target else field).get_internal_type()
    kind = next((name for part, name in _TYPES.items() if part in stored), "text")
    return [
        "whole cents" if field.name.endswith("cents") else kind,
        "yes" if field.null or (field.blank and not field.primary_key) else "no",
        f"{target._meta.db_table}.{target._meta.pk.attname}" if target else "",
        "; ".join(f"{key} = {label}" for key, label in field.flatchoices),
    ]


def _value(field: "Field[Any, Any]", value: Any) -> Value:
    if value is not None and field.get_internal_type() == "JSONField":
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime):
        return timezone.localtime(value).isoformat(timespec="seconds")
    return value if value is None or isinstance(value, Value) else str(value)
