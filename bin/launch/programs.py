"""Finds the programs that the tests drive, installing Debian's package for any that is missing."""

import ctypes.util
import os
import shutil
from pathlib import Path

from launch import SetupError, apt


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


def _find(names: list[str]) -> str | None:
    # Debian keeps PostgreSQL's server programs off PATH, in a folder for each version.
    postgresql = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    search = os.pathsep.join([*os.get_exec_path(), *postgresql])
    return next(filter(None, (shutil.which(name, path=search) for name in names)), None)
