"""Pango, which draws the letters, on Windows. It has no package manager there to ask, and pip cannot bring it."""

import asyncio
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

_VARIABLE = "WEASYPRINT_DLL_DIRECTORIES"
# WeasyPrint's own choices, which the variable replaces.
_INSTALLERS = (r"C:\msys64\ucrt64\bin", r"C:\msys64\mingw64\bin", r"C:\Program Files\GTK3-Runtime Win64\bin")
_PATIENCE_SECONDS = 10 * 60


def point_to() -> None:
    """Tell WeasyPrint where to look, in this process and its children. One folder only, so that builds never mix."""
    if not os.environ.get(_VARIABLE):
        private = [_private() / "Library" / "bin"] if (_private() / "complete").exists() else []
        folders = [*private, Path(sys.base_prefix, "Library", "bin"), *map(Path, _INSTALLERS)]
        if found := next((each for each in folders if any(each.glob("*pangoft2-1.0-0.dll"))), None):
            os.environ[_VARIABLE] = str(found)
            # It asks for conda-forge's libraries without ".dll", and only a search of PATH adds that.
            os.environ["PATH"] = os.pathsep.join([str(found), *os.get_exec_path()])


def ensure(say: Callable[[str], object]) -> None:
    """Download a private copy if the computer has none. That needs no administrator."""
    if os.environ.get(_VARIABLE):
        return
    folder = _private()
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not (folder / "complete").exists():
                say(f"Downloading Pango, which draws the letters, from conda-forge into {folder}...")
                shutil.rmtree(folder, ignore_errors=True)
                asyncio.run(asyncio.wait_for(_download(folder), _PATIENCE_SECONDS))
                (folder / "complete").touch()
    except Exception as error:  # rattler's errors share no narrower base class.
        say(
            f"Pango could not be downloaded: {str(error).strip() or 'it took too long.'}\n"
            "Letters will have no PDFs until it is here. The next start tries again."
        )
    point_to()


def _private() -> Path:
    return Path.home() / "stormdesk" / "pango"


async def _download(folder: Path) -> None:
    import rattler  # Installed only on Windows.

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache:
        records = await rattler.solve(
            ["conda-forge"],
            ["pango"],
            gateway=rattler.Gateway(cache_dir=Path(cache, "index")),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, folder, cache_dir=Path(cache, "packages"), show_progress=False)
