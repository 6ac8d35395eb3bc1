"""A whole import can be undone while nothing is built on it."""

from django.apps import apps

from cases.models import Case, Event
from cases.services import notes
from office.imports import undoing
from office.imports.columns import KINDS
from office.models import ImportRun
from permits.models import Assurance, Permit
from tests.imports.steps import CASH, PERMIT, POND, bring_in
from tests.reviews.support import refused
from tests.shared.visitor import Visitor
from tests.village import fresh


def undo(village, kind, by=None):
    run = ImportRun.objects.filter(kind=kind).last()
    undoing.undo(run, reason="Wrong file.", **village.by(by or village.clerk))


def rows_by_table():
    return {model._meta.label: model._base_manager.count() for model in apps.get_models()}


def test_undoing_each_import_leaves_only_its_file_and_its_record_and_the_file_can_come_in_again(
    village, standing_at_once
):
    before = rows_by_table()
    for kind in KINDS:
        bring_in(village, kind)
    for kind in reversed(KINDS):
        undo(village, kind)
    left = {table for table, rows in rows_by_table().items() if rows != before[table]}
    assert left == {"cases.Counter", "cases.Document", "office.ImportRun", "office.UndoneImport"}
    assert len(bring_in(village, "permits").new) == 5


def test_an_undone_assurance_or_bmp_leaves_the_permits_case_as_it_was_and_says_so(village):
    permit = village.approve_permit(village.file())
    history = list(Event.objects.all())
    bring_in(village, "assurances", {**CASH, "Permit number": permit.number})
    bring_in(village, "bmps", {**POND, "Permit number": permit.number, "Last inspected": "1/15/27"})

    undo(village, "bmps")
    undo(village, "assurances")

    assert (fresh(permit).assurance_cents, fresh(permit).held_cents) == (permit.assurance_cents, 0)
    assert not permit.case.practices.exists() and not Assurance.objects.exists()
    assert list(Event.objects.exclude(kind="import_undone")) == history
    assert Event.objects.last().summary == "Import undone: 1 assurance from old.csv taken out"


def test_an_import_is_not_undone_once_anything_has_happened_on_one_of_its_cases(village):
    bring_in(village, "permits")
    case = Case.objects.last()
    notes.add_note(case, text="Called the owner.", **village.by(village.clerk))
    with refused(f"more has happened on {case.number}"):
        undo(village, "permits")
    assert Permit.objects.count() == 5


def test_a_record_that_left_no_line_on_the_timeline_also_stops_it(village):
    bring_in(village, "permits")
    Case.objects.create(number="SW-2027-0099", parent=Case.objects.order_by("pk").last())
    with refused("now rest on it"):
        undo(village, "permits")
    assert Permit.objects.count() == 5


def test_a_later_import_must_be_undone_first_and_none_twice(village):
    bring_in(village, "permits", PERMIT)
    bring_in(village, "assurances", CASH)
    with refused("Undo any later import first"):
        undo(village, "permits")
    with refused("Only a clerk or administrator"):
        undo(village, "assurances", by=village.reviewer)
    undo(village, "assurances")
    with refused("has been undone"):
        undo(village, "assurances")


def test_the_import_page_undoes_one_and_keeps_who_did_and_why(village):
    bring_in(village, "permits")
    clerk = Visitor(village.clerk)
    link = next(each for each in clerk.open("/office/import/").links if each.endswith("/undo/"))
    assert "The import is undone." in clerk.open(link).save(reason="The wrong year.")
    page = clerk.open("/office/import/")
    assert "5 permits from old.csv" in page and "Undone by Carl Clerk on March 1, 2027: The wrong year." in page
