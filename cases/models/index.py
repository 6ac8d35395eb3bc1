"""A card for each case with all that it can be found or sorted by, so that a search reads one narrow table.

A model that adds to the card is `Indexed`, and whatever changes it through the ORM rewrites the card in the same
transaction. Rows that are inserted in SQL need `IndexCard.rewrite_all`.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from enum import IntEnum
from functools import cache
from itertools import accumulate
from operator import attrgetter
from typing import Any, ClassVar, NamedTuple, TypeVar

from django.apps import apps
from django.db import connection, models, transaction
from django.db.models.functions import Cast

Row = TypeVar("Row", bound="Indexed")

_SHORT_FOR = {
    "rd": "road",
    "st": "street",
    "ave": "avenue",
    "dr": "drive",
    "ln": "lane",
    "ct": "court",
    "cir": "circle",
    "trl": "trail",
    "blvd": "boulevard",
    "pl": "place",
    "hwy": "highway",
    "pkwy": "parkway",
    "ter": "terrace",
}
_SAME_AS = _SHORT_FOR | {word: short for short, word in _SHORT_FOR.items()}
_BETWEEN_WORDS = re.compile(r"[\W_]+")
_CARDS_AT_ONCE = 5000
_FIRST, _LAST = -1, -2  # Stand for a range of cases in the SQL that is built once.


def bare(text: str) -> str:
    """Its letters and digits alone, with no case or accents."""
    return _BETWEEN_WORDS.sub("", unicodedata.normalize("NFKD", text).lower())


def address_key(address: str) -> str:
    """The same for "88 Maple St." and "88 maple street"."""
    return "".join(bare(_SHORT_FOR.get(word, word)) for word in _BETWEEN_WORDS.split(address.lower()))


class Part(IntEnum):
    SITE = 1  # What the public register shows.
    PEOPLE = 2
    NUMBERS = 3  # Of the case's permits, ponds and so on.
    DETAILS = 4  # These find a pond, but not its case.
    OWNER = 5  # To sort by.
    PLACE = 6  # To sort by.


class Line(NamedTuple):
    part: Part
    rows: "models.QuerySet[Any]"
    text: Any  # A field's name or an expression.


class IndexCard(models.Model):
    case = models.OneToOneField("cases.Case", models.CASCADE, primary_key=True, related_name="card")
    words = models.TextField()  # The first four parts in order, with a space after each field.
    site_end = models.PositiveIntegerField()
    people_end = models.PositiveIntegerField()
    numbers_end = models.PositiveIntegerField()
    owner = models.CharField(max_length=200, null=True)
    place = models.CharField(max_length=200, null=True)

    class Meta:
        indexes = [models.Index(fields=["owner", "case"]), models.Index(fields=["place", "case"])]

    @classmethod
    def rewrite(cls, first: int, last: int) -> None:
        """The cards of the cases with keys in this range."""
        sql, params = _lines_sql()
        cases: dict[int, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
        with connection.cursor() as cursor:
            cursor.execute(sql, [{_FIRST: first, _LAST: last}.get(each, each) for each in params])
            for case, part, text in cursor.fetchall():
                cases[case][part].append(text or "")
        written = [field.name for field in cls._meta.fields if not field.primary_key]
        cards = [cls._of(case, parts) for case, parts in cases.items()]
        IndexCard.objects.bulk_create(cards, update_conflicts=True, unique_fields=["case"], update_fields=written)

    @classmethod
    def rewrite_all(cls) -> None:
        keys = list(apps.get_model("cases.Case").objects.order_by("pk").values_list("pk", flat=True))
        for start in range(0, len(keys), _CARDS_AT_ONCE):
            cls.rewrite(keys[start], keys[start : start + _CARDS_AT_ONCE][-1])

    @classmethod
    def _of(cls, case: int, parts: dict[int, list[str]]) -> "IndexCard":
        words = [_words(parts[part]) for part in (Part.SITE, Part.PEOPLE, Part.NUMBERS, Part.DETAILS)]
        owner, place = (" ".join(parts[part]).strip().lower()[:200] or None for part in (Part.OWNER, Part.PLACE))
        ends = dict(zip(("site_end", "people_end", "numbers_end"), accumulate(map(len, words)), strict=False))
        return cls(case_id=case, words="".join(words), owner=owner, place=place, **ends)


class Indexed(models.Model):
    """Its manager must be an `IndexedQuerySet`, unless its rows are permanent."""

    case_key: ClassVar[str] = "case_id"

    class Meta:
        abstract = True

    def save(self, **options: Any) -> None:
        with transaction.atomic(savepoint=False):
            super().save(**options)
            _rewrite([self._case_on_card()])

    def delete(self, *args: Any, **options: Any) -> Any:
        case = self._case_on_card()
        with transaction.atomic(savepoint=False):
            deleted = super().delete(*args, **options)
            _rewrite([case])
        return deleted

    @classmethod
    def card_lines(cls) -> list[Line]:
        raise NotImplementedError

    def _case_on_card(self) -> int:
        return attrgetter(self.case_key.replace("__", "."))(self)


class IndexedQuerySet(models.QuerySet[Row]):
    def update(self, **changes: Any) -> int:
        return self._then_rewrite(super().update, **changes)

    def delete(self) -> tuple[int, dict[str, int]]:
        return self._then_rewrite(super().delete)

    def bulk_create(self, *args: Any, **options: Any) -> list[Row]:
        with transaction.atomic(savepoint=False):
            made = super().bulk_create(*args, **options)
            _rewrite(row._case_on_card() for row in made)
        return made

    def _then_rewrite(self, change: Any, **arguments: Any) -> Any:
        with transaction.atomic(savepoint=False):
            cases = list(self.values_list(self.model.case_key, flat=True))
            result = change(**arguments)
            _rewrite(cases)
        return result


def _rewrite(cases: Iterable[int]) -> None:
    for case in set(cases):
        IndexCard.rewrite(case, case)


def _words(fields: list[str]) -> str:
    """With "road" for "Rd" and "rd" for "Road"."""
    short_or_long = (_SAME_AS.get(word, "") for word in _BETWEEN_WORDS.split(" ".join(fields).lower()))
    return "".join(f"{word} " for word in sorted({*map(bare, fields), *short_or_long}) if word)


@cache
def _lines_sql() -> tuple[str, tuple[Any, ...]]:
    """Kept, because building it takes many times as long as running it."""
    first, *others = (
        line.rows.filter(**{f"{model.case_key}__gte": _FIRST, f"{model.case_key}__lte": _LAST})
        .order_by()
        .values_list(model.case_key, models.Value(int(line.part)), Cast(line.text, models.TextField()))
        for model in apps.get_models()
        if issubclass(model, Indexed)
        for line in model.card_lines()
    )
    return first.union(*others, all=True).query.sql_with_params()
