"""Every exported row as it stood at one moment."""

from collections import defaultdict
from typing import Any

from django.db.models import Model

from cases.models import Audience, Case, Document, Letter, Mail
from office.consistent import one_moment
from office.exporting.catalog import exported_models, fields_of

Row = dict[str, Any]
Snapshot = dict[type[Model], dict[Any, Row]]  # By model, then by primary key.
WITHHELD = "[Left out: it held a secret link or code.]"
SECRET_LETTERS = ("claim_code",)


def take() -> Snapshot:
    with one_moment():
        snapshot = {model: _rows(model) for model in exported_models()}
    _drop_unfiled(snapshot)
    _withhold_secrets(snapshot)
    _drop_unused_uploads(snapshot)
    return snapshot


def _rows(model: type[Model]) -> dict[Any, Row]:
    names = [field.attname for field in fields_of(model)]
    return {pk: dict(zip(names, row, strict=True)) for pk, *row in _all(model).values_list("pk", *names)}


def _all(model: type[Model]) -> Any:
    return model._base_manager.order_by("pk")


def _links(snapshot: Snapshot) -> list[tuple[type[Model], str, Any]]:
    return [
        (model, each.attname, each.related_model) for model in snapshot for each in fields_of(model) if each.is_relation
    ]


def _drop_unfiled(snapshot: Snapshot) -> None:
    """A case that nobody has filed is the applicant's own draft. It goes, with all that hangs from it."""
    dropped: dict[Any, set[Any]] = {Case: {pk for pk, row in snapshot[Case].items() if not row["opened_on"]}}
    links = _links(snapshot)
    while dropped:
        for model, keys in dropped.items():
            snapshot[model] = {pk: row for pk, row in snapshot[model].items() if pk not in keys}
        orphans: dict[Any, set[Any]] = defaultdict(set)
        for model, name, target in links:
            if gone := dropped.get(target):
                orphans[model] |= {pk for pk, row in snapshot[model].items() if row[name] in gone}
        dropped = {model: keys for model, keys in orphans.items() if keys}


def _withhold_secrets(snapshot: Snapshot) -> None:
    secret = {pk: row for pk, row in snapshot[Letter].items() if row["kind"] in SECRET_LETTERS}
    for letter in secret.values():
        letter["pdf_id"] = None
    for mail in snapshot[Mail].values():
        if mail["carries_secret"] or mail["letter_id"] in secret:
            mail["body"] = WITHHELD


def _drop_unused_uploads(snapshot: Snapshot) -> None:
    """A file that was never sent to the office, or is on no case and belongs to no record, is not the office's."""
    links = [(model, name) for model, name, target in _links(snapshot) if target is Document]
    used = {row[name] for model, name in links for row in snapshot[model].values()}
    snapshot[Document] = {
        pk: row
        for pk, row in snapshot[Document].items()
        if pk in used or (row["case_id"] and row["audience"] != Audience.PARTIES)
    }
