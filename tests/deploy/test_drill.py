import subprocess
import sys

import pytest
from launch import ROOT, checks


@pytest.mark.slow
@pytest.mark.services
def test_everything_holds_in_the_fault_drill():
    environment = checks.without_live_office() | {"PYTHONPATH": str(ROOT / "bin")}
    drill = subprocess.run([sys.executable, "-m", "tests.drill"], cwd=ROOT, env=environment, stdout=subprocess.PIPE)
    assert (drill.returncode, drill.stdout.splitlines()[-1]) == (0, b"Everything held."), drill.stdout.decode()
