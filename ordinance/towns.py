"""Reads Merton's TOML files into a `Law`, and lays another town's parameter file over them."""

import re
import tomllib
from collections.abc import Collection
from dataclasses import replace
from datetime import date
from decimal import Decimal
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from ordinance.law import Entry, Figure, Law

MERTON = Path(__file__).parent / "merton"

_WORDS = ("chapter", "government", "governing_body", "tax_key_example", "tax_key_pattern")


@cache
def load() -> Law:
    return _Changes().applied({}, _as_written())


def _as_written() -> Law:
    parameters = tomllib.loads((MERTON / "parameters.toml").read_text("utf-8"), parse_float=Decimal)
    lists: dict[str, Any] = {}
    for path in sorted((MERTON / "lists").glob("*.toml")):
        lists |= tomllib.loads(path.read_text("utf-8"))
    return Law(
        **{name: parameters[name] for name in _WORDS},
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
        checklists=tomllib.loads((MERTON / "checklists.toml").read_text("utf-8"))["groups"],
    )


class BadParameters(Exception):
    """A town's parameter file cannot be used."""


@cache
def for_town(path: Path) -> Law:
    return parsed(text_of(path), str(path))


def text_of(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise BadParameters(f"The parameter file {path} cannot be read: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise BadParameters(f"The parameter file {path} must be saved as UTF-8.") from error


@cache
def parsed(text: str, name: str) -> Law:
    """Merton's ordinance with one file's changes. Every problem in the file is named at once."""
    try:
        written = tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        raise BadParameters(f"The parameter file {name} is not valid TOML: {error}.") from error
    changes = _Changes()
    law = changes.applied(written, _as_written())
    if changes.problems:
        raise BadParameters("\n- ".join([f"The parameter file {name} cannot be used:", *changes.problems]))
    return law


class _Changes:
    """Lays a town's file over a law, noting what is wrong with it."""

    def __init__(self) -> None:
        self.problems: list[str] = []

    def applied(self, written: dict[str, Any], base: Law) -> Law:
        tables = ("renumber", "figures", "sections", "lists", "checklist")
        top = self._table(written, "", (*_WORDS, "impervious_baseline", *tables))
        baseline = top.get("impervious_baseline", base.impervious_baseline)
        if type(baseline) is not date:
            self.problems.append("impervious_baseline must be a date with no quotes, like 1998-05-28.")
        base = replace(base, renumbering=self._texts(top.get("renumber", {}), "renumber.", None))
        self._check_renumbering(base)
        figures = self._table(top.get("figures", {}), "figures.", base.figures)
        lists = self._table(top.get("lists", {}), "lists.", base.lists)
        sections = {name: base.renumbered(section) for name, section in base.sections.items()}
        words: dict[str, Any] = {name: self._text(top.get(name, getattr(base, name)), name) for name in _WORDS}
        if "governing_body" not in top:
            words["governing_body"] = f"{words['government']} Board"
        if "tax_key_example" in top and "tax_key_pattern" not in top:
            words["tax_key_pattern"] = ".*"  # Merton's pattern would query every one of this town's keys.
        try:
            re.compile(words["tax_key_pattern"])
        except re.error as error:
            self.problems.append(f"tax_key_pattern is not a regular expression: {error}.")
        town = replace(
            base,
            **words,
            impervious_baseline=baseline,
            figures={name: self._figure(name, figures.get(name, {}), base) for name in base.figures},
            sections=sections | self._texts(top.get("sections", {}), "sections.", sections),
        )
        return replace(
            town,
            lists={name: self._entries(name, lists.get(name, {}), town) for name in base.lists},
            checklists=self._checklists(top.get("checklist", {}), town),
        )

    def _check_renumbering(self, base: Law) -> None:
        cited = [*base.sections.values(), *(figure.section for figure in base.figures.values())]
        cited += [entry.section for entries in base.lists.values() for entry in entries.values()]
        cited += [row["section"] for group in base.checklists for row in group["items"]]
        for start in list(base.renumbering):
            marked = replace(base, renumbering={start: "?"})
            if not start or not any(marked.renumbered(section).startswith("?") for section in cited):
                self.problems.append(f'renumber."{start}" is not the start of any section that Stormdesk cites.')
                del base.renumbering[start]

    def _figure(self, name: str, written: Any, base: Law) -> Figure:
        figure, where = base.figures[name], f"figures.{name}"
        row = self._table(written if isinstance(written, dict) else {"value": written}, f"{where}.", vars(figure))
        value = row.get("value", figure.value)
        if row.get("unit", figure.unit) not in (figure.unit, f"{figure.unit}s", figure.unit.removesuffix("s")):
            self.problems.append(f'{where} is counted in "{figure.unit}". Convert the value to that.')
        if type(value) not in (int, Decimal) or not Decimal(value).is_finite() or value < 0:
            self.problems.append(f"{where} must be a number, zero or more, with no quotes or commas.")
            return figure
        unit = figure.unit
        if "value" in row and (period := re.fullmatch(r"(.*(?:day|hour))s?", unit)) and not unit.startswith("in "):
            unit = period[1] if value == 1 else f"{period[1]}s"
            if value != int(value) or not 1 <= value <= 1000:
                self.problems.append(f"{where} must be a whole number of {period[1]}s, from 1 to 1,000.")
        if unit == "percent" and value > 100:
            self.problems.append(f"{where} is a percentage, so it cannot be over 100.")
        section = self._text(row.get("section", base.renumbered(figure.section)), f"{where}.section")
        return Figure(Decimal(value), unit, section)

    def _entries(self, name: str, written: Any, base: Law) -> dict[str, Entry]:
        rows, entries = self._table(written, f"lists.{name}.", base.lists[name]), {}
        parts = ("section", "title", "text")
        for key, entry in base.lists[name].items():
            words: dict[str, Any] = {part: base.localized(getattr(entry, part)) for part in parts}
            words |= self._sentences(rows.get(key, {}), f"lists.{name}.{key}.", parts, base)
            entries[key] = replace(entry, **words)
        return entries

    def _checklists(self, written: Any, base: Law) -> list[dict[str, Any]]:
        known = [row["section"] for group in base.checklists for row in group["items"]]
        own = self._sentences(written, "checklist.", known, base)

        def item(row: dict[str, Any]) -> dict[str, Any]:
            text = own.get(row["section"]) or base.localized(row["text"])
            return {**row, "section": base.renumbered(row["section"]), "text": text}

        return [
            {
                **group,
                "title": base.localized(group["title"]),
                "section": base.renumbered(group["section"]),
                "items": [item(row) for row in group["items"]],
            }
            for group in base.checklists
        ]

    def _sentences(self, written: Any, where: str, known: Collection[str], base: Law) -> dict[str, str]:
        texts = {}
        for name, text in self._texts(written, where, known).items():
            try:
                texts[name] = base.with_figures(text)
            except KeyError as unknown:
                self.problems.append(f"{where}{name} uses {{={unknown.args[0]}}}, which is not a figure.")
        return texts

    def _table(self, written: Any, where: str, known: Collection[str] | None) -> dict[str, Any]:
        if not isinstance(written, dict):
            self.problems.append(f"{where.rstrip('.')} must be a table, like [{where.rstrip('.')}].")
            return {}
        unknown = [] if known is None else [name for name in written if name not in known]
        for name in unknown:
            like = "".join(f" Did you mean {each}?" for each in get_close_matches(name, list(known or ()), n=1))
            self.problems.append(f"{where}{name} is not a parameter.{like}")
        return {name: value for name, value in written.items() if name not in unknown}

    def _texts(self, written: Any, where: str, known: Collection[str] | None) -> dict[str, str]:
        return {name: self._text(text, where + name) for name, text in self._table(written, where, known).items()}

    def _text(self, written: Any, where: str) -> str:
        if not isinstance(written, str) or not written.strip():
            self.problems.append(f"{where} must be text in quotes.")
        return str(written)
