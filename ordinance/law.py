"""The ordinance's figures, sections and lists, as one town has them."""

import re
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any

SQ_FT_PER_ACRE = Decimal(43560)
_FIGURE_MARK = re.compile(r"\{=(\w+)\}")
_NAMES = re.compile(r"\b(Village Board|Village|Board(?!\s+of\s+Appeals))\b")
_SMALL_NUMBERS = {Decimal("0.5"): "half", Decimal(1): "one", Decimal(2): "two", Decimal(3): "three"}
_UNITS = {
    "acre": ("acre", "acres"),
    "ft": ("foot", "feet"),
    "in": ("inch", "inches"),
    "inch": ("inch", "inches"),
    "in an hour": ("inch an hour", "inches an hour"),
    "sq ft": ("square foot", "square feet"),
}


def figure_text(value: Decimal) -> str:
    """12000.50 as "12,000.5"."""
    return f"{value.normalize():,f}"


@dataclass(frozen=True)
class Figure:
    value: Decimal
    unit: str
    section: str

    def __str__(self) -> str:
        return f"{figure_text(self.value)} {self.unit}"

    def __int__(self) -> int:
        return int(self.value)

    @property
    def spoken(self) -> str:
        """As a sentence has it: "one acre", "half an inch", "25 feet"."""
        value, unit = self.value, self.unit
        if unit == "sq ft" and value and not value % (SQ_FT_PER_ACRE / 2):
            value, unit = value / SQ_FT_PER_ACRE, "acre"
        one, many = _UNITS.get(unit, (unit, unit))
        number = _SMALL_NUMBERS.get(value, figure_text(value))
        if number == "half":
            return f"half {'an' if one[0] in 'aeiou' else 'a'} {one}"
        return f"{number} {one if 0 < value <= 1 else many}"


@dataclass(frozen=True)
class Entry:
    """One item of a list in the ordinance."""

    key: str
    section: str
    title: str
    text: str = ""
    choices: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Law:
    chapter: str
    government: str
    governing_body: str
    tax_key_example: str
    tax_key_pattern: str
    impervious_baseline: date
    figures: dict[str, Figure]
    sections: dict[str, str]
    lists: dict[str, dict[str, Entry]]
    checklists: list[dict[str, Any]]
    renumbering: dict[str, str] = field(default_factory=dict)  # From the start of one of Merton's sections to a town's.

    def renumbered(self, text: str) -> str:
        """The longest match wins, and "195-1" does not match "195-10"."""
        if not self.renumbering:
            return text
        starts = sorted(self.renumbering, key=len, reverse=True)
        pattern = "|".join(re.escape(start) + (r"(?!\d)" if start[-1].isdigit() else "") for start in starts)
        return re.sub(rf"(?<![\w.-])(?:{pattern})", lambda found: self.renumbering[found[0]], text)

    def localized(self, text: str) -> str:
        """Our own words, which are written for Merton, as this town has them. Never for what a user typed."""
        names = {
            "Village": self.government,
            "Village Board": self.governing_body,
            "Board": self.governing_body.split()[-1],  # "The Council", for a Common Council.
        }
        return self.with_figures(_NAMES.sub(lambda found: names[found[0]], self.renumbered(text)))

    def with_figures(self, text: str) -> str:
        """`{=large_site}` becomes that figure."""
        return _FIGURE_MARK.sub(lambda found: self.figures[found[1]].spoken, text)

    def cite(self, name: str) -> str:
        return self.sections[name] if name in self.sections else self.figures[name].section
