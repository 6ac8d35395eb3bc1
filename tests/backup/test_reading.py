import gzip
import random
import tarfile
import tracemalloc
import zipfile

import pytest
from django.core.management import CommandError

from cases.models.office import Logo
from office.backup import rows
from tests.backup.steps import FIRST_FORMAT, command, rewrite


def refusal_of(path):
    """With no database allowed, so a refusal cannot have touched one."""
    with pytest.raises(CommandError) as refusal:
        command("restore", path, "--replace")
    return str(refusal.value)


def test_a_check_says_what_a_backup_holds():
    assert "Village of Sampleton on " in (printed := command("restore", FIRST_FORMAT, "--check"))
    assert "3 cases" in printed and "Every checksum is right" in printed


def test_one_changed_bit_in_any_member_or_header_is_found(tmp_path):
    whole, chance = FIRST_FORMAT.read_bytes(), random.Random(195)
    with tarfile.open(FIRST_FORMAT) as tar:
        places = [member.offset_data + chance.randrange(member.size) for member in tar]
        places += [member.offset + chance.randrange(148) for member in tar.getmembers()[1:]]
    for place in places:
        damaged = bytearray(whole)
        damaged[place] ^= 1
        (tmp_path / "damaged.tar").write_bytes(damaged)
        assert "is damaged" in refusal_of(tmp_path / "damaged.tar"), place


def test_a_file_cut_short_anywhere_is_found(tmp_path):
    whole = FIRST_FORMAT.read_bytes()
    with tarfile.open(FIRST_FORMAT) as tar:
        ends = [end for each in tar.getmembers()[1::4] for end in (each.offset, each.offset + 99, each.offset_data + 1)]
    for end in [100, *ends, len(whole.rstrip(b"\0")) - 1]:
        (tmp_path / "short.tar").write_bytes(whole[:end])
        assert "is damaged: it is cut short" in refusal_of(tmp_path / "short.tar"), end


def test_other_files_are_refused_as_what_they_are(tmp_path):
    (tmp_path / "empty").touch()
    (tmp_path / "packed").write_bytes(gzip.compress(FIRST_FORMAT.read_bytes()))
    with zipfile.ZipFile(tmp_path / "export", "w") as export:
        export.writestr("README.txt", "An export")
    with tarfile.open(tmp_path / "other", "w") as other:
        other.add(tmp_path / "empty", "photo.jpg")
    for name in ("empty", "packed", "export", "other"):
        assert "is not a Stormdesk backup" in refusal_of(tmp_path / name)
    assert "No such file" in refusal_of(tmp_path / "nothing")
    assert "Is a directory" in refusal_of(tmp_path)


@pytest.mark.parametrize(
    ("change", "told"),
    [
        (lambda found, manifest: manifest.update(format=3), "newer release of Stormdesk"),
        (lambda found, manifest: manifest["migrations"].append(["cases", "9999_later"]), "cases.9999_later. Upgrade"),
        (lambda found, manifest: manifest["tables"]["cases_case"]["columns"].append("color"), "altered Stormdesk"),
        (lambda found, manifest: manifest["tables"].pop("cases_case"), "lacks the table cases_case"),
        (lambda found, manifest: found.pop("tables/cases_case.jsonl.gz"), "lacks the table cases_case"),
        (lambda found, manifest: manifest.pop("made_at"), "description cannot be read"),
        (lambda found, manifest: found.pop("secret-key"), "no secret key"),
        (lambda found, manifest: found.update({"documents/../secret-key": b"x"}), "holds a file named"),
        (lambda found, manifest: found.update({"documents.sha256": b"0  /elsewhere\n"}), "holds a file named"),
    ],
)
def test_right_checksums_do_not_excuse_the_wrong_contents(tmp_path, change, told):
    assert told in refusal_of(rewrite(FIRST_FORMAT, tmp_path / "other.tar", change))


def test_a_table_is_loaded_without_being_held_in_memory(db):
    lines = (b'[%d,"%s"]' % (key, b"x" * 10_000) for key in range(1, 2002))
    tracemalloc.start()
    try:
        rows.load(Logo, ["id", "source"], lines)
        assert tracemalloc.get_traced_memory()[1] < 5_000_000  # The table is 20 MB.
    finally:
        tracemalloc.stop()
    assert Logo.objects.count() == 2001
