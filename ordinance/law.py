"""The ordinance's figures and lists, read from a town's TOML files."""

import tomllib
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cache
from pathlib import Path

MERTON = Path(__file__).parent / "merton"
SQ_FT_PER_ACRE = Decimal(43560)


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
    folder: Path
    chapter: str
    impervious_baseline: date
    figures: dict[str, Figure]
    sections: dict[str, str]
    lists: dict[str, dict[str, Entry]]

    def cite(self, name: str) -> str:
        return self.sections[name] if name in self.sections else self.figures[name].section


@cache
def load(folder: Path = MERTON) -> Law:
    parameters = tomllib.loads((folder / "parameters.toml").read_text("utf-8"), parse_float=Decimal)
    lists = tomllib.loads((folder / "lists.toml").read_text("utf-8"))
    for extra in sorted(folder.glob("parameters-*.toml")):
        for table, rows in tomllib.loads(extra.read_text("utf-8"), parse_float=Decimal).items():
            parameters[table].update(rows)
    for extra in sorted(folder.glob("lists-*.toml")):
        lists.update(tomllib.loads(extra.read_text("utf-8")))
    return Law(
        folder=folder,
        chapter=parameters["chapter"],
        impervious_baseline=parameters["impervious_baseline"],
        figures={
            name: Figure(Decimal(row["value"]), row["unit"], row["section"])
            for name, row in parameters["figures"].items()
        },
        sections=parameters["sections"],
        lists={
            name: {row["key"]: Entry(**{**row, "choices": tuple(row.get("choices", ()))}) for row in rows}
            for name, rows in lists.items()
        },
    )
