import re
from io import StringIO
from pathlib import Path

import pytest
from django.core.management import call_command
from django.urls import is_valid_path

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
DUTIES = (ROOT / "docs/duties.md").read_text("utf-8")
# The last lettered subsection of each section that gives duties.
SUBSECTIONS = {6: "C", 7: "F", 8: "E", 9: "E", 10: "G", 11: "G", 12: "D", 13: "C"}


def test_the_state_diagrams_match_the_models():
    call_command("diagrams", stdout=(printed := StringIO()))
    assert (ROOT / "docs/state-machines.md").read_text("utf-8") == printed.getvalue()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_to_a_file_leads_to_one(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_lists_every_page_of_the_manual():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_every_duty_names_a_real_page_and_a_real_test():
    rows = re.findall(r"\| `(/.*?)` \| \[`(\w+)`\]\(\.\./(.*?)\) \|", DUTIES)
    assert len(rows) == DUTIES.count("| `/") > 0
    assert [page for page, _, _ in rows if not is_valid_path(page.replace("/N", "/1"))] == []
    assert [test for _, test, file in rows if f"def test_{test}(" not in (ROOT / file).read_text("utf-8")] == []


def test_no_subsection_of_the_ordinance_is_left_out_of_the_duties():
    every = {f"195-{n}{chr(letter)}" for n, last in SUBSECTIONS.items() for letter in range(ord("A"), ord(last) + 1)}
    first_cells = " ".join(line.split("|")[1] for line in DUTIES.splitlines() if line.startswith("|"))
    assert every == set(re.findall(r"195-\d+[A-Z]", first_cells))
