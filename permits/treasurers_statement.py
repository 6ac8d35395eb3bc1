"""The treasurer's statement: every assurance held at the end of a day, and how the total came about."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from django.db.models import Sum

from permits.models import Assurance, AssuranceEntry
from permits.models.assurances import FormerDetail

Kind = AssuranceEntry.Kind
_UNPAID = "unpaid"
_MOVEMENTS = {
    "Received": (Kind.RECEIVED, Kind.INCREASED),
    "Drawn": (Kind.DRAWN,),
    "Withheld": (Kind.WITHHELD,),
    "Demanded, and not paid": (_UNPAID,),
    "Released": (Kind.PARTLY_RELEASED, Kind.RELEASED),
    "Lapsed": (Kind.LAPSED,),
}


@dataclass(frozen=True)
class Holding:
    assurance: Assurance
    shares: dict[str, int]  # By permit number. The empty key is what secured no permit.
    received_on: date
    expired: bool

    @property
    def cents(self) -> int:
        return sum(self.shares.values())

    @property
    def secures(self) -> str:
        return "\n".join(number or "No permit yet" for number in self.shares)


@dataclass(frozen=True)
class Movement:
    label: str
    cash: int
    other: int

    @property
    def cents(self) -> int:
        return self.cash + self.other


@dataclass(frozen=True)
class Statement:
    since: date
    day: date
    holdings: list[Holding]
    opening: Movement
    movements: list[Movement]
    closing: Movement

    @property
    def expired_cents(self) -> int:
        return sum(each.cents for each in self.holdings if each.expired)


def statement(day: date, since: date | None = None) -> Statement:
    """Movements are counted from `since`, or from New Year's Day. A mistake and its reversal are left out."""
    since = since or day.replace(month=1, day=1)
    # By kind, because SQLite takes "reverses is null" for a single row and would read the whole ledger through it.
    entries = AssuranceEntry.objects.filter(happened_on__lte=day, reversal=None).exclude(kind=Kind.REVERSAL).order_by()
    # One that is closed now held nothing on the day, unless something has happened to it since.
    still_open = Assurance.objects.filter(state__in=Assurance.OPEN).order_by().values("pk")
    changed_since = AssuranceEntry.objects.filter(happened_on__gt=day).order_by().values("assurance")
    theirs = entries.filter(assurance__in=still_open.union(changed_since, all=True))
    holding = theirs.values("assurance").annotate(total=Sum("cents")).exclude(total=0).values("assurance")
    columns = ("happened_on", "pk", "assurance", "assurance__form", "permit__number", "cents")
    held = list(Assurance.objects.filter(pk__in=holding).select_related("case").order_by("case__number", "pk"))
    _as_they_stood(held, FormerDetail.objects.filter(assurance__in=holding).order_by("-pk"), day)
    moved = entries.filter(happened_on__gte=since)
    demanded = moved.filter(demand__isnull=False).values_list(
        "demand", "kind", "demand__cents", "demand__closed_on", "demand__payment__cents"
    )

    shares: dict[int, Counter[str]] = defaultdict(Counter)
    received_on: dict[int, date] = {}
    sums: Counter[tuple[str, bool]] = Counter()
    for on, _, pk, form, number, cents in sorted(theirs.values_list(*columns)):
        shares[pk][number or ""] += cents
        received_on.setdefault(pk, on)
        for heading in ("opening", "closing"):
            sums[heading, form == Assurance.Form.CASH] += cents
    for kind, form, cents in moved.values_list("kind", "assurance__form").annotate(Sum("cents")):
        sums[kind, form == Assurance.Form.CASH] += cents
        sums["opening", form == Assurance.Form.CASH] -= cents
    for _, kind, cents, closed_on, paid in set(demanded):
        unpaid = cents + (paid if paid and closed_on and closed_on <= day else 0)
        sums[kind, False] += unpaid
        sums[_UNPAID, False] -= unpaid

    def movement(label: str, *headings: str) -> Movement:
        return Movement(label, *(sum(sums[heading, cash] for heading in headings) for cash in (True, False)))

    return Statement(
        since,
        day,
        [Holding(each, dict(+shares[each.pk]), received_on[each.pk], each.has_expired(day)) for each in held],
        movement("Held at the start", "opening"),
        [movement(label, *kinds) for label, kinds in _MOVEMENTS.items()],
        movement("Held at the end", "closing"),
    )


def _as_they_stood(held: list[Assurance], newest_first: Iterable[FormerDetail], day: date) -> None:
    """Winds back each instrument's details, in memory. A change dated by `day` overrules any entered before it."""
    by_key, reached = {each.pk: each for each in held}, set()
    for former in newest_first:
        if former.changed_on <= day:
            reached.add((former.assurance_id, former.name))
        elif (former.assurance_id, former.name) not in reached:
            setattr(by_key[former.assurance_id], former.name, former.value)
