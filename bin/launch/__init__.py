"""What bin/start and bin/test share. Standard library only: it runs before anything is installed.

This file and the two scripts must stay readable by Python 3.6, so that an old Python gets advice, not a traceback.
"""

import sys
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(
        f"Stormdesk needs Python 3.11 or later, and this is Python {sys.version_info[0]}.{sys.version_info[1]}.\n"
        f"Install a newer one and name it when you start, for example: python3.13 {sys.argv[0]}"
    )

ROOT = Path(__file__).resolve().parents[2]


class SetupError(Exception):
    """Setup cannot go on. The message tells the person at the keyboard what to do."""


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
