"""Runs the suite in a process that is told of no real office: a new folder, a new database and no other setting."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmark.measuring import Failed, Measurement

_CODE = Path(__file__).resolve().parents[1]


def measure(database_url: str | None, **options: object) -> list[Measurement]:
    """On SQLite, unless given the URL of an empty PostgreSQL database."""
    ours = ("STORMDESK_", "DJANGO_", "DATABASE_URL", "REDIS_URL")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    with tempfile.TemporaryDirectory(prefix="stormdesk-benchmark-") as folder:
        environment |= {
            "STORMDESK_DATA": folder,
            "DJANGO_SETTINGS_MODULE": "config.settings.benchmark",
            "PYTHONPATH": str(_CODE),
            **({"DATABASE_URL": database_url} if database_url else {}),
        }
        command = [sys.executable, "-m", "benchmark", json.dumps(options)]
        done = subprocess.run(command, env=environment, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8")
    if done.returncode:
        raise Failed("The benchmark stopped, for the reason above.")
    return [Measurement(**each) for each in json.loads(done.stdout)]
