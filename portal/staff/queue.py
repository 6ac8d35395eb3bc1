"""The staff home page: what is due, most urgent first, and what else needs a person."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.text import slugify

from accounts.models import Role
from cases import clock
from office import tasks
from office.services.configuration import setup_tasks
from portal.rules import user_of
from portal.today.agenda import agenda_of

REVIEWS_SHOWN, ROWS_SHOWN = 12, 6
Flag = Callable[[Any], bool]


@dataclass(frozen=True)
class Section:
    """The first rows of a list. The rest are counted, and a link away."""

    title: str
    key: str
    rows: Sequence[Any]
    total: int
    left_out: str  # Such as "12 more, 3 of them urgent".
    link_to_all: str


def _left_out(rows: Sequence[Any], flags: dict[str, Flag]) -> str:
    """Each flag's name is the words for the rows that it picks."""
    counts = {name.replace("_", " "): sum(map(picks, rows)) for name, picks in flags.items()}
    among = "".join(f", {number} of them {words}" for words, number in counts.items() if number)
    return f"{len(rows)} more{among}" if rows else ""


def queue(request: HttpRequest) -> HttpResponse:
    user, now, only_mine = user_of(request), clock.now(), "mine" in request.GET
    agenda = agenda_of(user, now, only_mine=only_mine)

    def section(title: str, key: str, rows: Sequence[Any], most: int = ROWS_SHOWN, **flags: Flag) -> Section:
        shown = rows if request.GET.get("all") == key or len(rows) <= most + 1 else rows[:most]
        link = f"?{'mine&' * only_mine}all={key}#{key}"
        return Section(title, key, shown, len(rows), _left_out(rows[len(shown) :], flags), link)

    # However many they are, no review that is about to lapse is left for a second page.
    lapsing = len(list(takewhile(lambda row: row.tone == "bad", agenda.running)))
    context = {
        "agenda": agenda,
        "running": section(
            "Review queue", "reviews", agenda.running, max(lapsing, REVIEWS_SHOWN), overdue=lambda row: row.is_overdue
        ),
        "waiting": section("Clock stopped", "stopped", agenda.waiting),
        "unanswered": section("Messages to answer", "messages", agenda.messages),
        "permits": section("Permits in hand", "permits", agenda.permits, waiting_on_us=lambda row: row[2]),
        "sections": [
            section(title, slugify(title), items, urgent=lambda item: item.tone == "bad")
            for title, items in agenda.sections.items()
        ],
        "only_mine": only_mine,
        "field_first": user.roles == [Role.INSPECTOR],
        "stalled": tasks.sweep_is_older_than(tasks.STALLED_AFTER),
        "setup_left": [task for task in setup_tasks(now) if not task.done] if user.holds(Role.ADMINISTRATOR) else [],
    }
    return render(request, "staff/queue.html", context)
