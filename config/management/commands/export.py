from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from cases import clock
from cases.formatting import count
from cases.models import Case, Letter
from config.management.base import OfficeCommand
from office.exports.package import Export, require_empty


class Command(OfficeCommand):
    help = "Writes every record as CSV, with each case's documents and letters in a folder of its own."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("folder", metavar="DIR", type=Path, help="a new or empty folder")

    def handle(self, *args: Any, folder: Path, **options: Any) -> None:
        self.stderr.style_func = None  # Progress goes there, and is not an error.
        self.require_office()
        try:
            require_empty(folder)
            export = Export(clock.today(), self._report)
            export.write_to(folder)
        except OSError as error:
            raise CommandError(f"The export could not be written to {folder}: {error.strerror}.") from None
        cases, letters = (len(export.tables[model].rows) for model in (Case, Letter))
        what = f"{count(cases, 'case')}, {count(letters, 'letter')}"
        self.stdout.write(f"Wrote {what} and {count(len(export.tables), 'table')} to {folder}. Start with README.txt.")
        if export.missing:
            raise CommandError(f"{count(len(export.missing), 'file')} could not be copied whole. See MISSING.txt.")

    def _report(self, stage: str, done: int, total: int) -> None:
        self.stderr.write(f"{stage}: {done:,} of {total:,}" if total else stage)
