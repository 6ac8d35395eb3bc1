"""The export's tables, and the table that describes them."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.db.models import Field, Model
from django.utils import timezone

from cases.models import Case, CaseParcel, Parcel, Party
from office.exporting.catalog import exported_models, fields_of
from office.exporting.snapshot import Snapshot
from office.spreadsheets import Table, Value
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


def table_of(model: type[Model], snapshot: Snapshot, files: Mapping[Any, str] | None) -> Table:
    """`files` adds a column that says where each row's file is."""
    fields = fields_of(model)
    rows = [
        [*(_value(field, row[field.attname]) for field in fields), *([] if files is None else [files.get(pk, "")])]
        for pk, row in snapshot[model].items()
    ]
    return Table(model._meta.db_table, [*(each.attname for each in fields), *([] if files is None else ["file"])], rows)


def index_of(snapshot: Snapshot) -> Table:
    """One line a case, for a person who wants to find a folder and not to join tables."""
    tax_keys, permits = defaultdict(list), defaultdict(list)
    for row in snapshot[CaseParcel].values():
        if not row["removed_on"]:
            tax_keys[row["case_id"]].append(snapshot[Parcel][row["parcel_id"]]["tax_key"])
    for row in snapshot[Permit].values():
        permits[row["case_id"]].append(row["number"])
    owners = {row["case_id"]: row for row in snapshot[Party].values() if row["role"] == "owner" and not row["ended_on"]}
    rows = []
    for pk, case in snapshot[Case].items():
        owner = owners.get(pk, defaultdict(str))
        zip_code = found[0] if (found := _ZIP.search(owner["address"].strip())) else ""
        site = [case["number"], case["title"], case["address"], ", ".join(tax_keys[pk])]
        mail = [owner["name"], owner["organization"], owner["address"], zip_code]
        rows.append([*site, *mail, ", ".join(permits[pk]), case["opened_on"]])
    headings = "case project address tax_keys owner organization mailing_address zip permits opened_on"
    return Table("index", headings.split(), rows)


def dictionary(with_files: list[type[Model]]) -> Table:
    rows: list[list[Value]] = []
    for model in exported_models():
        table = model._meta.db_table
        rows += [[table, field.attname, *_describe(field)] for field in fields_of(model)]
        if model in with_files:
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
