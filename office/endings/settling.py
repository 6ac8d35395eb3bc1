"""What an ending does with each open task: closes it, keeps it open and shows it, or is refused because of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime

from accounts.refusals import Refused
from cases.formatting import sentence
from cases.models import Case
from office.standing.tasks import Task, TaskKind
from office.standing.working_out import standing_of


@dataclass(frozen=True)
class Close:
    """It ends with the ending. `how` does that, unless the ending's own service does."""

    how: Callable[[Task], object] | None = None


@dataclass(frozen=True)
class Keep:
    """It outlives the ending, and stays on Today."""


@dataclass(frozen=True)
class Refuse:
    why: str = ""  # Otherwise the task's own words.


Rule = Close | Keep | Refuse
# By kind, or by subject, such as "letters", for its kinds that are not named. A function chooses for each task.
Rules = Mapping[TaskKind | str, Rule | Callable[[Task], Rule]]
_ALWAYS: Rules = {"reminders": Keep()}  # A note to oneself never stands in the way of an ending.


@dataclass(frozen=True)
class Settlement:
    closing: list[tuple[Task, Close]]
    kept: list[Task]
    reasons: list[str]

    @property
    def closed(self) -> list[Task]:
        return [task for task, _ in self.closing]

    @property
    def refusal(self) -> str:
        return f"Settle this first. {' '.join(self.reasons)}" if self.reasons else ""


def foresee(case: Case, now: datetime, rules: Rules, *, among: Callable[[Task], bool] | None = None) -> Settlement:
    """What `settle` would do, for the page that asks. A task that has no rule is a reason to refuse."""
    found = Settlement([], [], [])
    for task in filter(among, standing_of(case, now).for_staff().tasks):
        rule = rules.get(task.kind) or {**_ALWAYS, **rules}.get(task.kind.subject) or Refuse()
        match rule(task) if callable(rule) else rule:
            case Close() as close:
                found.closing.append((task, close))
            case Keep():
                found.kept.append(task)
            case Refuse(why):
                if (reason := sentence(why or task.text)) not in found.reasons:
                    found.reasons.append(reason)
    return found


def settle(case: Case, now: datetime, rules: Rules, *, among: Callable[[Task], bool] | None = None) -> Settlement:
    """Call it with the case locked. `among` picks the tasks that the ending bears on, such as one permit's."""
    found = foresee(case, now, rules, among=among)
    if found.refusal:
        raise Refused(found.refusal)
    for task, close in found.closing:
        if close.how:
            close.how(task)
    return found
