from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.core.management.commands import migrate

from accounts.refusals import Refused
from office.audit import findings
from office.backup import folder, replacing, schema
from office.settings import parameters


class Command(migrate.Command):
    help = "Backs the office up, and then brings its database up to date."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--no-backup", action="store_true", help="go on without backing the office up first")

    def handle(self, *args: Any, **options: Any) -> None:
        only_looks = options["plan"] or options["check_unapplied"] or options["prune"]
        try:
            with replacing.in_use():
                if not (only_looks or options["no_backup"]):
                    self._back_up(may_go_back=bool(options["migration_name"]))
                if not (only_looks or options["app_label"]):
                    schema.create_if_empty()
                is_upgrade = not only_looks and schema.holds_an_office() and not schema.Schema.of_database().is_current
                super().handle(*args, **options)
                if not only_looks and schema.holds_an_office() and schema.Schema.of_database().is_current:
                    parameters.keep_named_file()
                    if is_upgrade:
                        findings.audit_and_say(self.stdout.write)
        except Refused as refusal:
            raise CommandError(refusal.message) from None

    def _back_up(self, *, may_go_back: bool) -> None:
        if not schema.holds_an_office() or (schema.Schema.of_database().is_current and not may_go_back):
            return
        try:
            path = folder.keep_before_upgrade()
        except Refused as refusal:
            advice = "Nothing was upgraded. Put that right, or run `stormdesk migrate --no-backup`."
            raise Refused(f"{refusal.message} {advice}") from refusal
        self.stdout.write(f"The office as it was before this upgrade is kept in {path}.")
