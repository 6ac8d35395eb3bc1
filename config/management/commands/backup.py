from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser

from cases.words import count
from config.management.base import OfficeCommand
from office.backup import routine, schema
from office.backup.writing import Backup


class Command(OfficeCommand):
    help = "Copies the database and documents as they stand at one moment. The portal can keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        what = "a new file, like office.tar; without one, a backup is added to the folder of nightly backups"
        parser.add_argument("file", metavar="FILE", type=Path, nargs="?", help=what)

    def handle(self, *args: Any, file: Path | None, **options: Any) -> None:
        if not schema.holds_an_office():
            raise CommandError(f"There is no office to back up in {settings.DATA_DIR}. Check --data.")
        if file:
            backup = Backup()
            backup.write_to(file)
            routine.note_success(backup)
        else:
            file, backup = routine.back_up()
        what = f"{count(backup.manifest.cases, 'case')} and {count(backup.documents, 'document')}"
        self.stdout.write(f"Backed up {what} to {file}. It holds private records and the office's key: keep it safe.")
        if backup.problem:
            raise CommandError(backup.problem)
