"""Unpacks packages from conda-forge, with all that they need, into a folder. Needs py-rattler, but not root.

Usage: fetch_conda.py FOLDER CACHE PACKAGE...
"""

import asyncio
import sys
from pathlib import Path

import rattler  # type: ignore[import-not-found]


async def fetch(folder: Path, cache: Path, packages: list[str]) -> None:
    records = await rattler.solve(
        ["conda-forge"],
        packages,
        gateway=rattler.Gateway(cache_dir=cache / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, folder, cache_dir=cache / "packages", show_progress=False)


if __name__ == "__main__":
    try:
        asyncio.run(fetch(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]))
    except Exception as error:  # rattler's errors share no narrower base class.
        sys.exit(f"Could not download {', '.join(sys.argv[3:])}: {error}")
