"""One word for where a case, permit or BMP stands, worked out in the database so that lists can filter and sort by it.

The date decides: an expiry or a lapse shows whether or not the sweep has recorded it.
"""

from datetime import date
from functools import lru_cache
from typing import Any, NamedTuple

from django.db import DEFAULT_DB_ALIAS, models
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.expressions import RawSQL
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
_ENDED_PERMITS = [Permit.State.TERMINATED, Permit.State.VOID]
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


def _compiled(expression: Any) -> RawSQL:
    """Building SQL about a case's status takes longer than running it. The result suits no subquery of cases."""
    query = Case.objects.annotate(it=expression).query
    it = query.annotations["it"]
    sql, params = query.get_compiler(DEFAULT_DB_ALIAS).compile(it)
    return RawSQL(sql, params, output_field=it.output_field)


def _open(today: date) -> dict[str, QuerySet[Any]]:
    """The cases that each open status is true of, most pressing first. Each is a short list, read from an index."""
    stops = Order.objects.in_force().filter(kind=Order.Kind.STOP_WORK)
    others = {
        **{key: Permit.objects.filter(_of_status(key, today)) for key in ("revoked", "expired", "active")},
        "unissued": Permit.objects.filter(state=Permit.State.APPROVED),
        "in_review": filed_as_of(today).filter(state=State.IN_REVIEW, standing=State.IN_REVIEW),
        "waiting": Application.objects.filter(state=State.WAITING),
    }
    return {
        "stopped": stops.order_by().values("violation__case"),
        **{key: rows.order_by().values("case") for key, rows in others.items()},
    }


def _among(*lists: QuerySet[Any]) -> Q:
    """As one list, since PostgreSQL misjudges several and then reads every case."""
    return Q(pk__in=lists[0].union(*lists[1:], all=True))


def _ended_permits() -> QuerySet[Any]:
    return Permit.objects.filter(case=OuterRef("pk"), state__in=_ENDED_PERMITS)


def _latest(today: date) -> Coalesce:
    return Coalesce(Subquery(_filed(today).values("standing")[:1]), Value("none"))


@lru_cache(maxsize=2)
def case_status(today: date) -> RawSQL:
    """A key of CASES."""
    ended = Subquery(_ended_permits().order_by("state").values("state")[:1])  # Terminated comes before void.
    otherwise = Coalesce(ended, _latest(today), output_field=models.CharField())
    return _compiled(first_of({key: Q(pk__in=cases) for key, cases in _open(today).items()}, otherwise))


def cases_as_of(cases: QuerySet[Case], today: date) -> QuerySet[Any]:
    """Adds `status`."""
    return cases.annotate(status=case_status(today))


@lru_cache(maxsize=2)
def is_open(today: date) -> Q:
    return Q(_compiled(_among(*_open(today).values())))


@lru_cache(maxsize=64)
def with_status(key: str, today: date, *, or_open_review: bool = True) -> Q:
    """A case is also found by an open review, such as an amendment's, that its permit's status outranks."""
    lists = _open(today)
    if key in lists:
        above = [] if or_open_review and key in OPEN else list(lists.values())[: list(lists).index(key)]
        return Q(_compiled(Q(pk__in=lists[key]) & (~_among(*above) if above else Q())))
    terminated = Exists(_ended_permits().filter(state=Permit.State.TERMINATED))
    finished = {"terminated": Q(terminated), "void": Q(Exists(_ended_permits().filter(state="void")), ~terminated)}
    no_permit = Q(~Exists(_ended_permits()), Exact(_latest(today), key))
    return Q(_compiled(finished.get(key, no_permit))) & ~is_open(today)


def cases_by_status(today: date) -> list[tuple[Q, Any]]:
    """Open work, then the terminated, then the rest. Each part comes with what it is sorted by."""
    terminated, status = with_status("terminated", today), case_status(today)
    places = " ".join(f"WHEN '{key}' THEN {place}" for place, key in enumerate(CASES))
    place = RawSQL(f"CASE {status.sql} {places} END", status.params, output_field=models.IntegerField())
    return [(is_open(today), place), (terminated, None), (~terminated & ~is_open(today), place)]
