from dataclasses import dataclass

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
from portal.case.cards import Card, Cards
from portal.rules import signed_in, user_of
from reviews.models import Application

_GROUPS = ("Work is stopped", "Waiting for you", "Nothing to do for now")


@dataclass(frozen=True)
class Row:
    case: Case
    landowner: Party | None
    cards: list[Card]
    alerts: list[Alert]
    is_stopped: bool

    @property
    def waits_on_them(self) -> bool:
        return any(each.yours for each in self.cards)

    @property
    def group(self) -> str:
        return _GROUPS[0 if self.is_stopped else 1 if self.waits_on_them else 2]

    @property
    def is_draft(self) -> bool:
        return all(each.item and each.item.status.key == statuses.DRAFT.key for each in self.cards)


@signed_in
def my_cases(request: HttpRequest) -> HttpResponse:
    """Every case that this person is on: where work is stopped, then those that wait on them."""
    user, now = user_of(request), clock.now()
    mine = places_of(user).values("case")
    drafts = Application.objects.filter(case=OuterRef("pk"), state=Application.State.DRAFT)
    cases = list(Case.objects.filter(Q(opened_on__isnull=False) | Exists(drafts), pk__in=mine).order_by("-pk"))
    owners = {each.case_id: each for each in Party.objects.filter(case__in=mine, role=Party.Role.OWNER, ended_on=None)}
    standings, rows = standings_for([case.pk for case in cases], now), []
    for case in cases:
        laid_out = Cards(standings[case.pk], user, now)
        every = laid_out.all
        cards = [each for place, each in enumerate(every) if not place or each.turn or each.is_barred]
        grave = [each for each in laid_out.alerts(cards) if each.level in ("error", "warning")]
        rows.append(Row(case, owners.get(case.pk), cards, grave, bool(laid_out.standing.stops)))
    rows.sort(key=lambda row: (_GROUPS.index(row.group), row.is_draft))
    return render(request, "applicant/my_cases.html", {"rows": rows, "appeals": appeals.brought_by(user).reverse()})
