"""What a standing holds, and how much of it staff, the applicant's side and the public each see."""

from dataclasses import dataclass, field, replace
from datetime import date, datetime
from enum import StrEnum
from typing import NamedTuple

from django.db.models import Model

from office.standing import statuses
from office.standing.statuses import RANK, STATUSES, Status
from office.standing.tasks import Ref, Task, Turn
from permits.construction.strip import Day

_LEVELS = ("error", "warning", "info", "success")


class Link(NamedTuple):
    label: str
    url: str


class SeenBy(StrEnum):
    STAFF = "staff"
    APPLICANT = "applicant"
    BOTH = "both"
    PUBLIC = "public"  # Only on public pages, and never with a private person's details.


@dataclass(frozen=True)
class Alert:
    """Something to know that is nobody's task."""

    text: str
    link: Link | None = None
    level: str = "info"  # One of _LEVELS.
    seen_by: SeenBy = SeenBy.BOTH
    about: Ref | None = None


@dataclass(frozen=True)
class Stop:
    """Why work may not go ahead, whatever a permit says. It takes over the status and words of what it bars."""

    status: Status  # STOPPED or STAYED.
    why: str  # The public reads this too.
    link: Link | None = None
    bars: Ref | None = None  # One permit or application. Otherwise the whole site.


@dataclass(frozen=True)
class Item:
    """Where one application or permit stands."""

    about: Ref
    title: str
    path: str
    state: str  # Its own state in law, whether or not a lapse or an expiry has been recorded.
    status: Status
    text: str  # The public reads a permit's. Only this may say that work may go ahead.
    may_work: bool = False
    shown: bool = True  # Not if another item stands in for it, as a permit does for its application.
    action: Link | None = None  # A button for the applicant's side that is no task, such as "Revise and file again".
    staff_text: str = ""

    @property
    def is_permit(self) -> bool:
        return self.about.model != "reviews.Application"


@dataclass(frozen=True)
class ActiveSite:
    """What the office's list of sites shows of one that is being worked."""

    days: list[Day]  # Last week and this.
    behind: bool
    repair_overdue: bool
    owes_log: bool
    logs_here: bool
    visited_on: date | None  # By the office's own inspector.


class Suspicion(NamedTuple):
    """A possible violation on the site, whether or not staff have taken it up or passed it over."""

    key: str
    practice: str
    requirement: str
    on: date
    text: str


@dataclass
class Standing:
    items: list[Item] = field(default_factory=list)  # Applications, then permits, each oldest first.
    tasks: list[Task] = field(default_factory=list)
    stops: list[Stop] = field(default_factory=list)
    alerts: list[Alert] = field(default_factory=list)
    site: ActiveSite | None = None
    suspicions: list[Suspicion] = field(default_factory=list)
    changes_at: datetime | None = None  # When time alone will next change it.

    @property
    def status(self) -> Status:
        """The case's: its most pressing open one, or else how its permit ended, or else its latest application's."""
        keys = [each.status.key for each in self.items if each.status.key != statuses.DRAFT.key]
        site = [stop.status.key for stop in self.stops if not stop.bars]
        first = min((*keys, *site), key=RANK.__getitem__, default=statuses.NONE.key)
        return STATUSES[first if RANK[first] <= RANK[statuses.VOID.key] or not keys else keys[-1]]

    @property
    def may_work(self) -> bool:
        return any(each.may_work for each in self.items)

    @property
    def shown(self) -> list[Item]:
        """The most pressing first, then the newest."""
        closed = len(statuses.OPEN)
        newest_first = [each for each in reversed(self.items) if each.shown]
        return sorted(newest_first, key=lambda each: min(RANK[each.status.key], closed))

    @property
    def first(self) -> list[Alert]:
        """What a page leads with: why work is stopped, then the other alerts, the gravest first."""
        stops = [
            Alert(each.why, each.link, "error" if each.status.tone == "bad" else "warning", about=each.bars)
            for each in self.stops
        ]
        return [*stops, *sorted(self.alerts, key=lambda each: _LEVELS.index(each.level))]

    def item(self, row: Model) -> Item:
        return {each.about: each for each in self.items}[Ref.to(row)]

    def items_of(self, model: type[Model]) -> dict[int, Item]:
        return {each.about.pk: each for each in self.items if each.about.model == model._meta.label}

    def tasks_on(self, row: Model | Ref) -> list[Task]:
        return [each for each in self.tasks if each.concerns(row)]

    def to_do(self, turn: Turn, now: datetime) -> list[Task]:
        """What this side can act on now."""
        return [each for each in self.tasks if each.turn == turn and not each.stayed and not each.is_coming_up(now)]

    def for_staff(self) -> "Standing":
        """A draft is the applicant's own until it is filed."""
        drafts = {each.about for each in self.items if each.status.key == statuses.DRAFT.key}
        return replace(
            self,
            items=[replace(each, text=each.staff_text or each.text) for each in self.items if each.about not in drafts],
            tasks=[
                replace(each, text=each.staff_text or each.text, path=each.staff_path or each.path)
                for each in self.tasks
                if each.about not in drafts
            ],
            alerts=self._alerts(SeenBy.STAFF, SeenBy.BOTH),
        )

    def for_applicant(self) -> "Standing":
        return replace(
            self,
            items=[replace(each, staff_text="") for each in self.items],
            tasks=[replace(each, staff_text="", staff_path="") for each in self.tasks if each.kind.is_shared],
            alerts=self._alerts(SeenBy.APPLICANT, SeenBy.BOTH),
            site=None,
            suspicions=[],
        )

    def for_public(self) -> "Standing":
        return replace(
            self,
            items=[replace(each, staff_text="", action=None) for each in self.items if each.is_permit],
            tasks=[],
            stops=[replace(each, link=None) for each in self.stops],
            alerts=self._alerts(SeenBy.PUBLIC),
            site=None,
            suspicions=[],
        )

    def _alerts(self, *seen_by: SeenBy) -> list[Alert]:
        return [each for each in self.alerts if each.seen_by in seen_by]
