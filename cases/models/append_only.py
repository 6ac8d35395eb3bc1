"""History and money only grow: a mistake gets a reversing entry."""

from typing import Any, NoReturn, TypeVar

from django.db import models

Row = TypeVar("Row", bound=models.Model)


class RecordIsPermanent(Exception):
    pass


class PermanentQuerySet(models.QuerySet[Row]):
    def update(self, **changes: Any) -> NoReturn:
        raise RecordIsPermanent(self.model.__name__)

    def delete(self) -> NoReturn:
        raise RecordIsPermanent(self.model.__name__)


class Permanent(models.Model):
    objects = PermanentQuerySet.as_manager()

    class Meta:
        abstract = True

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            raise RecordIsPermanent(type(self).__name__)
        super().save(**{**options, "force_insert": True})  # A new object given an old key must not replace its row.

    def delete(self, *args: Any, **options: Any) -> NoReturn:
        raise RecordIsPermanent(type(self).__name__)
