"""Lays a standing out for one reader: a card for each application or permit, with what is open on it."""

import re
from dataclasses import dataclass, replace
from datetime import datetime

from django.db.models import Model

from accounts.models import User
from cases.clock import day_of
from cases.words import date_and_time, listed, long_date
from office.standing import statuses
from office.standing.shapes import Alert, Item, Link, Standing, Stop
from office.standing.tasks import Ref, Task, Turn

_LIVE = {each.key for each in statuses.LIVE_PERMIT}
_OPEN = {each.key for each in statuses.OPEN}


@dataclass(frozen=True)
class Line:
    task: Task
    is_mine: bool  # This reader can do it now.
    when: str
    tone: str
    is_watched: bool = False  # Another's to do, and this reader's to follow up.


@dataclass(frozen=True)
class Card:
    """With no item, it holds what belongs to the case as a whole."""

    item: Item | None
    lines: list[Line]
    orders: list[Link]  # What stops work under it.
    is_barred: bool
    side: Turn  # The reader's. When it is both sides' turn, theirs is the one to tell of.

    @property
    def turn(self) -> str:
        """The applicant, the office, the names of those outside, or nobody."""
        tasks = [each.task for each in self.lines if not each.task.stayed]
        turns = {each.turn for each in tasks}
        if self.side in turns:
            return self.side
        if Turn.APPLICANT in turns:
            return Turn.APPLICANT
        if Turn.OFFICE in turns or (self.item and self.item.status.key == statuses.IN_REVIEW.key):
            return Turn.OFFICE
        return listed(dict.fromkeys(re.sub("^The ", "the ", each.who) for each in tasks if each.who))

    @property
    def yours(self) -> bool:
        return self.turn == Turn.APPLICANT


class Cards:
    """`user` is None for the public."""

    def __init__(self, standing: Standing, user: User | None, now: datetime, *, staff: bool = False) -> None:
        self._user, self._now, self._staff = user, now, staff
        self.standing = standing.for_staff() if staff else standing.for_applicant() if user else standing.for_public()
        self._tasks = [each for each in self.standing.tasks if not each.is_coming_up(now)]

    @property
    def all(self) -> list[Card]:
        """What stops work comes first. What belongs to no item goes on the one that is open, if there is just one."""
        items = self.standing.shown
        still_open = [each for each in items if each.status.key in _OPEN]
        main = next(filter(self._stops_on, items), still_open[0] if len(still_open) == 1 else None)
        tasks: dict[Ref | None, list[Task]] = {None: [], **{each.about: [] for each in items}}
        for task in self._tasks:
            homes = (*(ref for ref in (task.about, *task.part_of) if ref in tasks), main.about if main else None)
            tasks[homes[0]].append(task)
        cards = sorted((self._card(item, tasks[item.about]) for item in items), key=lambda card: not card.is_barred)
        return [*cards, self._card(None, tasks[None])] if tasks[None] else cards

    def of(self, record: Model) -> Card:
        """For the record's own page. A live permit's also has what is open on the site as a whole."""
        item = self.standing.item(record)
        others = [each.about for each in self.standing.items if each is not item]
        whole_site = item.is_permit and item.status.key in _LIVE
        tasks = [
            each
            for each in self._tasks
            if each.concerns(item.about) or (whole_site and not any(map(each.concerns, others)))
        ]
        return self._card(item, tasks)

    def alerts(self, cards: list[Card]) -> list[Alert]:
        """Less the stops that these cards already state."""
        said = [stop for card in cards for stop in self._stops_on(card.item)]
        return replace(self.standing, stops=[each for each in self.standing.stops if each not in said]).first

    def alerts_on(self, record: Model) -> list[Alert]:
        return [each for each in self.standing.alerts if each.about == Ref.to(record)]

    def _stops_on(self, item: Item | None) -> list[Stop]:
        bars = (item.about, None) if item and item.status.key in _LIVE else (item.about,) if item else ()
        return [each for each in self.standing.stops if each.bars in bars]

    def _card(self, item: Item | None, tasks: list[Task]) -> Card:
        stops = self._stops_on(item)
        lines = sorted(map(self._line, tasks), key=lambda line: not line.is_mine)
        orders = list(dict.fromkeys(each.link for each in stops if each.link))
        return Card(item, lines, orders, bool(stops), Turn.OFFICE if self._staff else Turn.APPLICANT)

    def _line(self, task: Task) -> Line:
        in_role = self._staff and bool(self._user and self._user.holds(*task.kind.roles))
        is_mine = in_role and task.turn == Turn.OFFICE if self._staff else task.turn == Turn.APPLICANT
        is_mine = is_mine and not task.stayed
        return Line(task, is_mine, *self._when(task), is_watched=in_role and not is_mine)

    def _when(self, task: Task) -> tuple[str, str]:
        if task.stayed:
            return "On hold during an appeal", "plain"
        if not task.due_on:
            return "", ""
        due = date_and_time(task.due_at) if task.due_at else long_date(task.due_on)
        if task.is_overdue(self._now):
            return f"Was due {due}", "bad"
        return "" if due in task.text else f"Due {due}", "wait" if task.due_on == day_of(self._now) else "plain"
