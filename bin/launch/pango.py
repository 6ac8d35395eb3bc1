"""Finds or installs Pango, the system library that WeasyPrint needs to make a PDF."""

import os
import shutil
import subprocess
import sys

from launch import apt, conda_forge, say, virtualenv

DEBIAN_PACKAGES = ["libpango-1.0-0", "libpangoft2-1.0-0", "libharfbuzz-subset0"]
OTHER_INSTALLERS = {
    "dnf": "sudo dnf install pango",
    "pacman": "sudo pacman -S pango",
    "zypper": "sudo zypper install libpango-1_0-0",
    "apk": "sudo apk add pango font-dejavu",
    "pkg": "sudo pkg install pango",
}
REQUIRED = ["pango-1.0", "pangoft2-1.0"]
FAST = [*REQUIRED, "harfbuzz-subset"]  # Letters render without the last, but four times slower.

PRIVATE = virtualenv.FOLDER / "pango"
TRIED = virtualenv.FOLDER / "pango.tried"


def ensure() -> dict[str, str] | None:
    """Return the environment variables under which Pango loads, or None if it cannot be had."""
    found = _find(FAST)
    if found is not None:
        return found
    with virtualenv.locked():
        # One try only: later starts must not ask again or wait for a network.
        if not TRIED.exists():
            apt.install(DEBIAN_PACKAGES, "to make PDF letters")
            if _find(REQUIRED) is None and sys.platform == "linux":
                say("Downloading a private copy of Pango into .venv, to make PDF letters. This needs no password.")
                conda_forge.fetch(PRIVATE, ["pango"])
            TRIED.touch()
    return _find(REQUIRED)


def advice() -> str:
    if sys.platform == "darwin":
        return "With Homebrew, run this and start again:\n    brew install pango"
    commands = [command for installer, command in OTHER_INSTALLERS.items() if shutil.which(installer)]
    if apt.available():
        commands.insert(0, apt.command_for_people(DEBIAN_PACKAGES))
    first = f"Run this and start again:\n    {commands[0]}" if commands else "Install your system's pango package."
    return f"{first}\nOr delete {TRIED}, and the next start will try again by itself."


def _find(libraries: list[str]) -> dict[str, str] | None:
    candidates: list[dict[str, str]] = [{}]
    if sys.platform == "darwin":
        candidates.append(_search_first("DYLD_FALLBACK_LIBRARY_PATH", "/opt/homebrew/lib:/usr/local/lib:/usr/lib"))
    elif conda_forge.holds(PRIVATE, ["pango"]):
        candidates.append(_search_first("LD_LIBRARY_PATH", str(PRIVATE / "lib")))
    return next((variables for variables in candidates if _loads(libraries, variables)), None)


def _search_first(variable: str, folders: str) -> dict[str, str]:
    return {variable: os.pathsep.join(filter(None, [folders, os.environ.get(variable)]))}


def _loads(libraries: list[str], variables: dict[str, str]) -> bool:
    """Ask a new process, as the loader reads its variables only once. Importing WeasyPrint would take a second."""
    pattern = "lib{}.0.dylib" if sys.platform == "darwin" else "lib{}.so.0"
    probe = "import ctypes, sys; [ctypes.CDLL(name) for name in sys.argv[1:]]"
    command = [str(virtualenv.PYTHON), "-I", "-S", "-c", probe, *map(pattern.format, libraries)]
    return subprocess.run(command, env={**os.environ, **variables}, capture_output=True).returncode == 0
