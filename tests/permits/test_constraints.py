"""What the database itself refuses to hold about permits, sites and practices."""

from datetime import date

import pytest
from django.db import IntegrityError, transaction
from django_fsm import TransitionNotAllowed

from accounts.refusals import Refused
from permits.models import Permit
from permits.models.bmps import Practice
from permits.models.construction import Work
from permits.services.bmps import inventory
from tests.bmps.steps import add_pond
from tests.construction.steps import working
from tests.village import fresh


@pytest.mark.parametrize(
    ("model", "changes"),
    [
        (Permit, {"issued_on": None}),
        (Permit, {"ended_on": date(2027, 3, 3)}),
        (Work, {"stabilized_on": date(2027, 3, 2)}),
        (Work, {"earliest_on": None}),
        (Practice, {"state": "in_service"}),
        (Practice, {"next_inspection_on": date(2028, 3, 1)}),
        (Practice, {"state": "dry"}),
    ],
)
def test_a_row_that_breaks_a_rule_is_refused(village, model, changes):
    add_pond(village, working(village).case)
    with pytest.raises(IntegrityError), transaction.atomic():
        model.objects.update(**changes)


def test_a_practice_changes_state_only_by_its_transitions(village):
    pond = add_pond(village, working(village).case)
    with pytest.raises(AttributeError):
        pond.state = "in_service"
    inventory.remove(pond, reason="Never built.", **village.by(village.clerk))
    with pytest.raises(TransitionNotAllowed):
        fresh(pond).put_in_service(date(2028, 3, 1))
    with pytest.raises(Refused, match="already been removed"):
        inventory.remove(pond, reason="Again.", **village.by(village.clerk))
