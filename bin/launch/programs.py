"""Finds the programs that the tests drive, installing Debian's or conda-forge's package for any that is missing."""

import ctypes.util
import os
import shutil
from pathlib import Path

from launch import SetupError, apt, conda_forge, say, virtualenv

# Each program that only the slow proofs drive, and its package on conda-forge.
FOR_PROOFS = {
    "verapdf": "verapdf",
    "docker-compose": "docker-compose",
    "caddy": "caddy",
    "wget": "wget",
    "weed": "seaweedfs",
}
PRIVATE = virtualenv.FOLDER / "programs"


def require(names: list[str], package: str) -> str:
    """Return the path of the first of these programs that exists."""
    path = _find(names)
    if path is None and apt.install([package], "for the tests"):
        path = _find(names)
    if path is None:
        raise SetupError(
            f"The tests need {names[0]} on PATH. On Debian or Ubuntu, run:\n    {apt.command_for_people([package])}"
        )
    return path


def path_for_proofs() -> str:
    """Return a PATH that has every program of the slow proofs. The machine's own copies come first."""
    missing = {name: package for name, package in FOR_PROOFS.items() if not shutil.which(name)}
    packages = list(missing.values())
    with virtualenv.locked():
        if missing and not conda_forge.holds(PRIVATE, packages):
            say(f"Downloading {', '.join(packages)} from conda-forge into .venv, for the slow proofs.")
            if not conda_forge.fetch(PRIVATE, packages):
                raise SetupError(f"The slow proofs need {', '.join(missing)}. Put them on PATH, or try again.")
    return os.pathsep.join([*os.get_exec_path(), str(PRIVATE / "bin")])


def chromium() -> str:
    chosen = os.environ.get("CHROMIUM")
    if not chosen:
        return require(["chromium", "chromium-browser", "google-chrome"], "chromium")
    path = shutil.which(chosen)
    if path is None:
        raise SetupError(f"CHROMIUM is set to {chosen}, which is not a program.")
    return os.path.abspath(path)


def prepare_playwright() -> None:
    """Playwright brings its own Node, which needs a library that a minimal Debian lacks."""
    if apt.available() and ctypes.util.find_library("atomic") is None:
        apt.install(["libatomic1"], "for the browser tests")
    # The tests use it where they can, for a third of the full browser's work. Not worth asking for a password.
    if apt.available() and os.geteuid() == 0 and _find(["chromium-headless-shell"]) is None:
        apt.install(["chromium-headless-shell"], "to make the browser tests quicker")


def _find(names: list[str]) -> str | None:
    # Debian keeps PostgreSQL's server programs off PATH, in a folder for each version. PgBouncer is in sbin.
    postgresql = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    search = os.pathsep.join([*os.get_exec_path(), *postgresql, "/usr/sbin"])
    return next(filter(None, (shutil.which(name, path=search) for name in names)), None)
