"""A page that was left open merges with what others saved meanwhile, one answer at a time.

The page carries a mark of each value that it first showed. When it comes back, an answer that nobody else changed is
the user's, one that the user did not touch is the record's, and one that both changed is a clash.
"""

import hashlib
import json
import secrets
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from enum import Enum, auto
from functools import wraps
from typing import Any

from django.db import connection, transaction
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone

from portal.models import OpenPage
from portal.shared.rules import View

SHOWN = "shown"
_KEPT_FOR = timedelta(days=30)

# A digest of one answer, or the members of a set, such as the files in a slot.
Mark = str | list[str]


def edits(view: View) -> View:
    """For a view whose forms start from saved values. It goes above the rule, so that the record is read in turn."""

    @wraps(view)
    def in_turn(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        request.edits = True  # type: ignore[attr-defined]
        if request.method != "POST" or request.FILES:  # No transaction waits while a file is stored.
            return view(request, **arguments)
        with transaction.atomic():
            if connection.vendor == "postgresql":  # SQLite's writers take turns already.
                record = str(arguments.get("pk") or arguments.get("number"))
                with connection.cursor() as cursor:
                    cursor.execute("SELECT pg_advisory_xact_lock(%s)", [zlib.crc32(record.encode())])
            return view(request, **arguments)

    return in_turn


def mark_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:12]


def carried(marks: Mapping[str, Mark]) -> str:
    """The hidden field of a page that is drawn while the record has these values."""
    return json.dumps([secrets.token_hex(8), marks], separators=(",", ":"))


class Keep(Enum):
    MINE = auto()
    THEIRS = auto()
    BOTH = auto()


@dataclass(frozen=True)
class Clash:
    label: str
    theirs: str
    mine: str


@dataclass
class Shown:
    """What one open page last had in its boxes, and what the record then held.

    Each save moves these on. They are then kept here and not in the page, which may never hear that it was saved.
    """

    key: str
    page: dict[str, Mark]
    held: dict[str, list[Mark]]

    @classmethod
    def sent_with(cls, request: HttpRequest) -> "Shown | None":
        try:
            token, marks = json.loads(request.POST.get(SHOWN, ""))
            page = {name: list(map(str, mark)) if isinstance(mark, list) else str(mark) for name, mark in marks.items()}
        except (ValueError, TypeError, AttributeError, RecursionError):
            return None
        key = hashlib.sha256(json.dumps([token, request.user.pk, request.path]).encode()).hexdigest()
        if saved := OpenPage.objects.filter(key=key).first():
            return cls(key, **json.loads(saved.marks))
        return cls(key, page, {name: [mark] for name, mark in page.items()})

    def keep(self, name: str, mine: Mark, theirs: Mark) -> Keep:
        if mine == theirs or theirs in self.held.get(name, ()):
            return Keep.MINE
        return Keep.THEIRS if mine == self.page.get(name) else Keep.BOTH

    def members(self, name: str, mine: list[str], theirs: list[str]) -> list[str]:
        """A set never clashes: it gains what the user added, and loses what they took out."""
        first = self.page.get(name, [])
        kept = [each for each in theirs if each in mine or each not in first]
        return [*kept, *(each for each in mine if each not in first and each not in kept)]

    def remember(self, saved: Mapping[str, tuple[Mark, list[Mark]]]) -> None:
        """For each answer that this page has just saved: what it sent, and what the record may now hold."""
        for name, (sent, held) in saved.items():
            self.page[name], self.held[name] = sent, held
        now, marks = timezone.now(), json.dumps({"page": self.page, "held": self.held})
        if OpenPage.objects.update_or_create(key=self.key, defaults={"marks": marks, "saved_at": now})[1]:
            OpenPage.objects.filter(saved_at__lt=now - _KEPT_FOR).delete()
