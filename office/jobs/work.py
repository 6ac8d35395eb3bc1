"""What a kind of job must say about itself."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import IO, ClassVar, TypeVar

from django.utils.module_loading import import_string

from accounts.models import User
from accounts.refusals import Refused
from cases.disk_space import has_room_for
from office.jobs.tables import Job, Lane
from office.standing.storing import edition

Item = TypeVar("Item")

SMALL_RESULT = 20 * 1024 * 1024  # Such as a stack of letters, which may use the room held back for those.
DISK_FULL = "The disk that holds the office's records has too little room for it. Tell an administrator."


class Progress:
    """Telling it costs nothing and is safe inside a transaction: another thread does the writing."""

    latest: tuple[str, int, int] = ("", 0, 0)

    def __call__(self, stage: str, done: int = 0, total: int = 0) -> None:
        self.latest = (stage, done, total)

    def through(self, stage: str, items: Sequence[Item]) -> Iterator[Item]:
        for done, item in enumerate(items):
            self(stage, done, len(items))
            yield item


@dataclass(frozen=True)
class Work(ABC):
    """A frozen dataclass whose fields are plain JSON, such as keys. Equal fields make the same job."""

    lane: ClassVar[Lane] = Lane.QUICK
    kept_for: ClassVar[timedelta] = timedelta(days=7)  # Since it was made or last downloaded.
    shown_as: ClassVar[str] = ""  # The type of a file that the browser may open.
    if_cut_short: ClassVar[str] = ""  # What a run that was killed may have left behind.

    @abstractmethod
    def title(self) -> str: ...

    @abstractmethod
    def back(self) -> tuple[str, str]:
        """The words and address of the link that leads on from its page."""

    @abstractmethod
    def allows(self, user: User) -> bool:
        """Asked at every request, look and download."""

    @abstractmethod
    def run(self, target: IO[bytes], progress: Progress) -> str | None:
        """Writes its file, if it has one. What it returns, or raises as `Refused`, is shown to the user."""

    def file_name(self) -> str:
        return ""

    def content(self) -> object:
        """All that the result depends on, found cheaply. With None, each new request runs it again."""
        return None

    @property
    def kind(self) -> str:
        return f"{type(self).__module__}.{type(self).__name__}"

    @property
    def key(self) -> str:
        return _digest([self.kind, asdict(self)])

    def content_digest(self) -> str:
        """A new release may make it differently."""
        return "" if (content := self.content()) is None else _digest([edition(), content])


def require_room(size: int) -> None:
    """For work that knows beforehand how large its file will be."""
    if size > SMALL_RESULT and not has_room_for(size):
        raise Refused(DISK_FULL)


def work_of(job: Job) -> Work:
    """Raises LookupError for a job that another release left."""
    try:
        work: Work = import_string(job.kind)(**job.arguments)
    except (ImportError, TypeError) as error:
        raise LookupError(job.kind) from error
    return work


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()
