from itertools import chain
from typing import Any

from django.core.management import CommandError

from cases import clock
from cases.formatting import count
from config.management.base import OfficeCommand
from office.audit import findings


class Command(OfficeCommand):
    help = "Lists records that contradict each other, and gives staff a task for each. Exits with 1 if there are any."

    def handle(self, *args: Any, **options: Any) -> None:
        self.require_office()
        now, found = clock.now(), 0
        in_records = ((each.case, each.text) for each in findings.audit_records(now))
        for case, text in chain(in_records, findings.audit_standings(now)):
            self.stdout.write(f"{case.number}: {text}")
            found += 1
        if found:
            raise CommandError(f"The audit found {count(found, 'contradiction')}.")
        self.stdout.write("The audit found no contradictions.")
