"""A permit's letters are found by key, whatever their titles say."""

from datetime import date
from importlib import import_module
from pkgutil import iter_modules

from django.apps import apps
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from cases.models.letters import LetterSubject
from permits import migrations
from permits.models import Permit
from permits.services.bmps import upkeep
from tests.bmps import steps
from tests.permits.steps import settle_conditions, terminate
from tests.village import fresh

migration = next(
    import_module(f"permits.migrations.{each.name}")
    for each in iter_modules(migrations.__path__)
    if each.name.endswith("what_letters_are_about")
)


def test_a_letter_is_found_though_its_title_no_longer_has_the_permits_number(village):
    settle_conditions(village, permit := village.approve_permit(village.file()))
    letter = terminate(village, permit)
    Permit.objects.update(number="EC-1")
    assert fresh(permit).letters_of("termination").get() == letter


def test_old_letters_get_the_permit_that_their_title_named(village):
    case = village.approve_permit(village.file()).case
    permits = [case.permits.create(number=each, approved_on=case.opened_on) for each in ("EC-1", "EC-10", "XEC-1")]
    letters = [
        case.letters.create(kind="expiry", title=f"{each.number} is over", content={}, dated=case.opened_on)
        for each in permits
    ]
    LetterSubject.objects.all().delete()
    migration.link_letters_to_permits(apps, None)
    assert [each.letters_of("expiry").get() for each in permits] == letters


def test_old_failed_inspections_get_their_own_notices(village):
    pond, found = steps.pond_in_service(village), {"passed": False, "needs_report": True, "due_on": date(2027, 6, 1)}
    notices = []
    for seen in ("Weeds.", "Silt."):
        steps.require(village, pond)
        notices.append(upkeep.inspect(pond, found=seen, **found, **village.by(village.inspector)))
    with connection.cursor() as cursor:
        cursor.execute("UPDATE permits_upkeepentry SET notice_id = NULL WHERE kind = 'failed'")
    state = MigrationLoader(connection).project_state()
    migration.link_findings_to_notices(state.apps, None)
    assert [each.entries.get(kind="failed").note for each in notices] == ["Weeds.", "Silt."]
