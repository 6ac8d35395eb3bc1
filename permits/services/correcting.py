"""Who is making a correction, when and why, and the steps that all corrections share."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, TypedDict, TypeVar, Unpack

from django.db.models import Model

from accounts.models import User
from accounts.refusals import Refused
from cases.access import Who, working_on
from cases.clock import day_of
from cases.corrections import Change, mistaken, record_correction
from cases.formatting import listed
from cases.models import Case, Document, Letter
from cases.timeline import record

Row = TypeVar("Row", bound=Model)


class _Telling(TypedDict, total=False):
    told: Iterable[Letter | None]
    effect: str
    shared: bool


@dataclass(frozen=True)
class Fixing:
    reason: str
    actor: User
    now: datetime
    confirmed: bool = False

    @property
    def today(self) -> date:
        return day_of(self.now)

    @contextmanager
    def locking(self, row: Row, case: Case, needs: Who) -> Iterator[Row]:
        """Yields the row as it is now."""
        with working_on(case, actor=self.actor, needs=needs):
            if not (current := type(row)._default_manager.filter(pk=row.pk).first()):
                raise Refused("This has already been taken off the record.")
            yield current

    def record(self, case: Case, what: str, changes: Sequence[Change], **telling: Unpack[_Telling]) -> None:
        record_correction(case, what, changes, reason=self.reason, actor=self.actor, now=self.now, **telling)

    def strike(self, case: Case, what: str, was: str, **telling: Unpack[_Telling]) -> None:
        self.record(case, what, [mistaken(what[0].upper() + what[1:], was)], **telling)

    def replace_files(self, case: Case, kept: Any, files: Sequence[Document]) -> list[Change]:
        """`kept` is a row's set of documents. Those that it loses stay on the timeline."""
        were = list(kept.all())
        if set(were) == set(files):
            return []
        if new := [each for each in files if each not in were]:
            summary = "Corrected copy filed"
            record(case, "corrected_copy", summary, documents=new, actor=self.actor, now=self.now, shared=True)
        kept.set(files)
        return [Change("Copy", listed(each.name for each in were), listed(each.name for each in files))]
