"""Which of Today's lists a task is on, and how far up."""

from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum

from office.standing.facts import Time
from office.standing.tasks import Task, Turn

CLOSE_WORKING_DAYS = 2
_DAY, _SOON, _LOOK_AHEAD = timedelta(days=1), timedelta(days=7), timedelta(days=30)


class Place(StrEnum):
    NOW = "now"
    WAITING = "waiting"
    COMING = "coming"
    LATER = "later"  # On no list yet.


@dataclass(frozen=True)
class Placed:
    task: Task
    place: Place
    order: int
    for_all: bool = False  # A legal deadline that is close.


def placed(task: Task, time: Time) -> Placed:
    def at(place: Place, band: int, *, for_all: bool = False) -> Placed:
        return Placed(task, place, band * 10**7 + (task.due_on or date.max).toordinal(), for_all)

    ours = task.turn == Turn.OFFICE
    legal = ours and task.kind.legal
    if task.stayed:
        return at(Place.WAITING, 8)
    if legal and task.due_on and time.reached(_close_from(task.due_on, time)):
        return at(Place.NOW, 0, for_all=True)
    if task.urgent or time.passed(task.due_at or task.due_on):
        return at(Place.NOW if task.kind.roles else Place.WAITING, 1 if ours else 3)
    if legal:
        return at(Place.NOW, 2)
    if task.from_on and not time.reached(task.from_on):
        return at(Place.COMING if time.reached(task.from_on - _LOOK_AHEAD) else Place.LATER, 9)
    if not ours:
        return at(Place.WAITING, 7)
    # What has no date comes after this week's dates, and before later ones.
    return at(Place.NOW, 5 if not task.due_on else 4 if time.reached(task.due_on - _SOON) else 6)


def _close_from(due: date, time: Time) -> date:
    day, left = due, 0
    while left < CLOSE_WORKING_DAYS:
        day -= _DAY
        left += time.calendar.is_working_day(day)
    return day
