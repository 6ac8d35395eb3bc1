"""Turns a `wording.toml` entry and a case's facts into blocks of plain text.

An entry is a title and named blocks in order. A block is a paragraph, or a table with any of `heading`, `text`,
`callout`, and one of `items`, `facts` or `table` naming a list to print, or `blocks` naming a list of finished blocks,
such as pictures. `{name}` is a fact and `{§name}` a section of the ordinance. A block is left out when its list is
empty, one of its facts is None, its `when` fact is false or its `unless` fact is true. `use` borrows a block from the
`shared` entry beside this module. An entry with a `name` and no title prints inside something else. The files are
written for Merton, and read through `Law.localized`.

The office may reword a title, heading, text or callout: see `cases.letters.rewording`. Which blocks print is always
decided by the file.
"""

import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

from cases.formatting import long_date
from cases.law import law
from cases.letters import rewording
from cases.letters.rewording import PLACEHOLDER, SHARED, SHARED_FILE, entries

Block = dict[str, Any]
_PROSE = ("text", "callout")
_LISTS = ("items", "facts", "table", "blocks")


@dataclass(frozen=True)
class Text:
    kind: str
    title: str
    blocks: list[Block]
    edits: rewording.Edits | None = field(default=None, compare=False, repr=False)  # As they stood when it was made.
    facts: Mapping[str, Any] | None = field(default=None, compare=False, repr=False)
    entry_blocks: list[Block] = field(default_factory=list, compare=False, repr=False)  # Before any were added.


@dataclass(frozen=True)
class Wording:
    path: Path

    def __call__(self, kind: str, /, **facts: Any) -> Text:
        return self._text(kind, facts, None)

    def beside(self, text: Text, kind: str, /, **facts: Any) -> Text:
        """More for the same letter, without asking the database again."""
        return self._text(kind, facts, text.edits)

    def phrase(self, kind: str, name: str, /, beside: Text | None = None, **facts: Any) -> str:
        """One paragraph of an entry by itself."""
        stored = beside.edits if beside and beside.edits is not None else rewording.stored()
        edits = rewording.in_force(kind, stored)
        return _fill(edits.get(f"{name}-text", entries(self.path)[kind]["blocks"][name]), facts)

    def _text(self, kind: str, facts: Mapping[str, Any], stored: rewording.Edits | None) -> Text:
        entry, edits = entries(self.path)[kind], {}
        if rewording.is_listed(self.path, kind):
            stored = rewording.stored() if stored is None else stored
            edits = rewording.in_force(kind, stored)
        specs = {name: _whole(spec) for name, spec in entry["blocks"].items()}
        blocks = [
            block
            for name, spec in specs.items()
            if _prints(spec, facts)
            for block in _blocks(_reworded(name, spec, edits), facts)
        ]
        return Text(kind, _fill(edits.get("title", entry.get("title", "")), facts), blocks, stored, facts, blocks)


say = Wording(SHARED_FILE)


def item(text: str, *, number: object = "", title: str = "", note: str = "") -> Block:
    return {"number": str(number), "title": title, "text": text, "note": note}


def numbered(texts: list[str]) -> list[Block]:
    return [item(text, number=number) for number, text in enumerate(texts, 1)]


def picture(content: bytes, media_type: str, *, alt: str, caption: str = "") -> Block:
    """A PNG, JPEG or SVG that our own code made. An upload goes through `cases.photos` first."""
    source = f"data:{media_type};base64,{b64encode(content).decode()}"
    return {"type": "picture", "source": source, "alt": alt, "caption": caption}


def plain_text(blocks: list[Block]) -> str:
    return "\n\n".join(part for block in blocks for part in (block.get("heading", "").upper(), _plain(block)) if part)


def sample(entry: rewording.Entry, edits: Mapping[str, str], *, today: date) -> Text:
    """Every block at once, with stand-ins for the facts and lists."""
    facts: dict[str, Any] = {
        name: today if name.endswith("_on") else f"[{name.replace('_', ' ')}]" for name in entry.facts
    }
    if "chapter" in facts:
        facts["chapter"] = law().chapter
    blocks: list[Block] = []
    for name, written in entry.blocks.items():
        spec = _reworded(name, _whole(written), edits)
        lists = [f"[{spec.pop(kind).replace('_', ' ')}: filled in from the case]" for kind in _LISTS if kind in spec]
        spec["items"] = "the list"
        blocks += _blocks(spec, {**facts, "the list": [item(each) for each in lists]})
    return Text(entry.kind, _fill(edits.get("title", entry.title), facts), blocks)


def _whole(spec: str | dict[str, str]) -> dict[str, str]:
    parts = {"text": spec} if isinstance(spec, str) else spec
    return {**entries(SHARED_FILE)[SHARED][parts["use"]], **parts} if "use" in parts else parts


def _reworded(name: str, parts: dict[str, str], edits: Mapping[str, str]) -> dict[str, str]:
    borrowed = f"{SHARED}-{parts.get('use')}"
    return {role: edits.get(f"{name}-{role}", edits.get(f"{borrowed}-{role}", text)) for role, text in parts.items()}


def _prints(parts: dict[str, str], facts: Mapping[str, Any]) -> bool:
    if ("when" in parts and not facts[parts["when"]]) or ("unless" in parts and facts[parts["unless"]]):
        return False
    prose = " ".join(parts.get(kind, "") for kind in _PROSE)
    named = [name for section, name in PLACEHOLDER.findall(prose) if not section]
    filled = all(facts[parts[kind]] for kind in _LISTS if kind in parts)
    return filled and all(facts[name] is not None for name in named)


def _blocks(parts: dict[str, str], facts: Mapping[str, Any]) -> Iterator[Block]:
    prose = {kind: parts[kind] for kind in _PROSE if kind in parts}
    lists = {kind: facts[parts[kind]] for kind in _LISTS if kind in parts and facts[parts[kind]]}
    made: list[Block] = [{"type": kind, "text": _fill(text, facts)} for kind, text in prose.items()]
    made += map(dict, lists.pop("blocks", ()))
    for kind, rows in lists.items():
        shapes = {"items": {"items": rows}, "facts": {"rows": rows}, "table": {"columns": rows[0], "rows": rows[1:]}}
        made.append({"type": kind, **shapes[kind]})
    if "heading" in parts:
        made[0]["heading"] = _fill(parts["heading"], facts)
    yield from made


def _fill(text: str, facts: Mapping[str, Any]) -> str:
    """One pass, so braces in what a user typed are never read as placeholders."""

    def value(found: re.Match[str]) -> str:
        fact = law().cite(found[2]) if found[1] else facts.get(found[2])
        if fact is None:  # The office borrowed it from a block that does not print this time.
            return ""
        words = long_date(fact) if isinstance(fact, date) else str(fact)
        # "6:00 p.m." and "Sample Co." bring their own period to the end of a sentence.
        return words.removesuffix(".") if text.startswith(".", found.end()) else words

    return PLACEHOLDER.sub(value, text)


def _plain(block: Block) -> str:
    match block["type"]:
        case "items":
            return "\n".join(_plain_item(row) for row in block["items"])
        case "facts":
            return "\n".join(f"{label}: {value}" for label, value in block["rows"])
        case "table":
            return "\n".join(" | ".join(cell for cell in row if cell) for row in block["rows"])
        case "picture":
            return f"[Picture: {block['alt']}] {block.get('caption', '')}".strip()
        case _:
            return str(block["text"])


def _plain_item(row: Block) -> str:
    start = f"{row['number']}." if row["number"] else "-"
    parts = (start, row["title"] and f"{row['title']}:", row["text"], row["note"] and f"({row['note']})")
    return " ".join(part for part in parts if part)
