"""Unpacks conda-forge's Pango, with its libraries and fonts, into a folder. Needs py-rattler, but not root.

Usage: fetch_pango.py FOLDER CACHE
"""

import asyncio
import sys
from pathlib import Path

import rattler  # type: ignore[import-not-found]


async def fetch(folder: Path, cache: Path) -> None:
    records = await rattler.solve(
        ["conda-forge"],
        ["pango"],
        gateway=rattler.Gateway(cache_dir=cache / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, folder, cache_dir=cache / "packages", show_progress=False)


if __name__ == "__main__":
    try:
        asyncio.run(fetch(Path(sys.argv[1]), Path(sys.argv[2])))
    except Exception as error:  # rattler's errors share no narrower base class.
        sys.exit(f"Could not download Pango: {error}")
