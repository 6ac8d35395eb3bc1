"""One word for where a case, permit or BMP stands, worked out in the database so that lists can filter and sort by it.

The date decides: an expiry or a lapse shows whether or not the sweep has recorded it.
"""

from datetime import date
from typing import Any, NamedTuple

from django.db import models
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce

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


def cases_as_of(cases: QuerySet[Case], today: date) -> QuerySet[Any]:
    """Adds `status`, a key of CASES."""
    permits, filed = permits_as_of(today).filter(case=OuterRef("pk")), _filed(today)
    stops = Order.objects.in_force().filter(kind=Order.Kind.STOP_WORK, violation__case=OuterRef("pk"))
    conditions = {
        "stopped": Exists(stops),
        **{key: Exists(permits.filter(status=key)) for key in ("revoked", "expired", "active")},
        "unissued": Exists(permits.filter(status=Permit.State.APPROVED)),
        **{state.value: Exists(filed.filter(standing=state)) for state in OPEN},
        **{key: Exists(permits.filter(status=key)) for key in ("terminated", "void")},
    }
    latest = Coalesce(Subquery(filed.values("standing")[:1]), Value("none"))
    return cases.annotate(status=first_of(conditions, latest))


def with_status(key: str, today: date) -> Q:
    """A case is also found by an open review, such as an amendment's, that its permit's status outranks."""
    return Q(Exists(_filed(today).filter(standing=key))) if key in OPEN else Q(status=key)
