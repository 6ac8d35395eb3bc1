"""A disk that really fills. It needs a small one of its own, so it runs only as `bin/drill --disk`."""

import json
import shutil
import subprocess
from contextlib import suppress

from tests.deploy.office import SIGNATURE
from tests.deploy.person import File
from tests.drill.faults import IN_BACKGROUND, _documents_step, _quoted
from tests.drill.sites import Embedded

MB = 1024 * 1024


class OnASmallDisk(Embedded):
    name = "One `stormdesk serve` on SQLite, with its data on a disk of 300 MB"

    def __init__(self, folder, running):
        (folder / "data").mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=300m", "small", folder / "data"], check=True)
        running.callback(subprocess.run, ["umount", folder / "data"])
        super().__init__(folder, running)

    def leave_free(self, megabytes):
        with suppress(OSError), (self.data / "other files").open("ab", buffering=0) as filler:
            while shutil.disk_usage(self.data).free > megabytes * MB:
                filler.write(bytes(MB))


def fill_the_disk(office, site):
    """Fill the disk"""
    checks, step, plans = [office.draft(), office.draft()], _documents_step(office), File("big.bin", bytes(200 * MB))
    assert "disk" not in office.administrator.open("/") and site.person().open("/healthz").body == b"ok\n"

    site.leave_free(70)
    yield f"at 70 MB free, Today said {_quoted(office.administrator.open('/'), f'The disk {site.data} has')}"
    refused = step.send(documents_other_files=plans)
    assert refused.status == 200 and "sketch" in refused
    yield f"a 200 MB upload got its form back with {_quoted(refused, 'was not kept')}"
    small = File("survey.txt", b"Six feet from the ditch.")
    office.note_upload(refused.save(documents_other_files=small), small)
    yield "a small one was kept"

    site.leave_free(20)
    assert "was not kept" in step.send(documents_other_files=File("more.txt", b"More."))
    health = site.person().open("/healthz")
    assert health.status == 200 and b"uploads are refused" in health.body
    office.note_filing(checks[0].send(**SIGNATURE))
    office.wait_for_letters()
    yield "at 20 MB, every upload was refused, and an application was filed and its receipt made and sent"

    site.leave_free(0)
    assert site.person().open("/healthz").status == 503
    yield f"at none, /healthz answered 503, and Today said {_quoted(office.administrator.open('/'), 'disk is full')}"
    answer = office.owner.post("/uploads/", {**step.fields, "file": plans}, **IN_BACKGROUND)
    assert answer.status == 503 and "disk" in json.loads(answer.body)["error"], answer
    yield "a 200 MB upload got its answer"
    # The write-ahead log has room left in it for a while.
    notes = (_rename(office, step, number) for number in range(5000))
    outage = next(page for page in notes if page.status != 200)
    assert outage.status == 503 and "What you typed is kept" in outage, outage
    yield f"a save said {_quoted(outage, 'disk is full')}"

    (site.data / "other files").unlink()
    outage.save()
    office.note_filing(checks[1].send(**SIGNATURE))
    yield "with room again, that save and another filing went through, with no restart"


def _rename(office, step, number):
    return office.owner.open(step.path.replace("documents", "site")).send(title=f"Barn, try {number}")
