"""Private copies of conda-forge's packages, inside .venv. This needs neither root nor conda."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from launch import virtualenv


def holds(folder: Path, packages: list[str]) -> bool:
    stamp = folder / "complete"
    return stamp.exists() and set(packages) <= set(stamp.read_text().split())


def fetch(folder: Path, packages: list[str]) -> bool:
    """Replace the folder with one that holds these packages, and return whether that worked."""
    shutil.rmtree(folder, ignore_errors=True)
    with tempfile.TemporaryDirectory(dir=virtualenv.FOLDER) as scratch:
        installer = [*virtualenv.PIP_INSTALL, "--only-binary=:all:", "--target", scratch, "py-rattler==0.30.0"]
        if subprocess.run(installer).returncode != 0:
            return False
        script, cache = Path(__file__).with_name("fetch_conda.py"), Path(scratch, "cache")
        command = [str(virtualenv.PYTHON), "-P", str(script), str(folder), str(cache), *packages]
        if subprocess.run(command, env={**os.environ, "PYTHONPATH": scratch}).returncode != 0:
            return False
    (folder / "complete").write_text("\n".join(packages))
    return True
