"""first_release.tar is a backup that the first release made of fourteen cases, each played through its own services.

The first case is sound. Each of the others has one of that release's faults. Never make it again.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.backup.steps import stormdesk, tables

BACKUP = Path(__file__).with_name("first_release.tar")
FOUND = {
    2: "request of March 2, 2027, but a new version came in on March 8, 2027",
    3: "$8,000.00 demanded of Sample Bank on March 1, 2027 is shown as paid",
    5: "appeal A-2027-0002, but permit SW-2027-0005-P1 still stands",
    6: "approves files from different versions for the site sketch",
    7: "include preliminary ones: maintenance_agreement.pdf and site_map.pdf",
    9: "is terminated, but the permit amendment application is still open",
    10: "both stand, for an application and for its refiling",
    11: "Pond 1 was closed out with no recorded maintenance agreement",
    12: "The log lacked 4 inspections when the holder said, on March 25, 2027",
    13: "the holder entered 0.10 inches on March 10, 2027",
    14: "its email has not gone. The last day to tell the applicant was March 15, 2027",
}
# The upgrade itself makes tasks of a reversal that names its permit, and of money held for a withdrawn transfer.
TASKS = {4: "appeals", 8: "assurances.return"}


@pytest.mark.slow
def test_each_fault_of_the_first_release_becomes_a_task_and_no_legal_date_moves(tmp_path):
    assert f"The audit found {len(FOUND)} records for staff to check" in stormdesk(tmp_path, "restore", BACKUP)
    lines = [line for line in stormdesk(tmp_path, "audit", fails=True).splitlines() if line.startswith("SW-")]
    said = {int(line[8:12]): line for line in lines}
    assert len(lines) == len(FOUND) and all(words in said[case] for case, words in FOUND.items()), lines

    with closing(sqlite3.connect(next(tmp_path.glob("*.sqlite3")))) as database:
        tasks = database.execute("SELECT case_id, key FROM office_storedtask").fetchall()
        clocks = database.execute("SELECT id, received_on, due_on, ended_on FROM reviews_reviewperiod").fetchall()
    assert {case for case, key in tasks if key == "audit.look"} == set(FOUND)
    assert all(any(case == pk and key.startswith(kind) for pk, key in tasks) for case, kind in TASKS.items()), tasks
    before = tables(BACKUP)["reviews_reviewperiod"]
    assert set(clocks) == {(row["id"], row["received_on"], row["due_on"], row["ended_on"]) for row in before}
