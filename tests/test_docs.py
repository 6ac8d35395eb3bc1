import re
from io import StringIO
from pathlib import Path

from django.core.management import call_command
from django.urls import is_valid_path
from django.utils.text import slugify

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
DUTIES = (ROOT / "docs/duties.md").read_text("utf-8")
# The last lettered subsection of each section that gives duties.
SUBSECTIONS = {6: "C", 7: "F", 8: "E", 9: "E", 10: "G", 11: "G", 12: "D", 13: "C"}


def test_the_state_diagrams_match_the_models():
    call_command("diagrams", stdout=(printed := StringIO()))
    assert (ROOT / "docs/state-machines.md").read_text("utf-8") == printed.getvalue()


def is_there(page, link):
    file, _, anchor = link.partition("#")
    target = page.parent / file if file else page
    if not (target.exists() and anchor):
        return target.exists()
    return anchor in map(slugify, re.findall(r"^#+ (.+)", target.read_text("utf-8"), re.M))


def test_every_link_leads_to_a_file_and_a_heading():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!https?:)([^)]+)", page.read_text("utf-8"))]
    assert [(page.name, link) for page, link in links if not is_there(page, link)] == []


def test_the_table_of_contents_lists_every_page_of_the_manual():
    contents = (ROOT / "docs/README.md").read_text("utf-8")
    names = {page.relative_to(ROOT / "docs").as_posix() for page in PAGES[2:]} - {"README.md"}
    assert [name for name in names if f"({name})" not in contents] == []


def test_every_page_that_the_code_names_is_there():
    files = [*ROOT.glob("[a-z]*/**/*.py"), ROOT / "docker-compose.yml", ROOT / "pyproject.toml"]
    ours = [path for path in files if not path.relative_to(ROOT).parts[0].startswith("data")]
    named = {name for path in ours for name in re.findall(r"(?<![\w/])docs/[\w/-]+\.md", path.read_text("utf-8"))}
    assert named and [name for name in named if not (ROOT / name).exists()] == []


def test_every_duty_names_a_real_page_and_a_real_test():
    rows = re.findall(r"\| `(/.*?)` \| \[`(\w+)`\]\(\.\./(.*?)\) \|", DUTIES)
    assert len(rows) == DUTIES.count("| `/") > 0
    assert [page for page, _, _ in rows if not is_valid_path(page.replace("/N", "/1"))] == []
    assert [test for _, test, file in rows if f"def test_{test}(" not in (ROOT / file).read_text("utf-8")] == []


def test_no_subsection_of_the_ordinance_is_left_out_of_the_duties():
    every = {f"195-{n}{chr(letter)}" for n, last in SUBSECTIONS.items() for letter in range(ord("A"), ord(last) + 1)}
    first_cells = " ".join(line.split("|")[1] for line in DUTIES.splitlines() if line.startswith("|"))
    assert every == set(re.findall(r"195-\d+[A-Z]", first_cells))
