"""Lays a standing out for one reader: its headline, the open steps in order, and a card for one record."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from django.db.models import Model
from django.http import HttpRequest
from django.utils.text import capfirst

from accounts.models import Role, User
from cases import clock
from cases.clock import day_of
from cases.formatting import date_and_time, long_date
from cases.models import Case
from cases.request_cache import asked_once
from office.standing import statuses
from office.standing.reading import standing_for
from office.standing.shapes import Alert, Item, Link, Standing, Stop
from office.standing.statuses import Status
from office.standing.tasks import Ref, Task, Turn
from portal.shared.rules import user_of

_LIVE = {each.key for each in statuses.LIVE_PERMIT}


@dataclass(frozen=True)
class Step:
    text: str
    whose: str
    task: Task | None = None
    is_mine: bool = False  # This reader can do it now.
    is_watched: bool = False  # Another's to do, and this reader's to follow up.
    when: str = ""
    tone: str = "plain"
    silence: str = ""

    @property
    def for_whom(self) -> str:
        return re.sub(r"^(The|You|A|Someone)\b", lambda word: word[0].lower(), self.whose)


@dataclass(frozen=True)
class Card:
    item: Item
    steps: list[Step]
    orders: list[Link]  # What stops work under it.
    is_barred: bool


@dataclass(frozen=True)
class Headline:
    """The case in one sentence."""

    status: Status
    text: str
    item: Item | None = None
    stops: tuple[Stop, ...] = ()

    @property
    def orders(self) -> list[Link]:
        return list(dict.fromkeys(each.link for each in self.stops if each.link))


class Cards:
    """`user` is None for the public."""

    def __init__(self, standing: Standing, user: User | None, now: datetime, *, staff: bool = False) -> None:
        self._user, self._now, self._staff = user, now, staff
        self.standing = standing.for_staff() if staff else standing.for_applicant() if user else standing.for_public()

    @cached_property
    def headline(self) -> Headline:
        """What stops work, or else the most pressing application or permit."""
        items = self.standing.shown
        if barred := next(filter(self._stops_on, items), None):
            return Headline(barred.status, barred.text, barred, tuple(self._stops_on(barred)))
        if stops := self.standing.stops:
            return Headline(stops[0].status, stops[0].why, stops=(stops[0],))
        if items:
            return Headline(items[0].status, items[0].text, items[0])
        return Headline(statuses.NONE, "Nobody has applied on this case yet.")

    @cached_property
    def steps(self) -> list[Step]:
        """This reader's first, then their side's, and in each the most urgent."""
        tasks = [each for each in self.standing.tasks if not each.is_coming_up(self._now)]
        side = Turn.OFFICE if self._staff else Turn.APPLICANT
        tasks.sort(key=lambda each: (each.stayed, not self._is_mine(each), each.turn != side))
        said = Counter(each.text for each in tasks)
        tasks = [self._named(each) if said[each.text] > 1 else each for each in tasks]
        # A review's own task is staff's, but the applicant should still read what they are waiting for.
        reviews = [] if self._staff else [each for each in self.standing.shown if each.state == statuses.IN_REVIEW.key]
        waited_for = [Step(f"Review the {each.title.lower()}.", "The office") for each in reviews]
        return [*map(self._step, tasks), *waited_for]

    @property
    def next_step(self) -> Step | None:
        """Less a date, and what follows from missing it, that the headline has just given."""
        if not self.steps:
            return None
        step = self.steps[0]
        if step.task and step.task.due_on and long_date(step.task.due_on) in self.headline.text:
            return replace(step, silence="", when="" if step.tone == "plain" else step.when)
        return step

    def of(self, record: Model) -> Card:
        """For the record's own page, less the header's step. A live permit's also has those of the whole site."""
        item = self.standing.item(record)
        others = [each.about for each in self.standing.items if each is not item]
        whole_site = item.is_permit and item.status.key in _LIVE
        steps = [
            step
            for step in self.steps[1:]
            if (task := step.task)
            and (task.concerns(item.about) or (whole_site and not any(map(task.concerns, others))))
        ]
        stops = self._stops_on(item)
        return Card(item, steps, list(dict.fromkeys(each.link for each in stops if each.link)), bool(stops))

    def alerts(self, cards: list[Card]) -> list[Alert]:
        """Less the stops that the headline or these cards already state."""
        said = [stop for card in cards for stop in self._stops_on(card.item)]
        said += self.headline.stops if self._user else ()  # A public page has no header.
        return replace(self.standing, stops=[each for each in self.standing.stops if each not in said]).first

    def alerts_on(self, record: Model) -> list[Alert]:
        return [each for each in self.standing.alerts if each.about == Ref.to(record)]

    def _stops_on(self, item: Item) -> list[Stop]:
        bars = (item.about, None) if item.status.key in _LIVE else (item.about,)
        return [each for each in self.standing.stops if each.bars in bars]

    def _named(self, task: Task) -> Task:
        """Two phases can each have a task in the same words."""
        item = next((each for each in self.standing.items if task.concerns(each.about)), None)
        return replace(task, text=f"{item.title}: {task.text}") if item else task

    def _in_role(self, task: Task) -> bool:
        return self._staff and bool(self._user and self._user.holds(*task.kind.roles))

    def _is_mine(self, task: Task) -> bool:
        is_mine = self._in_role(task) and task.turn == Turn.OFFICE if self._staff else task.turn == Turn.APPLICANT
        return is_mine and not task.stayed

    def _step(self, task: Task) -> Step:
        is_mine = self._is_mine(task)
        is_watched, silence = self._in_role(task) and not is_mine, task.silence if is_mine else ""
        return Step(task.text, self._whose(task), task, is_mine, is_watched, *self._when(task), silence)

    def _whose(self, task: Task) -> str:
        if task.turn == Turn.OUTSIDE:
            return capfirst(task.who) or "Someone else"
        if task.turn == Turn.APPLICANT:
            return "The applicant" if self._staff else "You"
        if not self._staff:
            return "The office"
        if not self._in_role(task):
            return f"The {Role(task.kind.roles[0]).label.lower()}"
        return "You" if self._user and task.assignee in (None, self._user.pk) else "A colleague"

    def _when(self, task: Task) -> tuple[str, str]:
        if task.stayed:
            return "On hold during an appeal", "plain"
        if not task.due_on:
            return "", "plain"
        due = date_and_time(task.due_at) if task.due_at else long_date(task.due_on)
        if task.is_overdue(self._now):
            return f"Was due {due}", "bad"
        return "" if due in task.text else f"Due {due}", "wait" if task.due_on == day_of(self._now) else "plain"


@asked_once
def cards_for(request: HttpRequest, case: Case, staff: bool, /) -> Cards:
    now = clock.now()
    return Cards(standing_for(case, now), user_of(request), now, staff=staff)
