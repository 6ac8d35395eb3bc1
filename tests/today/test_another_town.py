import os
import subprocess
import sys
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

from cases.law import law
from ordinance.law import BadParameters, for_town, load
from ordinance.screening import Need, screen
from tests.ordinance.projects import project

ROOT = Path(__file__).parents[2]
EXAMPLETON = ROOT / "docs/exampleton.toml"


def test_a_second_town_screens_counts_and_writes_by_its_own_numbers(village, settings):
    settings.TOWN_PARAMETERS = EXAMPLETON

    def erosion(sq_ft, under):
        return screen(project(disturbed_sq_ft=sq_ft), under).findings[Need.EROSION_CONTROL]

    assert erosion(4999, load()).applies and not erosion(4999, law()).applies
    assert [reason.section for reason in erosion(5000, law()).reasons] == ["42-3(a)"]

    application = village.file(disturbed_sq_ft=6000)
    assert application.clock.due_on == date(2027, 3, 22)  # From Monday, March 1: three full weeks.
    village.approve_permit(application)
    receipt, permit = (application.case.letters.get(kind=kind).html for kind in ("receipt", "permit"))
    assert "15 working days to answer (42-9(b))" in receipt and "March 22, 2027" in receipt and "(42-2)" in receipt
    assert all(words in permit for words in ("chapter 42", "at least 3 working days", "three working", "(42-20C)"))
    assert "195-" not in receipt + permit and "chapter 195" not in receipt + permit
    assert law().figures["rain_100"].value == Decimal("6.6")


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("[figures", "not valid TOML"),
        ("figures.disturbed_aera = 1", "figures.disturbed_aera is not a parameter. Did you mean disturbed_area?"),
        ('figures.disturbed_area = "5,000"', "must be a number"),
        ("figures.disturbed_area = -1", "must be a number"),
        ("figures.rain_2 = nan", "must be a number"),
        ('figures.disturbed_area = { value = 1, unit = "acre" }', 'counted in "sq ft"'),
        ("figures.short_review = 7.5", "whole number of working days"),
        ("figures.short_review = 0", "whole number of working days"),
        ("figures.stabilized_cover = 700", "over 100"),
        ("figures = 3", "figures must be a table"),
        ("sections.appeal = 13", "sections.appeal must be text"),
        ('impervious_baseline = "May 1998"', "must be a date"),
        ('renumber."159-" = "42-"', "not the start of any section"),
        ('lists.general_conditions.notise.text = "x"', "Did you mean notice?"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, written, cause):
    (path := tmp_path / "town.toml").write_text(written)
    with pytest.raises(BadParameters) as refusal:
        for_town(path)
    assert cause in str(refusal.value) and "town.toml" in str(refusal.value)


def test_mertons_own_file_is_a_valid_town_file():
    assert for_town(load().folder / "parameters.toml").figures == load().figures


def test_stormdesk_does_not_start_on_a_missing_file(tmp_path):
    environment = {**os.environ, "STORMDESK_PARAMETERS": str(tmp_path / "gone.toml")}
    run = subprocess.run(
        [sys.executable, "manage.py", "sweep"], cwd=ROOT, env=environment, capture_output=True, text=True, check=False
    )
    assert run.returncode == 1 and "gone.toml cannot be read" in run.stderr and "Traceback" not in run.stderr
