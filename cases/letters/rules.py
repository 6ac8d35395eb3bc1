"""What keeps each kind of letter true while it waits, and what its sending brings about.

The rooms declare their kinds in `letter_rules/`. All of these run inside the case's lock.
"""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cache
from importlib import import_module
from typing import Any, Protocol, TypeVar

from pydantic_core import to_jsonable_python

from accounts.models import User
from cases.formatting import long_date
from cases.letters.layout import own_blocks
from cases.letters.rewording import catalog
from cases.letters.wording import Text, Wording
from cases.models import Letter

Check = Callable[[Letter, datetime], Text | None]
Undo = Callable[[Letter, datetime], None]
Declared = TypeVar("Declared")

_ROOMS = ("cases", "permits", "reviews", "enforcement")
_SPAN = "entry blocks"  # With a space, so that no placeholder can have this name.


class Effect(Protocol):
    def __call__(self, letter: Letter, /, *, on: date, actor: User, now: datetime) -> None: ...


class Redating(Protocol):
    def __call__(self, letter: Letter, /, *, was: date, confirmed: bool, actor: User, now: datetime) -> None: ...


@dataclass(frozen=True)
class Rules:
    stays_true: bool = False
    check: Check | None = None
    effect: Effect | None = None
    taken_out: Undo | None = None
    redated: Redating | None = None
    is_receipt: bool = False


_declared: dict[str, Rules] = {}


def rules_for(kind: str) -> Rules:
    _load()
    return _declared.get(kind, Rules())


def takes_effect(letter: Letter) -> bool:
    return letter.stops_clock or letter.appealable or rules_for(letter.kind).effect is not None


def stays_true(*kinds: str) -> None:
    """For letters that only tell of something past."""
    _declare(kinds, "stays_true", True)


def receipts(*kinds: str) -> None:
    """These only acknowledge what their reader has just done, so an unconfirmed address is good enough."""
    _declare(kinds, "is_receipt", True)


def checked(*kinds: str) -> Callable[[Check], Check]:
    """The rule gives what a waiting letter should say now, or None if it should not go."""
    return lambda rule: _declare(kinds, "check", rule)


def when_sent(*kinds: str) -> Callable[[Effect], Effect]:
    """It is also tried and rolled back before the letter is printed or emailed, so that a refusal comes in time."""
    return lambda effect: _declare(kinds, "effect", effect)


def when_taken_out(*kinds: str) -> Callable[[Undo], Undo]:
    return lambda undo: _declare(kinds, "taken_out", undo)


def when_redated(*kinds: str) -> Callable[[Redating], Redating]:
    """Moves its effects to its corrected `sent_on`, or undoes them if it now has none. It may refuse."""
    return lambda redo: _declare(kinds, "redated", redo)


def restate(letter: Letter, **facts: Any) -> Text:
    """The same text with only these facts changed. Blocks that were added around its entry's own stay."""
    blocks = own_blocks(letter.content["blocks"])
    if not letter.facts:
        return Text(letter.kind, letter.title, blocks)
    known = dict(letter.facts)
    start, end = known.pop(_SPAN)
    text = Wording(catalog()[letter.kind].path)(letter.kind, **{**known, **facts})
    return replace(text, blocks=[*blocks[:start], *text.blocks, *blocks[end:]])


def facts_to_keep(text: Text) -> dict[str, Any]:
    """Each as it prints, so that a date is in words."""
    own, size = text.entry_blocks, len(text.entry_blocks)
    start = next((at for at in range(len(text.blocks) + 1) if text.blocks[at : at + size] == own), None)
    if text.facts is None or start is None or rules_for(text.kind).stays_true:
        return {}
    return {**{name: _kept(fact) for name, fact in text.facts.items()}, _SPAN: [start, start + size]}


def _kept(fact: Any) -> Any:
    if isinstance(fact, date):
        return long_date(fact)
    if fact is None or isinstance(fact, int | list | tuple | dict):
        return to_jsonable_python(fact, fallback=str)
    return str(fact)


def _declare(kinds: tuple[str, ...], part: str, value: Declared) -> Declared:
    for kind in kinds:
        rules = _declared.get(kind, Rules())
        assert not getattr(rules, part), f"{kind} is declared twice"
        given: dict[str, Any] = {part: value}
        _declared[kind] = replace(rules, **given)
    return value


@cache
def _load() -> None:
    for room in _ROOMS:
        package = import_module(f"{room}.letter_rules")
        for module in pkgutil.iter_modules(package.__path__):
            import_module(f"{package.__name__}.{module.name}")
