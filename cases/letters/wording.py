"""Turns a `wording.toml` entry and a case's facts into blocks of plain text.

An entry is a title and named blocks in order. A block is a paragraph, or a table with any of `heading`, `text`,
`callout`, and one of `items`, `facts` or `table` naming a list to print, or `blocks` naming a list of finished blocks,
such as pictures. `{name}` is a fact and `{§name}` a section of the ordinance. A block is left out when its list is
empty, one of its facts is None, its `when` fact is false or its `unless` fact is true. `use` borrows a block from the
`shared` entry beside this module.
"""

import re
import tomllib
from base64 import b64encode
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

from cases.law import law
from cases.words import long_date

Block = dict[str, Any]
_PLACEHOLDER = re.compile(r"\{(§?)(\w+)\}")
_OWN_FILE = Path(__file__).with_name("wording.toml")


@dataclass(frozen=True)
class Text:
    kind: str
    title: str
    blocks: list[Block]


@dataclass(frozen=True)
class Wording:
    path: Path

    def __call__(self, kind: str, /, **facts: Any) -> Text:
        entry = _entries(self.path)[kind]
        blocks = [block for spec in entry["blocks"].values() for block in _blocks(spec, facts)]
        return Text(kind, _fill(entry["title"], facts), blocks)


say = Wording(_OWN_FILE)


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


@cache
def _entries(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text("utf-8"))


def _blocks(spec: str | dict[str, str], facts: Mapping[str, Any]) -> Iterator[Block]:
    parts = {"text": spec} if isinstance(spec, str) else spec
    if "use" in parts:
        parts = {**_entries(_OWN_FILE)["shared"][parts["use"]], **parts}
    if ("when" in parts and not facts[parts["when"]]) or ("unless" in parts and facts[parts["unless"]]):
        return
    prose = {kind: parts[kind] for kind in ("text", "callout") if kind in parts}
    lists = {kind: facts[parts[kind]] for kind in ("items", "facts", "table", "blocks") if kind in parts}
    named = [name for text in prose.values() for section, name in _PLACEHOLDER.findall(text) if not section]
    if not all(lists.values()) or any(facts[name] is None for name in named):
        return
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
        fact = law().cite(found[2]) if found[1] else facts[found[2]]
        return long_date(fact) if isinstance(fact, date) else str(fact)

    return _PLACEHOLDER.sub(value, text)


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
