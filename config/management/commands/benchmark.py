import json
from dataclasses import asdict
from typing import Any

from django.core.management.base import CommandParser

from config.management.base import OfficeCommand
from office import benchmark


class Command(OfficeCommand):
    help = "Measures how fast this machine does the work that people wait for. It needs no office and changes none."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--json", action="store_true", help="print a list of names, values and limits")

    def handle(self, *args: Any, **options: Any) -> None:
        measurements = benchmark.run()
        if options["json"]:
            self.stdout.write(json.dumps([asdict(each) for each in measurements], indent=2))
            return
        width = max(len(each.name) for each in measurements)
        for each in measurements:
            verdict = "within" if each.value <= each.limit else "OVER"
            self.stdout.write(f"{each.name:{width}}  {each.value:>8,g}  {verdict} the limit of {each.limit:,g}")
