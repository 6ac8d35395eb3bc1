import os
from argparse import ArgumentTypeError
from collections.abc import Callable
from typing import Any

from django.core.management.base import CommandError, CommandParser

from benchmark import postgresql, printing, scratch, suite
from benchmark.measuring import Failed, say
from config.management.base import OfficeCommand

_PARTS = ["pages", *suite.PARTS]


def _between(least: int, most: int) -> Callable[[str], int]:
    def read(typed: str) -> int:
        if not (typed.isdecimal() and least <= int(typed) <= most):
            raise ArgumentTypeError(f"give a whole number from {least} to {most}")
        return int(typed)

    return read


class Command(OfficeCommand):
    help = "Measures how fast this machine does the work that people wait for. It needs no office and changes none."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        add = parser.add_argument
        add("--cases", type=_between(1, 1_000_000), default=100_000, metavar="N", help="default: 100000")
        add("--json", action="store_true", help="print a list of names, values and limits")
        add("--part", choices=_PARTS, action="append", help="measure only this; may be repeated")
        add("--only", choices=["sqlite", "postgresql"], help="measure on one database")
        add("--postgresql", metavar="URL", help="a server to make the scratch database on; default: DATABASE_URL's")
        add("--rounds", type=_between(1, 1000), default=21, metavar="N", help="timings of each page; default: 21")
        add("--processor-time", action="store_true", help="leave out waiting, on a busy machine; with --only sqlite")
        add("--seconds", type=_between(1, 3600), default=60, metavar="N", help="for the 50 users; default: 60")

    def handle(self, *args: Any, only: str | None, **options: Any) -> None:
        sizes, results = {name: options[name] for name in ("cases", "rounds", "seconds")}, printing.Results()
        sizes["parts"] = options["part"] or _PARTS
        if options["processor_time"]:
            if only != "sqlite":
                raise CommandError("--processor-time would leave out PostgreSQL's own work. Add --only sqlite.")
            sizes["processor_time"] = True
        try:
            if only != "postgresql":
                say("On SQLite:")
                results["SQLite"] = scratch.measure(None, **sizes)
            if only != "sqlite":
                with postgresql.scratch_database(options["postgresql"] or os.environ.get("DATABASE_URL")) as url:
                    say("On PostgreSQL:")
                    results["PostgreSQL"] = scratch.measure(url, **sizes)
        except postgresql.Unavailable as reason:
            if only or options["postgresql"]:
                raise CommandError(f"PostgreSQL was not measured: {reason}.") from None
            say(f"PostgreSQL was not measured: {reason}.")
        except Failed as failure:
            raise CommandError(failure) from None
        finally:
            if results:
                self.stdout.write((printing.as_json if options["json"] else printing.as_table)(results))
