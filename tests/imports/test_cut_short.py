"""An import ends with every row or none, whatever stops it, and with nobody's help."""

from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone

from cases import files
from cases.models import Case
from cases.services import notes
from office import background
from office.imports import running
from office.models import ImportRun
from permits.models import Permit
from tests.imports.steps import PERMIT, as_csv, bring_in, table
from tests.shared.visitor import Visitor

ROWS = [{**PERMIT, "Permit number": f"EC-{number}", "Taxed": f"Payer {number}"} for number in (1, 2, 3)]


@pytest.fixture
def begun(village, monkeypatch):
    """Its first row is in."""
    monkeypatch.setattr("office.jobs.turns.TURN_SECONDS", 0)
    content = as_csv(table(*ROWS))
    reading = running.preview("permits", content, chosen={"owner": "Taxed"}, today=village.now.date())
    document = files.store(ContentFile(content), name="old.csv", by=village.clerk, now=village.now)
    rows = running.bring_in(reading, document, **village.by(village.clerk))
    next(rows)
    return rows


def kill(rows):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(running, "_take_back", lambda run: None)
        rows.close()


def sweep_later(village):
    ImportRun._base_manager.exclude(leased_until=None).update(leased_until=timezone.now() - timedelta(seconds=1))
    background.sweep(village.now)


def owners():
    return [permit.case.owner.name for permit in Permit.objects.order_by("number")]


def test_the_sweep_finishes_one_that_was_killed_with_the_columns_that_were_chosen(village, begun, monkeypatch):
    monkeypatch.setattr(running, "LEASE", timedelta(days=1))
    next(begun)
    kill(begun)
    background.sweep(village.now)
    assert Permit.objects.count() == 2  # It might still be at work.
    sweep_later(village)
    assert owners() == ["Payer 1", "Payer 2", "Payer 3"]
    assert [(run.rows.count(), run.leased_until) for run in ImportRun.objects.all()] == [(3, None)]


def test_one_that_was_in_a_backup_waits_until_the_restored_office_is_released(village, begun):
    kill(begun)
    village.configure(held_since=village.now)
    sweep_later(village)
    assert owners() == ["Payer 1"]
    village.configure(held_since=None)
    sweep_later(village)
    assert owners() == ["Payer 1", "Payer 2", "Payer 3"]


def test_one_that_cannot_be_finished_is_taken_out(village, begun):
    kill(begun)
    village.clerk.set_roles([])
    village.clerk.save()
    sweep_later(village)
    assert (Case.objects.count(), ImportRun.objects.count()) == (0, 0)


def test_one_that_someone_has_built_on_is_finished_and_not_taken_out(village, begun):
    notes.add_note(Case.objects.get(), text="Called the owner.", **village.by(village.clerk))
    with pytest.raises(running.PartlyImported):
        begun.close()
    sweep_later(village)
    assert owners() == ["Payer 1", "Payer 2", "Payer 3"]


def test_trying_again_before_the_sweep_adds_each_row_once(village, begun):
    kill(begun)
    bring_in(village, "permits", *ROWS)
    sweep_later(village)
    assert (Permit.objects.count(), running.cut_short().count()) == (3, 0)
    assert "not all of" not in Visitor(village.clerk).open("/office/import/")
