"""The summary's tables as people type them: which columns each has, and how a cell is read."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import Any, get_args

from pydantic import StrictBool
from pydantic.fields import FieldInfo

from cases import parsing
from ordinance.design.inputs import FromTable
from ordinance.design.rows import Choice, Row, key_of
from ordinance.design.summary import Absent, Summary
from ordinance.hydrology import nrcs

Cells = dict[str, str]
_LONGEST_CELL = 200
_YES_NO = {"yes": "Yes", "no": "No"}
_ALSO = {"y": "yes", "true": "yes", "x": "yes", "n": "no", "false": "no", "pre": "before", "post": "after"}
_NOTHING = ("", "-", "\N{EN DASH}", "\N{EM DASH}", "n/a", "na")
_SCIENTIFIC = re.compile(r"\d(\.\d+)?e[+-]?\d\d?", re.ASCII | re.IGNORECASE)
_SPELLINGS = {
    "ft": parsing.FEET,
    "sq ft": parsing.SQ_FT,
    "in": re.compile(r'\s*(inch(es)?|in\.?|["\u201d])$'),
    "acres": re.compile(r"\s*(acres?|ac\.?)$"),
    "cu ft": re.compile(r"\s*(cu\.? ?ft\.?|cubic feet|cf)$"),
    "years": re.compile(r"[\s-]*(years?|yr)$"),
    "min": re.compile(r"\s*(minutes?|min\.?)$"),
    "": re.compile(r"\s*h?\s*:\s*1\s*v?$"),  # A side slope, such as 3:1.
}


def tidy(text: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", unicodedata.normalize("NFC", text)).split())[:_LONGEST_CELL]


@dataclass(frozen=True)
class Column:
    name: str
    label: str
    unit: str
    kind: str  # "text", "number", "flag" or "choice".
    choices: dict[str, str]

    def chosen(self, text: str) -> str | None:
        """The choice that a pasted word means: its key, its label, or the start of just one label."""
        word = _ALSO.get(key_of(text), key_of(text))
        exact = [key for key, label in self.choices.items() if word in (key.casefold(), key_of(label))]
        found = exact or [key for key, label in self.choices.items() if word and key_of(label).startswith(word)]
        return found[0] if len(found) == 1 else None

    def read(self, text: str) -> Any:
        """None for an empty cell."""
        if not text or (self.kind != "text" and key_of(text) in _NOTHING):
            return None
        if self.kind == "text":
            return text
        if self.kind == "number":
            if _SCIENTIFIC.fullmatch(text):  # As modeling programs print large volumes.
                text = f"{Decimal(text):f}"
            return parsing.read_number(text, _SPELLINGS.get(self.unit) or re.compile(rf"\s*{re.escape(self.unit)}$"))
        if (key := self.chosen(text)) is None:
            raise parsing.Unreadable(f"“{text}” is not one of the choices.")
        return key == "yes" if self.kind == "flag" else key


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    row: type[Row]
    columns: list[Column]
    most: int  # 0 for a table that is one row about the whole site.

    @property
    def may_be_absent(self) -> bool:
        return self.name in get_args(Absent)


def _mentioned(annotation: Any) -> list[Any]:
    return [annotation, *(each for argument in get_args(annotation) for each in _mentioned(argument))]


def _column(name: str, field: FieldInfo) -> Column:
    parts, kind = _mentioned(field.annotation), "text"
    choices: dict[str, str] = {}
    if Decimal in parts:
        kind = "number"
    elif StrictBool in parts:
        kind, choices = "flag", _YES_NO
    for part in (*parts, *(getattr(each, "func", None) for each in field.metadata)):
        if isinstance(part, FromTable):
            kind, choices = "choice", nrcs.titles(part.table)
        elif isinstance(part, type) and issubclass(part, Choice):
            kind, choices = "choice", {each.value: each.label for each in part}
    return Column(name, field.title or name, field.description or "", kind, choices)


@cache
def tables() -> dict[str, Table]:
    found = {}
    for name, field in Summary.model_fields.items():
        for row in _mentioned(field.annotation):
            if type(row) is type(Row):
                most = max((getattr(each, "max_length", 0) for each in field.metadata), default=0)
                columns = [_column(*each) for each in row.model_fields.items()]
                found[name] = Table(name, field.title or name, row, columns, most)
    return found
