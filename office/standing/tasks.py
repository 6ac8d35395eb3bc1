"""A task is one open thing: whose turn it is, by when, what silence means, and the page that does it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from typing import NamedTuple

from django.apps import apps
from django.db.models import Model

from accounts.models import Role
from cases.clock import day_of


class Turn(StrEnum):
    OFFICE = "office"
    APPLICANT = "applicant"
    OUTSIDE = "outside"  # An agency, a bank, a court, the Board of Appeals, a pond's owner.


class DeadlineKind(StrEnum):
    """The kinds of date in the API and the calendar feed."""

    REVIEW = "review"
    PERMIT_EXPIRY = "permit_expiry"
    ASSURANCE_EXPIRY = "assurance_expiry"
    WEEKLY_INSPECTION = "weekly_inspection"
    RAIN_INSPECTION = "rain_inspection"
    SITE_REPAIR = "site_repair"
    SITE_DUTY = "site_duty"
    BMP_INSPECTION = "bmp_inspection"
    BMP_NOTICE = "bmp_notice"
    REMEDIAL_ACTION = "remedial_action"
    ORDER = "order"
    HEARING = "hearing"
    COURT_DATE = "court_date"


class Ref(NamedTuple):
    """Names a row of any table."""

    model: str
    pk: int

    @classmethod
    def to(cls, row: Model) -> "Ref":
        return cls(row._meta.label, row.pk)

    def load(self) -> Model:
        row: Model = apps.get_model(self.model)._default_manager.get(pk=self.pk)
        return row


KINDS: dict[str, "TaskKind"] = {}


@dataclass(frozen=True)
class TaskKind:
    """Declared once, in its subject's part."""

    key: str  # "subject.name"
    turn: Turn
    # Who does it. If it is another's turn: who watches it, and has it on Today once it is overdue or urgent.
    roles: tuple[Role, ...] = ()
    button: str = "Open"
    legal: bool = False  # The law acts if the office misses the date. It is never put off, and when close all see it.
    deadline: DeadlineKind | None = None
    shared: bool | None = None  # Whether the applicant's side sees it. By default, only if it is their turn.

    def __post_init__(self) -> None:
        assert self.roles or self.turn != Turn.OFFICE, f"{self.key} is nobody's to do"
        assert KINDS.setdefault(self.key, self) == self, f"{self.key} is declared twice"

    @property
    def subject(self) -> str:
        return self.key.partition(".")[0]

    @property
    def is_shared(self) -> bool:
        return self.turn == Turn.APPLICANT if self.shared is None else self.shared


@dataclass(frozen=True)
class Task:
    """Its words give dates, never "in 3 days" or "overdue": readers work those out, so the stored words stay true."""

    key: str
    about: Ref
    text: str
    path: str
    due_on: date | None = None
    due_at: datetime | None = None  # Only if it is due at an hour.
    silence: str = ""
    from_on: date | None = None  # Until this day it is only coming up.
    urgent: bool = False  # Whatever its date.
    stayed: bool = False  # By an appeal. Its date does not bind, and will again if the stay ends.
    part_of: tuple[Ref, ...] = ()  # The permit, application or violation that it belongs to.
    who: str = ""  # Whose turn it is, if someone outside.
    assignee: int | None = None
    cents: int = 0  # The sum that is owed or held, if it is about one.
    listed_as: str = ""  # Its name in the API and the calendar feed, if not `text`.
    staff_text: str = ""
    staff_path: str = ""

    @property
    def kind(self) -> TaskKind:
        return KINDS[self.key]

    @property
    def turn(self) -> Turn:
        return self.kind.turn

    @property
    def identity(self) -> str:
        return f"{self.key}:{self.about.model}:{self.about.pk}"

    def concerns(self, row: Model | Ref) -> bool:
        return (row if isinstance(row, Ref) else Ref.to(row)) in (self.about, *self.part_of)

    def is_overdue(self, now: datetime) -> bool:
        if self.stayed or not self.due_on:
            return False
        return self.due_at < now if self.due_at else self.due_on < day_of(now)

    def is_coming_up(self, now: datetime) -> bool:
        return self.from_on is not None and day_of(now) < self.from_on


def task(
    kind: TaskKind,
    about: Model,
    text: str,
    path: str,
    *,
    due: date | datetime | None = None,
    silence: str = "",
    from_on: date | None = None,
    urgent: bool = False,
    stayed: bool = False,
    part_of: Iterable[Model | None] = (),
    who: str = "",
    assignee: int | None = None,
    cents: int = 0,
    listed_as: str = "",
    staff_text: str = "",
    staff_path: str = "",
) -> Task:
    return Task(
        kind.key,
        Ref.to(about),
        text,
        path,
        due_on=day_of(due) if isinstance(due, datetime) else due,
        due_at=due if isinstance(due, datetime) else None,
        silence=silence,
        from_on=from_on,
        urgent=urgent,
        stayed=stayed,
        part_of=tuple(Ref.to(row) for row in part_of if row),
        who=who,
        assignee=assignee,
        cents=cents,
        listed_as=listed_as,
        staff_text=staff_text,
        staff_path=staff_path,
    )


class LooseTask(NamedTuple):
    """One that belongs to no case, such as a new complaint."""

    title: str
    task: Task
