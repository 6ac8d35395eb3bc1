"""A copy of the launch scripts on a machine whose programs only write down how they were called."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]


class Machine:
    def __init__(self, folder: Path) -> None:
        self.home = folder
        self.checkout = folder / "storm desk"
        self.venv = self.checkout / ".venv"
        self.path = folder / "path"
        self.log = folder / "calls"
        shutil.copytree(REPOSITORY / "bin", self.checkout / "bin")
        (self.checkout / "requirements.txt").touch()
        (self.checkout / "requirements-dev.txt").touch()
        (self.checkout / "requirements-lowest.txt").touch()
        self.path.mkdir()
        self.log.touch()

    def program(self, path: Path, then: str = "") -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'#!/bin/sh\necho "{path.name} $*" >> "{self.log}"\n{then}\n')
        path.chmod(0o755)

    def python(self, then: str = "") -> None:
        self.program(self.venv / "bin" / "python", then)

    def calls(self, words: str) -> list[str]:
        # Whole words only: the logged paths hold the name of the running test.
        pattern = rf"(?<!\w){re.escape(words)}(?![\w-])"
        return [line for line in self.log.read_text().splitlines() if re.search(pattern, line)]

    def run(self, script: str, *args: str, **env: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [sys.executable, str(self.checkout / "bin" / script), *args],
            cwd=self.home,
            env={"PATH": str(self.path), "PIP_NO_INDEX": "1", **env},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )


@pytest.fixture
def machine(tmp_path: Path) -> Machine:
    return Machine(tmp_path.resolve())
