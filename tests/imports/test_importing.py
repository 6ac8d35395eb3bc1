import json
from datetime import date
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from accounts.refusals import NotAllowed, Refused
from cases.models import Case, Event, Letter, Mail
from office import background
from office.imports.columns import KINDS
from office.models import ImportedRow, ImportRun
from permits.models import Assurance, Permit
from permits.models.bmps import Practice
from permits.services.assurances.releases import release_unused
from permits.treasurers_statement import statement
from reviews.models import ReviewPeriod
from tests.cases.steps import at_once
from tests.imports.steps import CASH, PERMIT, POND, SAMPLES, as_csv, bring_in, preview, said, start, table
from tests.permits.steps import secured, settle_conditions, terminate
from tests.village import fresh

SECOND = {**PERMIT, "Permit number": "EC-2"}


def bring_in_samples(village):
    return [bring_in(village, kind) for kind in KINDS]


def test_the_samples_come_in_as_they_stand(village):
    bring_in_samples(village)
    assert dict(Permit.objects.values_list("number", "state")) == {
        "EC-2021-04": "terminated",
        "EC-2023-11": "terminated",
        "EC-2024-02": "active",
        "EC-2024-07": "expired",
        "EC-2025-01": "active",
    }
    storage = Permit.objects.get(number="EC-2024-02")
    assert (storage.case.number, storage.case.tax_keys) == ("SW-2024-0001", ["MRTT 0336.014"])
    assert storage.case.owner.address == "18 Harbor Sq\nBoston, MA 02134"
    assert (storage.held_cents, storage.assurance_owed_cents) == (4275050 + 1250000, 0)
    assert storage.old.disturbed_sq_ft == 139392
    assert statement(date(2027, 3, 1)).closing.cents == 4275050 + 1250000 + 150000 + 600000
    assert statement(date(2022, 1, 1)).closing.cents == 18500000 + 600000
    pond = Practice.objects.get(name="North pond")
    assert (pond.permit.number, pond.responsible.name) == ("EC-2021-04", "Heron Ridge Owners Association")
    assert pond.next_inspection_on == date(2026, 5, 19)
    assert Case.objects.count() == 8  # Five permits, an escrow with no permit, and two BMPs with none.


def test_an_import_sends_nothing_and_starts_no_clock_even_after_the_sweep(village):
    bring_in_samples(village)
    bring_in(village, "permits", {**PERMIT, "Expires": "3/20/2027"}, {**SECOND, "Expires": "2/28/2027"})
    bond = {**CASH, "Type": "Bond", "Bank": "Sample Surety"}
    bring_in(village, "assurances", {**bond, "Expires": "3/10/27"}, {**bond, "Reference": "2", "Expires": "1/1/27"})
    assert background.sweep() == 0
    assert (Mail.objects.count(), Letter.objects.count(), ReviewPeriod.objects.count()) == (0, 0, 0)


def test_dates_that_come_later_are_watched_as_usual(village):
    bring_in(village, "permits", PERMIT)
    village.go_to(date(2028, 1, 1))
    background.sweep()
    assert Permit.objects.get().state == "expired"
    assert Letter.objects.filter(kind="expiry").count() == 1


def test_a_second_run_adds_nothing(village):
    bring_in_samples(village)
    before = Event.objects.count()
    assert [len(reading.new) for reading in bring_in_samples(village)] == [0, 0, 0]
    assert (Event.objects.count(), ImportRun.objects.count()) == (before, 3)


def test_a_longer_file_adds_only_its_new_rows_and_says_what_differs(village):
    bring_in(village, "permits", PERMIT)
    reading = bring_in(village, "permits", {**PERMIT, "Permit number": "ec.1", "Owner": "Ann New"}, SECOND)
    assert [record.row for record in reading.new] == [3]
    assert "Row 2: Imported before with other details. What the office has is not changed." in said(reading.notes)
    assert Permit.objects.get(number="EC-1").case.owner.name == "Ann Old"


def test_two_imports_at_once_add_each_row_once(live_village):
    runs = [start(live_village, preview(live_village, "permits")) for _ in range(2)]
    at_once(*(lambda run=run: list(run) for run in runs))
    assert (ImportedRow.objects.count(), Permit.objects.count(), Case.objects.count()) == (5, 5, 5)


def test_one_bad_row_keeps_every_row_out(village):
    with pytest.raises(Refused, match="Row 3, column D"):
        bring_in(village, "permits", PERMIT, {**SECOND, "Issued": "soon"})
    assert not Case.objects.exists()


def test_others_save_in_the_middle_of_an_import(live_village, monkeypatch):
    monkeypatch.setattr("office.jobs.turns.TURN_SECONDS", 0)
    rows = start(live_village, preview(live_village, "permits"))
    assert next(rows) == 1
    assert at_once(lambda: (live_village.user("Nan New").name, Permit.objects.count())) == [("Nan New", 1)]
    assert list(rows) == [2, 3, 4, 5]


def test_an_import_that_is_broken_off_leaves_nothing(village, monkeypatch):
    monkeypatch.setattr("office.jobs.turns.TURN_SECONDS", 0)
    rows = start(village, preview(village, "permits"))
    assert (next(rows), next(rows), Case.objects.count()) == (1, 2, 2)
    rows.close()
    assert (Case.objects.count(), ImportRun.objects.count()) == (0, 0)


def test_only_a_clerk_or_administrator_imports(village):
    for user in (village.reviewer, village.inspector, village.owner):
        with pytest.raises(NotAllowed):
            bring_in(village, "permits", by=user)
    bring_in(village, "permits", by=village.administrator)


def test_notes_and_unmatched_columns_are_kept_for_staff_alone(village):
    bring_in(village, "permits", {**PERMIT, "Notes": "Hard to reach.", "Drawer": "B7"})
    event = Event.objects.get(kind="imported")
    assert (event.detail, event.audience) == ("Hard to reach.\nDrawer: B7", "staff")


def test_an_unknown_permit_needs_a_site_and_rows_for_one_site_share_a_case(village):
    assert "has no permit EC-1. Import the permits first." in said(preview(village, "bmps", POND).problems)[0]
    placed = {**POND, "Tax key": "MRTT 0100.001"}
    reading = bring_in(village, "bmps", placed, {**placed, "Name": "Swale", "Tax key": "mrtt0100001"})
    assert any("gets a case of its own" in note for note in said(reading.notes))
    assert Case.objects.get().practices.count() == 2


def test_records_brought_in_before_their_permits_are_warned_that_they_will_stay_apart(village):
    assert said(preview(village, "assurances").notes)[0].startswith("Import the permits first")
    bring_in(village, "permits")
    assert preview(village, "assurances").notes == []


def test_what_was_already_entered_by_hand_is_not_added_again(village):
    permit = secured(village, 1250000)
    assert bring_in(village, "permits", {**PERMIT, "Permit number": permit.number}).new == []
    assert bring_in(village, "assurances", {**CASH, "Permit number": permit.number, "Received": "3/1/27"}).new == []


def test_a_number_that_the_portal_will_give_out_is_refused(village):
    reading = preview(village, "permits", {**PERMIT, "Permit number": "SW-2027-0009-P1"})
    assert "Put OLD- in front" in said(reading.problems)[0]


def test_an_imported_permit_closes_out_and_releases_its_imported_deposit(village):
    bring_in(village, "permits", PERMIT)
    bring_in(village, "assurances", CASH)
    permit = Permit.objects.get()
    settle_conditions(village, permit)
    assert "$12,500.00" in terminate(village, permit).html
    assert (fresh(permit).state, Assurance.objects.get().state) == ("terminated", "released")


def test_a_deposit_still_held_for_a_closed_permit_can_be_returned(village):
    bring_in(village, "permits", {**PERMIT, "Closed": "5/5/25"})
    bring_in(village, "assurances", CASH)
    release_unused(Assurance.objects.get(), reason="Overlooked.", **village.by(village.clerk))
    assert Assurance.objects.get().state == "released"


def command(*arguments):
    out, err = StringIO(), StringIO()
    call_command("import", *map(str, arguments), stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


def test_a_dry_run_prints_one_json_line_a_record_and_changes_nothing(village):
    out, err = command("permits", SAMPLES / "permits.csv", "--dry-run")
    records = [json.loads(line) for line in out.splitlines()]
    assert (len(records), records[1]["tax_keys"], records[1]["issued_on"]) == (5, ["0123456001"], "2023-08-14")
    assert ("This would import 5 permits." in err, Case.objects.count()) == (True, 0)


def test_the_command_imports_once_and_can_remap(village, tmp_path):
    file = tmp_path / "old.csv"
    file.write_bytes(as_csv(table(PERMIT)).replace(b"Owner", b"Taxpayer"))
    with pytest.raises(CommandError, match="--column OURS=YOURS"):
        command("permits", file)
    assert command("permits", file, "--column", "owner=Taxpayer")[0] == "Imported 1 permit.\n"
    assert "Imported 0 permits. The office already had 1" in command("permits", file, "--column", "Owner=C")[0]
    assert ImportRun.objects.get().actor == village.administrator
    with pytest.raises(CommandError, match="could not be read"):
        command("permits", tmp_path / "missing.csv")
