from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser

from cases.formatting import count
from config.management.base import OfficeCommand
from office.backup import age, choices, routine, schema
from office.backup.places import Folder
from office.backup.writing import Backup


class Command(OfficeCommand):
    help = "Copies the database and documents as they stand at one moment. The portal can keep running."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        what = "a new file, like office.tar; without one, a backup is added to the folder of nightly backups"
        parser.add_argument("file", metavar="FILE", type=Path, nargs="?", help=what)
        parser.add_argument("--no-encryption", action="store_true", help="write FILE as a plain tar, in format 1")
        parser.add_argument("--encrypt-kept", action="store_true", help="first encrypt the backups already kept")

    def handle(self, *args: Any, file: Path | None, no_encryption: bool, encrypt_kept: bool, **options: Any) -> None:
        if not schema.holds_an_office():
            raise CommandError(f"There is no office to back up in {settings.DATA_DIR}. Check --data.")
        if no_encryption and not file:
            raise CommandError("--no-encryption needs a FILE. The nightly backups stay encrypted.")
        if encrypt_kept:
            routine.encrypt_kept()
            self.stdout.write("The backups already kept are encrypted.")
        if file:
            address, backup = str(file), Backup(choices.load(), encrypt=not no_encryption)
            backup.write_to(file)
            routine.note_success(backup, left_disk=not Folder(file.parent).is_on_records_disk())
        else:
            address, backup = routine.back_up()
        what = f"{count(backup.manifest.cases, 'case')} and {count(backup.documents, 'document')}"
        self.stdout.write(f"Backed up {what} to {address}.")
        if backup.key:
            self.stdout.write(f"It is encrypted. On another computer it needs recovery sheet {age.label(backup.key)}.")
        else:
            why = "" if no_encryption else " To encrypt backups, print the recovery sheet in Settings, under Backups."
            self.stdout.write(f"It is not encrypted, and holds private records and keys: keep it safe.{why}")
        if backup.problem:
            raise CommandError(backup.problem)
