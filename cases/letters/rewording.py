"""Finds every wording file, and says what the office may change in one.

An edit replaces the words of one part. It is plain text that is never evaluated, and it cannot remove a block or change
when one prints. It must keep the part's placeholders, citations and figures.
"""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from cases.formatting import listed
from cases.law import law, local
from cases.models.office import EditedWording
from ordinance.law import Law

Edits = Mapping[str, Mapping[str, str]]  # By kind, then by part.
PLACEHOLDER = re.compile(r"\{(§?)(\w+)\}")
SHARED, SHARED_FILE = "shared", Path(__file__).resolve().with_name("wording.toml")
LONGEST_LINE, LONGEST_PARAGRAPH = 150, 4000
_ROOT = SHARED_FILE.parents[2]
_ROOMS = ("reviews", "permits", "enforcement", "cases", "office")
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_ROLES = {"heading": "heading", "text": "paragraph", "callout": "highlighted text"}


@dataclass(frozen=True)
class Part:
    key: str
    label: str
    default: str
    role: str
    conditional: bool = False

    @property
    def is_line(self) -> bool:
        return self.role in ("title", "heading")

    @property
    def must_keep(self) -> list[str]:
        return _fixed_in(self.default)

    @property
    def fewest_words(self) -> int:
        """A part that cites the law or is highlighted tells of a right or a duty, so it cannot be cut to a stub."""
        weighty = self.role == "callout" or (self.role == "text" and "{§" in self.default)
        return _words_in(self.default) // 2 if weighty else 0


@dataclass(frozen=True, eq=False)
class Entry:
    """One letter or email, as its file has it."""

    kind: str
    path: Path
    title: str
    blocks: dict[str, Any]
    given_name: str = ""

    @property
    def name(self) -> str:
        if self.given_name:
            return self.given_name
        folder = self.path.parent.name
        return local(_spoken(self.kind if folder in ("letters", "mail", self.room) else f"{folder}: {self.kind}"))

    @property
    def room(self) -> str:
        return self.path.relative_to(_ROOT).parts[0]

    @property
    def is_email(self) -> bool:
        """A letter has its case above the text, so only an email's subject needs to name one."""
        return "{case}" in self.title or "link" in self.blocks or self.path.parent.name == "mail"

    @property
    def is_piece(self) -> bool:
        """It has no title, because it prints inside something else."""
        return not self.title

    @cached_property
    def parts(self) -> list[Part]:
        found = [Part("title", "Title or subject", self.title, "title")] if self.title else []
        for name, written in self.blocks.items():
            spec = {"text": written} if isinstance(written, str) else written
            label, conditional = _spoken(name.removeprefix(f"{SHARED}-")), "when" in spec or "unless" in spec
            found += [
                Part(f"{name}-{role}", f"{label}: {noun}", spec[role], role, conditional)
                for role, noun in _ROLES.items()
                if role in spec
            ]
        return found

    @cached_property
    def facts(self) -> list[str]:
        return list(dict.fromkeys(name for part in self.parts for name in _facts_in(part.default)))

    def problem(self, part: Part, text: str) -> str:
        """Why these words cannot stand in for the part's own, if they cannot."""
        if not text.strip():
            return "This part cannot be left out. Reword it, or restore the default."
        longest = max(LONGEST_LINE if part.is_line else LONGEST_PARAGRAPH, len(part.default))
        if len(text) > longest or (part.is_line and "\n" in text):
            return f"Keep this to {'one line of ' if part.is_line else ''}{longest:,} characters."
        if re.search(r"[{}]", PLACEHOLDER.sub("", text)):
            return "Use braces only around the name of a listed placeholder, with nothing else inside them."
        # A title is kept and listed where a one-time link or a long message must not go.
        offered = _facts_in(part.default) if part.role == "title" else self.facts
        for section, name in PLACEHOLDER.findall(text):
            if name not in ({*law().sections, *law().figures} if section else offered):
                return f"{{{section}{name}}} is not a placeholder that can be used here."
        if missing := [each for each in part.must_keep if each not in _fixed_in(text)]:
            return f"This part must keep {listed(missing)}."
        if _words_in(text) < part.fewest_words:
            return f"This part tells of a right or a duty. Say it in full, in at least {part.fewest_words} words."
        return ""

    def usable(self, edits: Mapping[str, str]) -> dict[str, str]:
        """A new version of Stormdesk may require more of a part. Then its default prints until it is edited again."""
        edited = (part for part in self.parts if part.key in edits)
        return {part.key: edits[part.key] for part in edited if not self.problem(part, edits[part.key])}


def entries(path: Path) -> dict[str, Any]:
    return _entries(path, law())


@cache
def _entries(path: Path, town: Law) -> dict[str, Any]:
    def localized(written: Any) -> Any:
        if isinstance(written, dict):
            return {name: localized(each) for name, each in written.items()}
        return town.localized(written) if isinstance(written, str) else written

    return localized(tomllib.loads(path.read_text("utf-8")))


def catalog() -> dict[str, Entry]:
    return _catalog(law())


@cache
def _catalog(town: Law) -> dict[str, Entry]:
    found = {}
    for path in (path for room in _ROOMS for path in sorted((_ROOT / room).rglob("*.toml"))):
        for kind, entry in _entries(path, town).items():
            if kind == SHARED:
                blocks = {f"{SHARED}-{name}": spec for name, spec in entry.items()}
                found[kind] = Entry(kind, path, "", blocks, "Appeal rights, in every decision")
            elif isinstance(entry, dict) and "blocks" in entry:
                found[kind] = Entry(kind, path, entry.get("title", ""), entry["blocks"], entry.get("name", ""))
    return found


def is_listed(path: Path, kind: str) -> bool:
    return kind in catalog() and catalog()[kind].path == path.resolve()


def stored() -> Edits:
    return dict(EditedWording.objects.values_list("kind", "parts"))


def in_force(kind: str, edits: Edits) -> dict[str, str]:
    """The office's words for this entry and for the shared blocks."""
    return {key: text for each in (SHARED, kind) for key, text in catalog()[each].usable(edits.get(each, {})).items()}


def _spoken(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _facts_in(text: str) -> list[str]:
    return [name for section, name in PLACEHOLDER.findall(text) if not section]


def _fixed_in(text: str) -> list[str]:
    placeholders = [found[0] for found in PLACEHOLDER.finditer(text)]
    return list(dict.fromkeys(placeholders + _FIGURE.findall(PLACEHOLDER.sub(" ", text))))


def _words_in(text: str) -> int:
    return len(re.findall(r"[^\W\d]+", PLACEHOLDER.sub(" ", text)))
