"""The `stormdesk` command, which is also `manage.py`."""

import argparse
import io
import os
import sys


def main() -> None:
    # Sent to a file, Windows would write its own code page, and stop at the first name that is not in it.
    for stream in (sys.stdout, sys.stderr):
        if sys.platform == "win32" and isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Settings are read before any command parses its options, so these two are lifted out first.
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--data")
    parser.add_argument("--demo", action="store_true")
    options, rest = parser.parse_known_args()
    if options.data:
        os.environ["STORMDESK_DATA"] = options.data
    if options.demo:
        os.environ["STORMDESK_DEMO"] = "1"
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

    from django.core.management import execute_from_command_line

    execute_from_command_line(["stormdesk", *rest])
