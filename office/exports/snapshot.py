"""The rows that are the office's to export. Read it inside `one_moment`."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db.models import Model

from cases.models import Audience, Case, Document, Letter, Mail
from office.exports.catalog import exported_models, fields_of
from office.exports.spool import batches

Row = dict[str, Any]
WITHHELD = "[Left out: it held a secret link or code.]"
SECRET_LETTERS = ("claim_code",)


class Snapshot:
    def __init__(self) -> None:
        self._links = [
            (model, each.attname, each.related_model)
            for model in exported_models()
            for each in fields_of(model)
            if each.is_relation
        ]
        self._unfiled = self._find_unfiled()
        self._secret_letters = set(Letter.objects.filter(kind__in=SECRET_LETTERS).values_list("pk", flat=True))
        self._used_documents = self._find_used_documents()

    def rows(self, model: type[Model], **where: Any) -> Iterator[Row]:
        for row in self._filed(model, [field.attname for field in fields_of(model)], **where):
            if model is Mail and (row["carries_secret"] or row["letter_id"] in self._secret_letters):
                row["body"] = WITHHELD
            if model is not Document or self._is_the_offices(row):
                yield row

    def _filed(self, model: type[Model], names: list[str], **where: Any) -> Iterator[Row]:
        found: Any = model._base_manager.filter(**where).order_by("pk").values_list("pk", *names)
        for pk, *values in found.iterator(200):
            if pk not in self._unfiled[model]:
                row = dict(zip(names, values, strict=True))
                yield {**row, "pdf_id": None} if model is Letter and pk in self._secret_letters else row

    def _find_unfiled(self) -> dict[Any, set[Any]]:
        """A case that nobody has filed is the applicant's own draft. It goes, with all that hangs from it."""
        unfiled: dict[Any, set[Any]] = defaultdict(set)
        newly: list[tuple[Any, set[Any]]] = [
            (Case, set(Case.objects.filter(opened_on=None).values_list("pk", flat=True)))
        ]
        while newly:
            target, keys = newly.pop()
            keys -= unfiled[target]
            unfiled[target] |= keys
            for batch in batches(keys):
                for model, name, _ in (link for link in self._links if link[2] is target):
                    hanging = model._base_manager.filter(**{f"{name}__in": batch})
                    newly.append((model, set(hanging.values_list("pk", flat=True))))
        return unfiled

    def _find_used_documents(self) -> bytearray:
        """A flag for each key, which takes far less room than a set."""
        used = bytearray(1 + (Document.objects.order_by("pk").values_list("pk", flat=True).last() or 0))
        for model, name, _ in (link for link in self._links if link[2] is Document):
            for row in self._filed(model, [name]):
                used[row[name] or 0] = True
        return used

    def _is_the_offices(self, document: Row) -> bool:
        """A file that was never sent to the office, or is on no case and belongs to no record, is not."""
        on_file = document["case_id"] and document["audience"] != Audience.PARTIES
        return bool(on_file or self._used_documents[document["id"]])
