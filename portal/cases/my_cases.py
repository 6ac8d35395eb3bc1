from dataclasses import dataclass
from datetime import date
from functools import cached_property

from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cases import clock
from cases.access import places_of
from cases.models import Case, Party
from enforcement.services import appeals
from office.standing import statuses
from office.standing.reading import standings_for
from office.standing.shapes import Alert
from portal.shared.cards import Cards, Step
from portal.shared.rules import signed_in, user_of
from reviews.models import Application

_OPEN = {each.key for each in (*statuses.OPEN, statuses.DRAFT)}
_A_FEW = 3  # With more cases than this, each row is cut to what matters most.


@dataclass(frozen=True)
class Row:
    case: Case
    landowner: Party | None
    cards: Cards
    is_brief: bool

    @cached_property
    def mine(self) -> list[Step]:
        return [each for each in self.cards.steps if each.is_mine]

    @property
    def steps(self) -> list[Step]:
        return self.mine[: 1 if self.is_brief else _A_FEW]

    @property
    def more_steps(self) -> int:
        return len(self.mine) - len(self.steps)

    @property
    def needs_them(self) -> bool:
        return bool(self.cards.headline.stops or self.mine or self.warnings)

    @cached_property
    def warnings(self) -> list[Alert]:
        """The gravest, unless a stop or a step already calls for attention."""
        grave = [each for each in self.cards.alerts([]) if each.level in ("error", "warning")]
        return [] if self.cards.headline.stops or (self.is_brief and self.mine) else grave[:1]

    @property
    def is_open(self) -> bool:
        return bool(self.cards.headline.status.key in _OPEN or self.cards.steps)

    @property
    def urgency(self) -> tuple[bool, date, bool]:
        due = min((each.task.due_on for each in self.mine if each.task and each.task.due_on), default=date.max)
        return not self.cards.headline.stops, due, self.cards.headline.status.key == statuses.DRAFT.key


@signed_in
def my_cases(request: HttpRequest) -> HttpResponse:
    """Every case that this person is on: first those that need them, led by any where work is stopped."""
    user, now = user_of(request), clock.now()
    mine = places_of(user).values("case")
    drafts = Application.objects.filter(case=OuterRef("pk"), state=Application.State.DRAFT)
    cases = list(Case.objects.filter(Q(opened_on__isnull=False) | Exists(drafts), pk__in=mine).order_by("-pk"))
    owners = {each.case_id: each for each in Party.objects.filter(case__in=mine, role=Party.Role.OWNER, ended_on=None)}
    standings = standings_for([case.pk for case in cases], now)
    rows = [Row(case, owners.get(case.pk), Cards(standings[case.pk], user, now), len(cases) > _A_FEW) for case in cases]
    context = {
        "needing": sorted((each for each in rows if each.needs_them), key=lambda each: each.urgency),
        "waiting": [each for each in rows if each.is_open and not each.needs_them],
        "finished": [each for each in rows if not (each.is_open or each.needs_them)],
        "is_brief": len(cases) > _A_FEW,
        "appeals": appeals.brought_by(user).reverse(),
    }
    return render(request, "cases/my_cases.html", context)
