"""The stored copy equals a fresh standing, or else no reader believes it."""

from datetime import date, time, timedelta
from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from cases.access import locked
from cases.services import notes
from office import background
from office.settings import configuration
from office.standing import outdating, storing
from office.standing.parts import letters
from office.standing.reading import Lists, standing_for, standings_for
from office.standing.tables import StoredStanding, StoredTask
from office.standing.working_out import standing_of
from permits.models import Permit
from permits.services.construction import rainfall
from reviews.models import Application
from reviews.services import filing

pytestmark = pytest.mark.usefixtures("standing_at_once")


def stale(village):
    return set(storing.stale(village.now).values_list("pk", flat=True))


def statements(work):
    with CaptureQueriesContext(connection) as made:
        work()
    return [each["sql"] for each in made]


def test_a_change_stores_its_case_s_standing_in_the_same_transaction(village):
    case = village.file_on_paper().case
    assert not stale(village)
    assert standing_for(case, village.now) == standing_of(case, village.now)
    assert StoredTask.objects.filter(case=case, key=letters.TO_PRINT.key).exists()


def test_many_stored_standings_are_read_in_one_query(village):
    cases = [village.file_on_paper().case_id for _ in range(3)]
    assert len(statements(lambda: standings_for(cases, village.now))) == 1


def test_a_save_that_leaves_the_standing_as_it_was_does_not_write_it(village):
    case = village.file().case
    made = statements(lambda: notes.add_note(case, text="Phoned.", **village.by(village.clerk)))
    assert not [sql for sql in made if "office_stored" in sql and not sql.startswith("SELECT")]


def test_locking_a_case_only_to_look_at_it_works_nothing_out(village):
    case = village.file().case

    def look():
        with locked(case):
            pass

    assert not [sql for sql in statements(look) if "office_stored" in sql]


@pytest.mark.parametrize("spoil", ["missing", "another edition", "from the future", "put off"])
def test_a_reader_works_out_a_row_that_it_cannot_believe_and_writes_nothing(village, spoil):
    case, row = village.file_on_paper().case, StoredStanding.objects.all()
    row.update(content="{}")
    match spoil:
        case "missing":
            row.delete()
        case "another edition":
            row.update(edition="0")
        case "from the future":
            row.update(worked_at=village.now + timedelta(seconds=1))
        case _:
            with storing.put_off():
                notes.add_note(case, text="Phoned.", **village.by(village.clerk))
    assert standing_for(case, village.now).tasks
    assert all(sql.startswith("SELECT") for sql in statements(lambda: standing_for(case, village.now)))


def test_an_upgrade_works_out_every_row_again(village):
    case = village.file_on_paper().case
    StoredStanding.objects.update(edition="0", content="{}")
    outdating.migrated()
    assert not stale(village) and standing_for(case, village.now).tasks


def test_after_an_upgrade_finished_cases_are_worked_out_a_few_at_a_time(village):
    finished = [village.file() for _ in range(2)]
    for application in finished:
        filing.withdraw(application, reason="No longer.", **village.by(village.owner))
    busy = village.file_on_paper().case
    storing.outdate_all()
    assert stale(village) == {busy.pk}
    storing.store_stale(village.now, most_quiet=1)
    assert StoredStanding.objects.filter(edition="").count() == 1
    background.sweep(village.now)
    assert not StoredStanding.objects.filter(edition="").exists()


def test_a_case_that_cannot_be_worked_out_does_not_hold_up_the_others(village, monkeypatch):
    broken, _ = (village.file_on_paper().case for _ in range(2))
    storing.outdate_all()
    monkeypatch.setattr(storing, "standing_of", lambda case, now: 1 / 0 if case == broken else standing_of(case, now))
    assert storing.store_stale(village.now) == 1 and stale(village) == {broken.pk}


def test_lists_go_by_the_date_before_any_sweep_and_the_sweep_then_stores_it(village):
    permit = village.approve_permit(village.file(), expires_on=date(2027, 6, 30))
    application = village.file()
    village.go_to(date(2027, 3, 15), time(23, 59))

    def listed():
        lists = Lists(village.now)
        return (
            Permit.objects.annotate(it=lists.of_permit("status")).get(pk=permit.pk).it,
            Permit.objects.annotate(it=lists.of_case("status", via="case")).get(pk=permit.pk).it,
            Application.objects.annotate(it=lists.of_application("state")).get(pk=application.pk).it,
        )

    assert listed() == ("active", "active", "in_review")
    village.go_to(date(2027, 7, 1), time(0))
    assert stale(village) and listed() == ("expired", "expired", "deemed_approved")
    assert background.sweep(village.now) == 0
    assert not stale(village) and listed() == ("expired", "expired", "deemed_approved")


def test_rain_makes_only_sites_stale_and_a_setting_only_what_is_open(village):
    site, in_review, finished = village.approve_permit(village.file()), village.file(), village.file()
    filing.withdraw(finished, reason="No longer.", **village.by(village.owner))
    rainfall.record_for_village(ended_at=village.now, inches=Decimal("0.75"), **village.by(village.inspector))
    assert stale(village) == {site.case_id}
    configuration.close_on(date(2027, 3, 12), "Snow day", actor=village.administrator)
    assert stale(village) == {site.case_id, in_review.case_id}
