import json
from contextlib import closing
from pathlib import Path
from typing import Any

from django.core.files.base import ContentFile
from django.core.management.base import CommandError, CommandParser
from django.utils import timezone

from accounts.models import Role, User
from accounts.refusals import Refused
from cases import clock, files
from cases.formatting import count, listed
from config.management.base import OfficeCommand
from office.imports import checks, running
from office.imports.columns import KINDS, NOUNS, columns_of, heading_key
from office.imports.reading import Reading, read
from office.imports.sheets import require_size

_REPORT_EVERY = 100
_JSON_NAMES = {"acres": "acres_as_sq_ft", "drainage": "drainage_sq_ft"}


class Command(OfficeCommand):
    help = "Brings in a spreadsheet of old records: every row or none, with no mail. A second run adds nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("kind", choices=list(KINDS))
        parser.add_argument("file", type=Path, help="a CSV file or an Excel workbook")
        parser.add_argument("--dry-run", action="store_true", help="print each record as read, and change nothing")
        parser.add_argument("--sheet", default="", help="the workbook's sheet (default: the one that fits best)")
        parser.add_argument(
            "--column", action="append", default=[], metavar="OURS=YOURS", help='remap a column: "Owner=Taxpayer"'
        )
        parser.add_argument("--as", dest="email", metavar="EMAIL", help="who imports (default: an administrator)")

    def handle(self, *args: Any, kind: str, file: Path, dry_run: bool, **options: Any) -> None:
        self.stderr.style_func = None  # Notes and progress go there too, and are not errors.
        if not dry_run:
            self.require_office()
        has_office = self.has_office()
        try:
            require_size(file.stat().st_size)
            content = file.read_bytes()
            reading = read(kind, content, sheet=options["sheet"], chosen=_chosen(kind, options["column"]))
            checks.check_rows(reading, clock.today() if has_office else timezone.localdate())
            if has_office:
                checks.check_against_office(reading)
            self._show(reading, records=dry_run)
            if dry_run:
                added = count(len(reading.new), NOUNS[kind])
                self.stderr.write(
                    f"This would import {added}." if has_office else "No office here: file checked alone."
                )
            else:
                self._import(reading, ContentFile(content, file.name), _actor(options["email"]))
        except OSError as error:
            raise CommandError(f"{file} could not be read: {error.strerror}.") from None
        except running.PartlyImported:
            raise
        except Refused as refusal:
            raise CommandError(f"{refusal.message} Nothing was imported.") from None

    def _show(self, reading: Reading, *, records: bool) -> None:
        for record in reading.records:
            if records and record.sound:
                stored = checks.as_stored(record)
                self.stdout.write(json.dumps({_JSON_NAMES.get(key, key): value for key, value in stored.items()}))
        for note in reading.notes:
            self.stderr.write(f"Note: {note}")
        if reading.problems:
            hint = [] if reading.records else ["To choose, use --column OURS=YOURS or --sheet NAME."]
            ending = f"The file has {count(len(reading.problems), 'problem')}."
            raise Refused("\n".join([*map(str, reading.problems), *hint, ending]))

    def _import(self, reading: Reading, content: "ContentFile[bytes]", actor: User) -> None:
        if reading.new:
            now = clock.now()
            document = files.store(content, name=content.name or "", by=actor, now=now)
            total, reported = len(reading.new), 0
            with closing(running.bring_in(reading, document, actor=actor, now=now)) as rows:
                for done in rows:
                    if done - reported >= _REPORT_EVERY:
                        self.stderr.write(f"{(reported := done):,} of {total:,} rows")
        self.stdout.write(running.outcome(reading))


def _chosen(kind: str, pairs: list[str]) -> dict[str, str]:
    columns, chosen = columns_of(kind), {}
    for pair in pairs:
        ours, equals, yours = pair.partition("=")
        column = next((each for each in columns if ours == each.key or heading_key(ours) in each.headings), None)
        if not (column and equals):
            names = listed((each.label for each in columns), "or")
            raise CommandError(f"--column takes OURS=YOURS, where OURS is {names}.")
        chosen[column.key] = yours.strip()
    return chosen


def _actor(email: str | None) -> User:
    if email:
        actor = User.objects.holding(Role.CLERK, Role.ADMINISTRATOR).filter(email__iexact=email).first()
    else:
        actor = User.objects.holding(Role.ADMINISTRATOR).order_by("pk").first()
    if not actor:
        raise Refused(f"{email} is not a clerk or administrator." if email else "Finish setting up the office first.")
    return actor
