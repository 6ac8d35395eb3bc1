"""What a check is given, and what it gives."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Q


class Fault(NamedTuple):
    case_id: int
    row: int  # The key of the record at fault, by which the same fault is known the next time.
    text: str


@dataclass(frozen=True)
class Scope:
    """The whole office, or one case."""

    case_id: int | None = None

    def __call__(self, path: str = "case") -> Q:
        return Q(**{path: self.case_id}) if self.case_id else Q()


Check = Callable[[Scope], Iterator[Fault]]
