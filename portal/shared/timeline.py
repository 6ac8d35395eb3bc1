"""A case's events and letters as one list, newest first."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime

from django.db.models import Exists, F, Min, OuterRef, QuerySet
from django.db.models.functions import Coalesce

from cases import own_time
from cases.clock import day_of
from cases.models import Case, Delivery, Document, Event, Letter
from cases.models.letters import ON_PAPER
from portal.shared.rules import Can

# The letter's own line says as much, and its page lists these.
_SAID_BY_THE_LETTER = ("letter_waiting", "letter_sent")
_LINE = 58  # Characters, in the overview's middle column.
_LONGEST_DETAIL = 4  # Lines. A longer one is folded.


@dataclass(frozen=True)
class Entry:
    on: date
    event: Event | None = None
    letter: Letter | None = None
    by: str = ""
    documents: Sequence[Document] = ()

    @property
    def recorded_later(self) -> date | None:
        recorded_on = day_of(self.event.recorded_at) if self.event else self.on
        return recorded_on if recorded_on != self.on else None

    @property
    def is_long(self) -> bool:
        return self.event is not None and lines_in(self.event.detail) > _LONGEST_DETAIL

    @property
    def lines(self) -> int:
        if not self.event:
            return lines_in(self.letter.title if self.letter else "")
        detail = 2 if self.is_long else lines_in(self.event.detail)
        return lines_in(self.event.summary) + detail + len(self.documents)


def lines_in(text: str) -> int:
    return sum(len(line) // _LINE + 1 for line in text.splitlines())


def entries_for(events: QuerySet[Event]) -> list[Entry]:
    """In the order given."""
    rows, files = list(events.annotate(by=F("actor__name"))), defaultdict(list)
    for each in Document.objects.filter(events__in=[row.pk for row in rows]).annotate(event=F("events")):
        files[each.event].append(each)
    return [Entry(row.happened_on, event=row, by=row.by or "", documents=files[row.pk]) for row in rows]


def entries_of(case: Case, can: Can, now: datetime) -> list[Entry]:
    events = case.events.filter(audience__in=can.audiences) if can.staff else own_time.events(case)
    happened = entries_for(events.exclude(kind__in=_SAID_BY_THE_LETTER))
    letters = (
        case.letters.all() if can.staff else case.letters.shared().exclude(pk__in=own_time.others_letters(case.pk))
    )
    timed = letters.only("case", "title", "dated", "sent_on", "canceled", "private").annotate(
        in_tray=Exists(Delivery.objects.filter(letter=OuterRef("pk"), state__in=ON_PAPER)),
        # A letter has only a day. Its first email or event places it within that day.
        first_seen=Coalesce(Min("deliveries__mail__queued_at"), Min("events__recorded_at")),
    )
    keyed = [((each.on, each.event.recorded_at, 0, each.event.pk), each) for each in happened if each.event]
    for letter in timed:
        day = letter.sent_on or letter.dated
        keyed.append(((day, letter.first_seen or now, 1, letter.pk), Entry(day, letter=letter)))
    return [entry for _, entry in sorted(keyed, key=lambda each: each[0], reverse=True)]
