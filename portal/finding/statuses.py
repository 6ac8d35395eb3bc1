"""One word for where a case, permit or BMP stands, worked out in the database so that lists can filter and sort by it.

The date decides: an expiry or a lapse shows whether or not the sweep has recorded it.
"""

from collections.abc import Collection
from datetime import date
from functools import lru_cache
from itertools import takewhile
from typing import Any, NamedTuple

from django.db import models
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact

from cases.models import Case
from enforcement.models import Order
from permits.models import Permit
from permits.models.practices import Practice, UpkeepNotice
from reviews.models import Application
from reviews.models.application import OPEN

State = Application.State


class Status(NamedTuple):
    key: str
    label: str
    tone: str


def _table(*rows: tuple[str, str, str]) -> dict[str, Status]:
    return {str(key): Status(str(key), str(label), tone) for key, label, tone in rows}


def _own(state: models.TextChoices, tone: str) -> tuple[str, str, str]:
    return state.value, state.label, tone


PERMITS = _table(
    _own(Permit.State.REVOKED, "bad"),
    _own(Permit.State.EXPIRED, "wait"),
    _own(Permit.State.ACTIVE, "good"),
    _own(Permit.State.APPROVED, "wait"),
    _own(Permit.State.TERMINATED, "plain"),
    _own(Permit.State.VOID, "plain"),
)
_LIVE_PERMITS = [Permit.State.REVOKED, Permit.State.EXPIRED, Permit.State.ACTIVE, Permit.State.APPROVED]
# Most pressing first.
CASES = _table(
    ("stopped", "Stop-work order", "bad"),
    PERMITS["revoked"],
    PERMITS["expired"],
    PERMITS["active"],
    ("unissued", Permit.State.APPROVED.label, "wait"),
    _own(State.IN_REVIEW, "busy"),
    _own(State.WAITING, "busy"),
    PERMITS["terminated"],
    PERMITS["void"],
    ("approved", "Approved, with no permit", "plain"),
    _own(State.DEEMED_APPROVED, "wait"),
    _own(State.LAPSED, "plain"),
    _own(State.DISAPPROVED, "plain"),
    _own(State.WITHDRAWN, "plain"),
    ("none", "No application", "plain"),
)
BMPS = _table(
    ("under_notice", "Notice open", "bad"),
    ("inspection_due", "Inspection due", "wait"),
    _own(Practice.State.IN_SERVICE, "good"),
    _own(Practice.State.PLANNED, "busy"),
    _own(Practice.State.REMOVED, "plain"),
)


def choices(table: dict[str, Status]) -> list[tuple[str, str]]:
    return [(each.key, each.label) for each in table.values()]


def rank(table: dict[str, Status]) -> models.Case:
    """Sorts by status in the table's order."""
    return models.Case(*(When(status=key, then=place) for place, key in enumerate(table)))


def first_of(conditions: dict[str, Any], otherwise: Any) -> models.Case:
    whens = (When(condition, then=Value(key)) for key, condition in conditions.items())
    return models.Case(*whens, default=otherwise, output_field=models.CharField())


def permits_as_of(today: date) -> QuerySet[Any]:
    expired = Q(state=Permit.State.ACTIVE, expires_on__lt=today)
    return Permit.objects.annotate(status=first_of({"expired": expired}, "state"))


def bmps_as_of(today: date) -> QuerySet[Any]:
    conditions = {
        "under_notice": Exists(UpkeepNotice.objects.open().filter(practice=OuterRef("pk"))),
        "inspection_due": Q(state=Practice.State.IN_SERVICE, next_inspection_on__lte=today),
    }
    return Practice.objects.annotate(status=first_of(conditions, "state"))


def filed_as_of(today: date) -> QuerySet[Any]:
    return Application.objects.as_of(today).exclude(submission=None)


def _filed(today: date) -> QuerySet[Any]:
    return filed_as_of(today).filter(case=OuterRef("pk")).order_by("-pk")


def _of_status(key: str, today: date) -> Q:
    """In terms that the index of permits' states can answer."""
    past = Q(expires_on__lt=today)
    states = {"expired": Q(state="expired") | (Q(state="active") & past), "active": Q(state="active") & ~past}
    return states.get(key, Q(state=key))


def permit_with_status(key: str, today: date) -> Q:
    """Most are terminated, and a page of those is found sooner by walking the list than by the index of states."""
    if not key:
        return Q()
    return Q(status=key) if key == "terminated" else _of_status(key, today)


def permits_by_status() -> list[tuple[Q, Any]]:
    return [(Q(state__in=_LIVE_PERMITS), rank(PERMITS)), (Q(state="terminated"), None), (Q(state="void"), None)]


def is_live() -> Q:
    """Cases with a permit, a review or an order that is still open."""
    permits = Permit.objects.filter(state__in=_LIVE_PERMITS).order_by().values("case")
    reviews = Application.objects.filter(state__in=OPEN).order_by().values("case")
    orders = Order.objects.filter(lifted_on=None).order_by().values("violation__case")
    return Q(pk__in=permits.union(reviews, orders, all=True))


@lru_cache(maxsize=2)
def _conditions(today: date) -> dict[str, Q]:
    """Most pressing first. Each open status is a short list of cases, which the database makes once from an index."""
    stops = Order.objects.in_force().filter(kind=Order.Kind.STOP_WORK)
    live = {
        **{key: Permit.objects.filter(_of_status(key, today)) for key in ("revoked", "expired", "active")},
        "unissued": Permit.objects.filter(state=Permit.State.APPROVED),
        "in_review": filed_as_of(today).filter(state=State.IN_REVIEW, standing=State.IN_REVIEW),
        "waiting": Application.objects.filter(state=State.WAITING),
    }
    permits = permits_as_of(today).filter(case=OuterRef("pk"))
    return {
        "stopped": Q(pk__in=stops.values("violation__case")),
        **{key: Q(pk__in=rows.values("case")) for key, rows in live.items()},
        **{key: Q(Exists(permits.filter(status=key))) for key in ("terminated", "void")},
    }


def case_status(today: date) -> models.Case:
    """A key of CASES."""
    return first_of(_conditions(today), Coalesce(Subquery(_filed(today).values("standing")[:1]), Value("none")))


def cases_as_of(cases: QuerySet[Case], today: date) -> QuerySet[Any]:
    """Adds `status`."""
    return cases.annotate(status=case_status(today))


def cases_by_status(today: date) -> list[tuple[Q, Any]]:
    """Open work, then the terminated, then the rest. Each part comes with what it is sorted by."""
    conditions, places = _conditions(today), {key: place for place, key in enumerate(CASES)}
    latest = _filed(today).annotate(status=F("standing")).values_list(rank(CASES))[:1]
    whens = [When(condition, then=places[key]) for key, condition in conditions.items()]
    is_open, terminated = _outranked("terminated", today), conditions["terminated"]
    return [
        (is_live() & is_open, models.Case(*whens)),
        (terminated & ~is_open, None),
        (~terminated & ~is_open, models.Case(whens[-1], default=Coalesce(Subquery(latest), places["none"]))),
    ]


def _outranked(key: str, today: date) -> Q:
    """The case has a more pressing status than this."""
    above = takewhile(lambda each: each[0] != key, _conditions(today).items())
    return Q(*(condition for _, condition in above), _connector=Q.OR)


def with_status(key: str, today: date, *, even_if_outranked: Collection[str] = OPEN) -> Q:
    """A case is also found by an open review, such as an amendment's, that its permit's status outranks."""
    if not (condition := _conditions(today).get(key)):
        latest = Subquery(_filed(today).values("standing")[:1])
        condition = ~Q(Exists(_filed(today))) if key == "none" else Q(Exact(latest, key))
    return condition if key in even_if_outranked else condition & ~_outranked(key, today)
