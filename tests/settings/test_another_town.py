import ast
import os
import re
import subprocess
import sys
from datetime import date
from decimal import Decimal
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import call_command

from cases.law import follow, law
from cases.letters.rewording import catalog
from cases.letters.wording import plain_text, sample
from cases.models import FeeRate, Office
from office import background
from office.settings import parameters
from ordinance.screening import Need, screen
from ordinance.towns import MERTON, BadParameters, for_town, load, parsed
from permits.deed import drafting
from tests.ordinance.projects import project
from tests.shared.visitor import Visitor

ROOT = Path(__file__).parents[2]
EXAMPLETON = ROOT / "docs/exampleton.toml"
ROOMS = ("portal", "office", "enforcement", "reviews", "permits", "cases")
LOCALIZERS = ("local", "local_label", "law().renumbered")
MERTONS = re.compile(r"\bVillage\b(?! of Sampleton)|\bBoard\b(?! of Appeals)|Merton|Waukesha|\b(195|316)-\d")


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


def test_no_letter_list_or_checklist_of_a_second_town_speaks_of_merton(db, settings):
    settings.TOWN_PARAMETERS = EXAMPLETON
    rows = [row for group in law().checklists for row in group["items"]]
    checklist = {row["section"]: row["text"] for row in rows}
    letters = [plain_text(sample(entry, {}, today=date(2027, 3, 1)).blocks) for entry in catalog().values()]
    everything = " ".join(
        [*letters, *(entry.name for entry in catalog().values()), str(law().checklists), str(law().lists)]
    )

    assert re.findall(r"Village|Merton|Waukesha|195-|chapter 195|\{=", everything) == []
    assert "the Town Clerk" in everything and "site under half an acre" in everything
    assert "at least 40 feet from any road" in checklist["42-9C(4)"]
    assert checklist["42-10C(9)"] == "Show today's ground with contours one foot apart."


def test_a_second_towns_pages_and_agreement_use_its_name_and_figures(village, client, settings):
    settings.TOWN_PARAMETERS = EXAMPLETON

    assert "for a site under half an acre" in client.get("/").text
    assert "solely by the Town," in client.get("/fees/").text
    agreement = drafting.sample_html().replace(Office.load().display_name, "")
    assert "Approved for the Town" in agreement and "section 42-12B of the Town code" in agreement
    assert re.findall(r"Village|Waukesha|195", agreement) == []


def test_the_source_writes_mertons_names_and_sections_only_through_the_law():
    stray = []
    for path in (path for room in ROOMS for path in (ROOT / room).rglob("*.py")):
        if {"migrations", "demo", "benchmark", "drill"} & set(path.parts):
            continue
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        allowed = [node.value for node in nodes if isinstance(node, ast.Expr)]  # Docstrings.
        allowed += [
            node.args[0] for node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func) in LOCALIZERS
        ]
        stray += [
            f"{path.relative_to(ROOT)}:{node.lineno}"
            for node in nodes
            if isinstance(node, ast.Constant) and node not in allowed and MERTONS.search(str(node.value))
        ]
    assert stray == []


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
        ("tax_key_pattern = '(['", "not a regular expression"),
        ("figures = 3", "figures must be a table"),
        ("sections.appeal = 13", "sections.appeal must be text"),
        ('impervious_baseline = "May 1998"', "must be a date"),
        ('renumber."159-" = "42-"', "not the start of any section"),
        ('renumber."195-1" = "42-1"', "not the start of any section"),  # It is no part of 195-10.
        ('lists.general_conditions.notise.text = "x"', "Did you mean notice?"),
        ('lists.general_conditions.notice.text = "{=soon}"', "uses {=soon}, which is not a figure"),
        ('checklist."42-9C(4)" = "x"', "Did you mean 195-9C(4)?"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, written, cause):
    (path := tmp_path / "town.toml").write_text(written)
    with pytest.raises(BadParameters) as refusal:
        for_town(path)
    assert cause in str(refusal.value) and "town.toml" in str(refusal.value)


def test_a_section_that_only_a_checklist_cites_can_be_renumbered(tmp_path):
    (path := tmp_path / "town.toml").write_text('renumber."195-10C(26)" = "42-7"')
    assert for_town(path).checklists[0]["items"][-1]["section"] == "42-7"


def test_mertons_own_file_is_a_valid_town_file():
    assert for_town(MERTON / "parameters.toml").figures == load().figures


def test_stormdesk_does_not_start_on_a_missing_file(tmp_path):
    environment = {**os.environ, "DJANGO_SETTINGS_MODULE": "config.settings"}
    environment["STORMDESK_PARAMETERS"] = str(tmp_path / "gone.toml")
    run = subprocess.run(
        [sys.executable, "manage.py", "sweep"], cwd=ROOT, env=environment, capture_output=True, text=True, check=False
    )
    assert run.returncode == 1 and "gone.toml cannot be read" in run.stderr and "Traceback" not in run.stderr


def test_a_command_that_names_no_file_counts_with_the_town_that_the_office_keeps(village, client, settings):
    assert "solely by the Village," in client.get("/fees/").text
    settings.TOWN_PARAMETERS = EXAMPLETON
    call_command("sweep", stdout=StringIO())
    settings.TOWN_PARAMETERS = None
    follow("")  # A worker that has been running since before that.

    background.sweep()

    assert law().chapter == "chapter 42"
    assert village.file(disturbed_sq_ft=6000).clock.due_on == date(2027, 3, 22)  # 15 working days, not Merton's 10.
    assert "solely by the Town," in client.get("/fees/").text


def test_a_new_process_reads_the_offices_town_once(village, monkeypatch, django_assert_num_queries):
    village.configure(parameters=EXAMPLETON.read_text())
    monkeypatch.setattr("cases.law._kept", None)
    assert law().government == "Town"
    with django_assert_num_queries(0):
        assert FeeRate.Item.SMALL_PERMIT.label == "Stormwater permit, under half an acre"


def test_a_file_left_by_a_restore_does_not_undo_a_newer_one(village, settings, tmp_path):
    settings.DATA_DIR, settings.TOWN_PARAMETERS = tmp_path, EXAMPLETON
    (tmp_path / "parameters.toml").write_text('chapter = "chapter 77"')
    parameters.keep_named_file()
    assert [path.name for path in tmp_path.glob("parameters*")] == ["parameters.toml.set-aside"]


def test_another_towns_words_call_for_no_migrations(db, settings):
    settings.TOWN_PARAMETERS = EXAMPLETON
    call_command("makemigrations", "--check", "--dry-run", stdout=StringIO())


def test_a_bare_board_is_the_governing_body_and_the_board_of_appeals_keeps_its_name():
    town = parsed('governing_body = "Common Council"', "town.toml")
    ours = "The Village Board, the Board's minutes and the Board of Appeals"
    assert town.localized(ours) == "The Common Council, the Council's minutes and the Board of Appeals"
    assert load().localized(ours) == ours


def test_the_board_report_goes_to_the_towns_own_governing_body(village):
    village.configure(parameters='governing_body = "Common Council"')
    assert "Monthly report to the Council" in Visitor(village.clerk).open("/office/reports/")


def test_nothing_asks_for_the_law_before_the_town_is_known():
    script = (
        "import django, cases.law; cases.law._first_read = None; django.setup(); "
        "import config.urls, office.background; "
        "from portal.shared.corrections.kinds import corrections; corrections()"
    )
    environment = {**os.environ, "DJANGO_SETTINGS_MODULE": "config.settings"}
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, env=environment, capture_output=True, text=True, check=False
    )
    assert run.returncode == 0, run.stderr[-1500:]
