"""Offices that take most of a minute to make. The workers of one run share them, and a test uses only its own copy."""

import os
import shutil

from filelock import FileLock

from tests.backup.steps import FIRST_FORMAT, stormdesk


def first_format(tmp_path_factory):
    """A folder with the first format's backup restored in `office`, and backed up again as `todays.tar`."""

    def restore(folder):
        assert "Restored." in stormdesk(folder / "office", "restore", FIRST_FORMAT, "--replace")
        stormdesk(folder / "office", "backup", folder / "todays.tar")

    return _once(tmp_path_factory, "first-format", restore)


def demo(tmp_path_factory):
    """The demo's data folder, as its first start leaves it."""

    def build(folder):
        stormdesk(folder, "migrate", "--demo")
        stormdesk(folder, "shell", "--demo", "-c", "from demo.build import open_demo; open_demo('https://a.example')")

    return _once(tmp_path_factory, "demo", build)


def _once(tmp_path_factory, name, make):
    own = tmp_path_factory.getbasetemp()
    folder = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / f"once-{name}"
    made = folder.with_suffix(".made")
    with FileLock(folder.with_suffix(".lock")):
        if not made.exists():
            shutil.rmtree(folder, ignore_errors=True)  # What a failed try left.
            make(folder)
            made.touch()
    return folder
