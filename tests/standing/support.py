"""Asking a test office where a case stands."""

from datetime import timedelta

from cases.models import Case
from office.standing.agenda import Agenda, Which
from office.standing.working_out import standing_of


def standing(village, row):
    """Of a case, or of anything that has one. It also checks that the answer holds for as long as it says."""
    case = Case.objects.get(pk=getattr(row, "case_id", row.pk))
    found = standing_of(case, village.now)
    last = found.changes_at - timedelta(microseconds=1) if found.changes_at else village.now + timedelta(days=800)
    assert standing_of(case, last) == found, "time changed the standing, and no part had said that it would"
    return found


def tasks(village, row, *kinds):
    """The case's open tasks of these kinds, or all of them."""
    return [each for each in standing(village, row).tasks if not kinds or each.kind in kinds]


def the_task(village, row, kind):
    (found,) = tasks(village, row, kind)
    return found


def item(village, row):
    """Where an application or a permit stands."""
    return standing(village, row).item(row)


def on_today(village, user, which="mine"):
    """The words of each task on one of this person's lists, in order."""
    return [each.task.text for row in Agenda(user, village.now).rows(Which(which), 1000) for each in row.tasks]
