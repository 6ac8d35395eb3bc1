"""The statuses that lists offer and filter by. A case's and a permit's come from the stored standing."""

from datetime import date
from typing import Any

from django.db import models
from django.db.models import Exists, OuterRef, Q, QuerySet, Value, When
from django.db.models.lookups import Exact

from cases.models import Case
from office.standing import statuses
from office.standing.reading import Lists
from office.standing.shapes import Standing
from office.standing.statuses import Status
from permits.models import Permit
from permits.models.bmps import Practice, UpkeepNotice
from portal.shared.lists.paging import FEW
from reviews.models import Application

CASES = {key: each for key, each in statuses.STATUSES.items() if each is not statuses.DRAFT}
_PERMIT_STATES = ("revoked", "expired", "active", "approved", "terminated", "void")
PERMIT_STATES = {state: statuses.of_permit(state) for state in _PERMIT_STATES}
_BARS = {each.key: each for each in (statuses.STOPPED, statuses.STAYED)}
PERMITS = _BARS | PERMIT_STATES
UNDER_REVIEW = (statuses.IN_REVIEW.key, statuses.WAITING.key)


def _of_bmp(state: Practice.State, tone: str) -> Status:
    return Status(state.value, state.label, tone)


BMPS = {
    each.key: each
    for each in (
        Status("under_notice", "Notice open", "bad"),
        Status("inspection_due", "Inspection due", "wait"),
        _of_bmp(Practice.State.IN_SERVICE, "good"),
        _of_bmp(Practice.State.PLANNED, "busy"),
        _of_bmp(Practice.State.REMOVED, "plain"),
    )
}


def choices(table: dict[str, Status]) -> list[tuple[str, str]]:
    return [(key, each.label) for key, each in table.items()]


def first_of(conditions: dict[str, Any], otherwise: Any) -> models.Case:
    whens = (When(condition, then=Value(key)) for key, condition in conditions.items())
    return models.Case(*whens, default=otherwise, output_field=models.CharField())


def bmps_as_of(today: date) -> QuerySet[Any]:
    conditions = {
        "under_notice": Exists(UpkeepNotice.objects.open().filter(practice=OuterRef("pk"))),
        "inspection_due": Q(state=Practice.State.IN_SERVICE, next_inspection_on__lte=today),
    }
    return Practice.objects.annotate(status=first_of(conditions, "state"))


def case_with_status(key: str, lists: Lists) -> Q:
    """A case is also found by an open review, such as an amendment's, that its permit's status outranks."""
    if key in UNDER_REVIEW:
        return Q(pk__in=Application.objects.filter(Exact(lists.of_application("state"), key)).values("case"))
    return _with_status(Case, lists.of_case("status"), key) if key else Q()


def permit_with_status(key: str, lists: Lists) -> Q:
    """A permit that is stopped or stayed is also found by its own state."""
    return _with_status(Permit, lists.of_permit("status" if key in _BARS else "state"), key) if key else Q()


def _with_status(model: type[Case | Permit], column: Any, key: str) -> Q:
    """A few rows are found by their status and then sorted. Many are met sooner by walking the list in its order."""
    rows = model.objects.filter(Exact(column, key)).order_by()
    return Q(Exists(rows.filter(pk=OuterRef("pk")))) if rows[FEW:].exists() else Q(Exact(column, key))


def permit_cell(permit: Permit, standings: dict[int, Standing]) -> dict[str, Any]:
    """Its status, and its own state where something else outranks that."""
    item = standings[permit.case_id].for_public().item(permit)
    own = PERMIT_STATES[item.state]
    return {"status": item.status, "own_state": own.label if own.key != item.status.key else ""}
