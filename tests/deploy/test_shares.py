"""SQLite on a network drive. The table of mounts is a stand-in, since a test cannot mount a share."""

import runpy
from types import SimpleNamespace

import psutil
import pytest

from config import network_drives
from tests.shared.visitor import Visitor


@pytest.fixture
def share(tmp_path, monkeypatch):
    folder = tmp_path.resolve() / "village hall"
    mounts = [("/", "ext4"), (folder, "autofs"), (folder, "cifs"), (folder / "stick", "vfat")]
    table = [SimpleNamespace(mountpoint=str(path), fstype=kind) for path, kind in mounts]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: table)
    monkeypatch.setenv("STORMDESK_DATA", str(folder / "data"))
    monkeypatch.delenv("DATABASE_URL", raising=False)
    folder.mkdir()
    return folder


def start():
    return runpy.run_path(network_drives.__file__.replace("network_drives.py", "settings/deployment.py"))


def test_the_nearest_mount_decides_and_links_are_followed(share):
    (share.parent / "link").symlink_to(share)
    assert network_drives.is_on_a_share(share / "not" / "yet" / "made")
    assert network_drives.is_on_a_share(share.parent / "link" / "data")
    assert not network_drives.is_on_a_share(share / "stick" / "data")
    assert not network_drives.is_on_a_share(share.with_name("village hall 2"))


def test_a_new_office_is_refused_there_and_nothing_is_left_behind(share):
    with pytest.raises(SystemExit, match=r"is on a network drive.*--data"):
        start()
    assert list(share.iterdir()) == []


def test_an_office_that_is_already_there_opens(share):
    (share / "data").mkdir()
    (share / "data" / "stormdesk.sqlite3").touch()
    assert start()["DATABASE_ON_A_SHARE"]


def test_with_postgresql_the_documents_may_be_there(share, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "postgres:///never-opened")
    assert not start()["DATABASE_ON_A_SHARE"]


def test_only_an_administrator_is_asked_to_move_it(village, settings):
    def is_asked(user):
        return "off the network drive" in Visitor(user).open("/")

    assert not is_asked(village.administrator)
    settings.DATABASE_ON_A_SHARE = True
    assert is_asked(village.administrator) and not is_asked(village.reviewer)
