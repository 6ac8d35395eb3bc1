"""Running the commands, and reading a backup with only `tarfile`, as docs/maintainers/backup-format.md says."""

import gzip
import hashlib
import json
import os
import subprocess
import sys
import tarfile
from io import BytesIO, StringIO
from pathlib import Path

from django.core.files.base import ContentFile
from django.core.management import call_command

from cases import files
from office.backup import recovery_sheet, routine

ROOT = Path(__file__).parents[2]
FIRST_FORMAT = Path(__file__).with_name("first_format.tar")
MANIFEST = "stormdesk-backup.json"


def command(*arguments):
    """In this process, on the test's database."""
    call_command(*map(str, arguments), stdout=(printed := StringIO()))
    return printed.getvalue()


def environment(data, **more):
    kept = {name: value for name, value in os.environ.items() if not name.startswith("STORMDESK_")}
    kept = {name: value for name, value in kept.items() if name not in ("DATABASE_URL", "REDIS_URL")}
    return {**kept, "DJANGO_SETTINGS_MODULE": "config.settings", "STORMDESK_DATA": str(data), **more}


def stormdesk(data, *arguments, fails=False, **variables):
    """In a process of its own, on the office in `data`. Returns all that it printed."""
    line = [sys.executable, ROOT / "manage.py", *arguments]
    done = subprocess.run(line, env=environment(data, **variables), capture_output=True, text=True, timeout=600)
    printed = done.stdout + done.stderr
    assert bool(done.returncode) == fails and "Traceback" not in printed, printed
    return printed


def store(village, name, content):
    return files.store(ContentFile(content), name=name, by=village.owner, now=village.now)


def start_encrypting(village, *, encrypt_kept=False):
    """Prints a sheet with a new key, types it back, and returns the key."""
    by = village.by(village.administrator)
    key = recovery_sheet.draw(new_key=True, **by).key
    recovery_sheet.type_back(key.label, dict(enumerate(key.boxes, 1)), encrypt_kept=encrypt_kept, **by)
    return key


def key_file(folder, *keys):
    (folder / "key.txt").write_text("".join(f"{key.text}\n" for key in keys), "utf-8")
    return folder / "key.txt"


def back_up():
    """The path of a new nightly backup."""
    return Path(routine.back_up()[0])


def members(path):
    with tarfile.open(path) as tar:
        return {member.name: tar.extractfile(member).read() for member in tar}


def tables(path):
    """Each table's rows, as dictionaries."""
    found = members(path)
    return {
        name: [
            dict(zip(table["columns"], json.loads(line), strict=True))
            for line in gzip.decompress(found.get(f"tables/{name}.jsonl.gz", b"")).splitlines()
        ]
        for name, table in json.loads(found[MANIFEST])["tables"].items()
    }


def documents(path):
    return {name: content for name, content in members(path).items() if name.startswith("documents/")}


def rewrite(source, target, change):
    """A backup with other members and checksums that fit them. `change` edits the members and the manifest."""
    found = members(source)
    del found["SHA256SUMS"]
    manifest = json.loads(found[MANIFEST])
    change(found, manifest)
    found[MANIFEST] = json.dumps(manifest).encode()
    lines = [f"{hashlib.sha256(content).hexdigest()}  {name}\n" for name, content in found.items()]
    with tarfile.open(target, "w") as tar:
        for name, content in {**found, "SHA256SUMS": "".join(lines).encode()}.items():
            header = tarfile.TarInfo(name)
            header.size = len(content)
            tar.addfile(header, BytesIO(content))
    return target


def with_value(table, column, value):
    """For `rewrite`: changes one value in a table's first row."""

    def change(found, manifest):
        name = f"tables/{table}.jsonl.gz"
        first, *rest = map(json.loads, gzip.decompress(found[name]).splitlines())
        first[manifest["tables"][table]["columns"].index(column)] = value
        found[name] = gzip.compress("".join(f"{json.dumps(row)}\n" for row in (first, *rest)).encode())

    return change


def _find_people_of_drafts(stored, restored):
    """The first format kept them in the draft. They must now be on its case, and are then left out of both."""
    for copy in stored["reviews_workingcopy"]:
        for role in {"owner", "contractor"} & set(copy["changes"]):
            person = {**copy["changes"].pop(role), "role": role}
            found = next(party for party in reversed(restored["cases_party"]) if person.items() <= party.items())
            if found["id"] not in [party["id"] for party in stored["cases_party"]]:
                restored["cases_party"].remove(found)


def assert_same_office(before, after):
    """Every value and document of the backup `before` is in `after`. Later migrations may have added columns."""
    stored, restored = tables(before), tables(after)
    set_by_restore = ("held_since", "backed_up_at", "links_ended_at", "leased_until", "next_try_at", "good_until")
    for letter in restored["cases_letter"]:  # What the first format kept in one column.
        letter["released"] = not letter["private"] and bool(letter["sent_on"] or not letter["stops_clock"])
    _find_people_of_drafts(stored, restored)
    for card in stored["cases_indexcard"]:
        if "edition" not in card:  # The first format's are written afresh.
            for column in ("words", "site_end", "people_end", "numbers_end"):
                del card[column]
    assert all(card["edition"] for card in restored["cases_indexcard"])
    for name, rows in stored.items():
        assert len(restored[name]) == len(rows), name
        columns = [column for column in (rows[0] if rows else ()) if column not in set_by_restore]
        was, now = (
            sorted(json.dumps([row[column] for column in columns], sort_keys=True) for row in each)
            for each in (rows, restored[name])
        )
        assert now == was, name
    assert documents(after) == documents(before) != {}
