"""A card for each case with all that it can be found or sorted by, so that a search reads one narrow table.

A model that adds to the card is `Indexed`, and whatever changes it through the ORM rewrites the card in the same
transaction. Rows that are inserted in SQL need `IndexCard.rewrite_all`.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from enum import IntEnum
from functools import cache
from itertools import accumulate, chain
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
STREET_WORDS = {*_SHORT_FOR, *_SHORT_FOR.values(), "way"}
_PAIRS = [
    *_SHORT_FOR.items(),
    *((way[0], way) for way in ("north", "south", "east", "west")),
    *(("st", "saint"), ("mt", "mount"), ("av", "avenue"), ("tr", "trail"), ("cty", "county"), ("co", "company")),
]
_SAME_AS = {word: {each for pair in _PAIRS if word in pair for each in pair} - {word} for word in chain(*_PAIRS)}
_AND = re.compile(r"\band\b", re.IGNORECASE)
_PHONE = re.compile(r"(?:(\d{3})\W*)?(\d{3})\W*(\d{4})(?!\d)")
_EDITION = 1  # Raise it when cards come to hold something else, and an upgrade rewrites them.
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
    DETAILS = 4  # These and the last three find a case only for the office.
    OWNER = 5  # To sort by.
    PLACE = 6  # To sort by.
    PHONES = 7  # The last three match only whole, or every house number would be in somebody's phone number.
    EMAILS = 8
    PAYMENTS = 9


WHOLE = (Part.PHONES, Part.EMAILS, Part.PAYMENTS)


class Line(NamedTuple):
    part: Part
    rows: "models.QuerySet[Any]"
    text: Any  # A field's name or an expression.
    label: str = ""  # What to call it, in saying why a case was found.
    is_name: bool = False  # A near spelling finds it too.


class IndexCard(models.Model):
    case = models.OneToOneField("cases.Case", models.CASCADE, primary_key=True, related_name="card")
    words = models.TextField()  # The first four parts in order, then the last three. A space follows each field.
    site_end = models.PositiveIntegerField()
    people_end = models.PositiveIntegerField()
    numbers_end = models.PositiveIntegerField()
    owner = models.CharField(max_length=200, null=True)
    place = models.CharField(max_length=200, null=True)
    details_end = models.PositiveIntegerField(default=0)
    names = models.TextField(default="")  # Each word of its names, between spaces.
    edition = models.PositiveSmallIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["owner", "case"]), models.Index(fields=["place", "case"])]

    @classmethod
    def rewrite(cls, first: int, last: int) -> None:
        """The cards of the cases with keys in this range."""
        sql, params = _lines_sql()
        cases: dict[int, list[tuple[Line, str]]] = defaultdict(list)
        lines = _lines()
        with connection.cursor() as cursor:
            cursor.execute(sql, [{_FIRST: first, _LAST: last}.get(each, each) for each in params])
            for case, place, text in cursor.fetchall():
                cases[case].append((lines[place][1], text or ""))
        written = [field.name for field in cls._meta.fields if not field.primary_key]
        cards = [cls._of(case, texts) for case, texts in cases.items()]
        IndexCard.objects.bulk_create(cards, update_conflicts=True, unique_fields=["case"], update_fields=written)

    @classmethod
    def rewrite_all(cls) -> None:
        cls._rewrite_among(apps.get_model("cases.Case").objects.all())

    @classmethod
    def rewrite_outdated(cls) -> None:
        """Those that another release wrote."""
        cls._rewrite_among(cls.objects.exclude(edition=_EDITION))

    @classmethod
    def _rewrite_among(cls, cases: "models.QuerySet[Any]") -> None:
        keys = list(cases.order_by("pk").values_list("pk", flat=True))
        for start in range(0, len(keys), _CARDS_AT_ONCE):
            with transaction.atomic():
                cls.rewrite(keys[start], keys[start : start + _CARDS_AT_ONCE][-1])

    @classmethod
    def _of(cls, case: int, texts: list[tuple[Line, str]]) -> "IndexCard":
        parts = defaultdict(list)
        for line, text in texts:
            parts[line.part].append(text)
        words = [
            "".join(f"{word} " for word in sorted({word for text in parts[part] for word in words_of(part, text)}))
            for part in (Part.SITE, Part.PEOPLE, Part.NUMBERS, Part.DETAILS, *WHOLE)
        ]
        owner, place = (" ".join(parts[part]).strip().lower()[:200] or None for part in (Part.OWNER, Part.PLACE))
        ends = zip(("site_end", "people_end", "numbers_end", "details_end"), accumulate(map(len, words)), strict=False)
        spelled = {bare(word) for line, text in texts if line.is_name for word in re.split(r"[\s,/-]+", text)}
        names = f" {' '.join(sorted(word for word in spelled if len(word) > 2 and word.isalpha()))} "
        return cls(
            case_id=case, words="".join(words), owner=owner, place=place, names=names, edition=_EDITION, **dict(ends)
        )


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


def words_of(part: Part, text: str) -> set[str]:
    """The ways in which one field is written on the card."""
    if not text:
        return set()
    found = {bare(text)}
    if part == Part.PHONES:
        for area, exchange, line in _PHONE.findall(text):
            found |= {area + exchange + line, exchange + line, line}
    elif part == Part.EMAILS:
        found.add(bare(text.partition("@")[0]))
    elif part == Part.PAYMENTS:
        digits = re.findall(r"\d+", text)
        found |= {"".join(digits), "".join(digits).lstrip("0"), *digits[-1:]}
    else:
        words = _BETWEEN_WORDS.split(text.lower())
        found.update(*(_SAME_AS.get(word, ()) for word in words))
        if "and" in words:
            found.add(bare(_AND.sub("", text)))  # As it would be with "&".
    return found - {""}


def labeled_lines(cases: Collection[int]) -> Iterator[tuple[int, Line, str]]:
    """What these cases' cards were written from, as it was typed, in one query."""
    first, *others = (
        _texts(place, **{f"{key}__in": cases}) for place, (key, line) in enumerate(_lines()) if line.label
    )
    for case, place, text in sorted(each for each in first.union(*others, all=True) if each[2]):
        yield case, _lines()[place][1], text


@cache
def _lines() -> list[tuple[str, Line]]:
    """Each with the field that leads to its case."""
    indexed = (model for model in apps.get_models() if issubclass(model, Indexed))
    return [(model.case_key, line) for model in indexed for line in model.card_lines()]


def _texts(place: int, **which: Any) -> "models.QuerySet[Any]":
    key, line = _lines()[place]
    return (
        line.rows.filter(**which).order_by().values_list(key, models.Value(place), Cast(line.text, models.TextField()))
    )


@cache
def _lines_sql() -> tuple[str, tuple[Any, ...]]:
    """Kept, because building it takes many times as long as running it."""
    first, *others = (
        _texts(place, **{f"{key}__gte": _FIRST, f"{key}__lte": _LAST}) for place, (key, _) in enumerate(_lines())
    )
    return first.union(*others, all=True).query.sql_with_params()
