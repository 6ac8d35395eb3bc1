import os
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser

from cases.formatting import count, date_and_time
from config.management.base import OfficeCommand
from office.audit import findings
from office.backup import choices, reading, restoring, sources


class Command(OfficeCommand):
    help = "Brings an office back from a backup, into SQLite or the PostgreSQL database that DATABASE_URL names."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "file", metavar="FILE", help="a backup, one of the nightly ones, or its address in a bucket"
        )
        parser.add_argument(
            "--key", metavar="FILE", type=Path, help="on another computer: a text file with the recovery sheet's key"
        )
        parser.add_argument("--replace", action="store_true", help="replace the office here, keeping a safety copy")
        parser.add_argument(
            "--keep-links",
            action="store_true",
            help="for a move, when nothing has happened since the backup: keep invitations, codes, feeds and tokens",
        )
        parser.add_argument("--check", action="store_true", help="only check the backup, and change nothing")

    def using_the_office(self) -> AbstractContextManager[None]:
        return nullcontext()  # A check needs no office, and a restore takes it for itself alone.

    def learn_the_town(self) -> None:
        """The backup says which town it is."""

    def handle(
        self, *args: Any, file: str, key: Path | None, replace: bool, keep_links: bool, check: bool, **options: Any
    ) -> None:
        settings.DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
        typed_keys = sources.keys_from(key) if key else []
        # A check with a key is a test of that key, which this computer's own must not pass for it.
        own_keys = [] if check and key else choices.keys_in_the_data_folder()
        with reading.opened(*sources.locate(file), choices.unique(*typed_keys, *own_keys)) as archive:
            found = archive.manifest
            what = f"{count(found.cases, 'case')} and {count(archive.documents, 'document')}"
            self._say(
                f"{found.office or 'The office'} on {date_and_time(found.made_at)}: {what}. Every checksum is right."
            )
            if archive.faults:
                lost = count(archive.faults, "more document")
                self._say(f"It lists {lost} as lost or damaged already. Its faults.txt names them.")
            if check:
                return
            if found.demo != settings.DEMO and not os.environ.get("STORMDESK_DATA"):
                raise CommandError(
                    "This is the demo: add --demo." if found.demo else "This is no demo: leave out --demo."
                )
            restoring.restore(archive, replace=replace, keep_links=keep_links, typed_keys=typed_keys, say=self._say)
            warnings = list(restoring.differences(archive))
        findings.audit_and_say(self._say)
        self._say(
            f"Restored. Start Stormdesk{' with --demo' if found.demo else ''} and sign in as an administrator. "
            "No email goes and no lapse is recorded until you have looked at what fell due and released the office."
        )
        if not keep_links:
            self._say("Every invitation, printed code, calendar link and API token has been ended. Make new ones.")
        self._say(restoring.next_backups())
        for warning in warnings:
            self.stderr.write(warning)

    def _say(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()
