"""Keeps .venv working and in step with the pinned requirements."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from launch import ROOT, SetupError, apt, say

FOLDER = (ROOT / ".venv").resolve()
PYTHON = FOLDER / "bin" / "python"
PIP_INSTALL = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-input"]


def ensure(*names: str) -> None:
    """Install the named requirements files. When they are already in, this only reads a few small files."""
    if sys.platform == "win32":
        raise SetupError("This script does not run on Windows. docs/server/running.md has three commands that do.")
    files = [ROOT / name for name in names]
    with locked():
        if not _moved() and all(_is_installed(file) for file in files):
            return
        if _moved() or not _succeeds(PYTHON, "-m", "pip", "--version"):
            _create()
        _install(files)


@contextmanager
def locked() -> Iterator[None]:
    """Make a second script wait, so that two never install at once."""
    import fcntl  # Windows has none, and must get as far as its message.

    # The lock is on a folder that outlives .venv.
    descriptor = os.open(ROOT / "bin", os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say("Waiting for another start to finish setting up.")
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _stamp(file: Path) -> Path:
    return FOLDER / f"{file.stem}.stamp"


def _fingerprint(file: Path) -> str:
    # A system upgrade can point the same link at a newer Python, which sees none of the packages.
    return hashlib.sha256(file.read_bytes() + os.fsencode(PYTHON.resolve())).hexdigest()


def _is_installed(file: Path) -> bool:
    return PYTHON.exists() and _stamp(file).exists() and _stamp(file).read_text() == _fingerprint(file)


def _moved() -> bool:
    """Installed commands have the folder's path written into them, so they break when it moves."""
    config = FOLDER / "pyvenv.cfg"
    lines = config.read_text(encoding="utf-8").splitlines() if config.exists() else []
    return any(line.startswith("command = ") and not line.endswith(f" {FOLDER}") for line in lines)


def _succeeds(*command: str | Path) -> bool:
    try:
        return subprocess.run(command, capture_output=True).returncode == 0
    except OSError:
        return False


def _create() -> None:
    # If this script was itself started from .venv, that Python is about to be removed.
    python = os.path.realpath(sys.executable) if Path(sys.prefix).resolve() == FOLDER else sys.executable
    if not _succeeds(python, "-c", "import ensurepip, venv"):
        packages = [f"python{sys.version_info[0]}.{sys.version_info[1]}-venv"]
        if not apt.install(packages, "to make its Python environment"):
            raise SetupError(
                "This Python cannot make a virtual environment. On Debian or Ubuntu, run this and start again:\n"
                f"    {apt.command_for_people(packages)}"
            )
    say("Rebuilding .venv, which was moved or left unfinished." if FOLDER.exists() else "Creating .venv.")
    if subprocess.run([python, "-m", "venv", "--clear", FOLDER]).returncode != 0:
        raise SetupError(f"Could not create {FOLDER}. Check that you may write there and that the disk has room.")


def _install(files: list[Path]) -> None:
    say("Installing Python packages. The first time takes a minute or two.")
    for file in files:
        _stamp(file).unlink(missing_ok=True)
    _forget_unfinished_packages()
    if subprocess.run([*PIP_INSTALL, *(f"--requirement={file}" for file in files)]).returncode != 0:
        raise SetupError("Could not install the Python packages. Check the internet connection and start again.")
    # pip compiles only what it has just installed. A few packages ship files that do not compile, which is harmless.
    _succeeds(PYTHON, "-m", "compileall", "-qq", "-j0", FOLDER / "lib")
    for file in files:
        _stamp(file).write_text(_fingerprint(file))


def _forget_unfinished_packages() -> None:
    """An interrupted pip can leave a package that it takes for installed. It writes these two files last."""
    for record in FOLDER.glob("lib/python*/site-packages/*.dist-info"):
        if not ((record / "INSTALLER").exists() and (record / "RECORD").exists()):
            shutil.rmtree(record)
