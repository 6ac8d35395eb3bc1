from contextlib import AbstractContextManager
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError, connection

from accounts.refusals import Refused
from cases.models.office import Office, WrongMode
from office.backup import replacing, schema
from office.settings import parameters


class OfficeCommand(BaseCommand):
    """A command that works on one office's data."""

    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        # `config.command` has already acted on these. They are here for --help.
        parser.add_argument("--data", metavar="DIR", help="the folder with the office's database and documents")
        parser.add_argument("--demo", action="store_true", help="use the made-up demo office")

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            with self.using_the_office():
                self.learn_the_town()
                return super().execute(*args, **options)
        except (WrongMode, Refused) as refusal:
            raise CommandError(refusal) from None
        except DatabaseError as error:
            raise CommandError(f"The database could not be used: {error}") from None

    def using_the_office(self) -> AbstractContextManager[None]:
        return replacing.in_use()

    def learn_the_town(self) -> None:
        if settings.TOWN_PARAMETERS and schema.holds_an_office() and schema.Schema.of_database().is_current:
            parameters.keep_named_file()

    def require_office(self) -> None:
        if not self.has_office():
            raise CommandError(f"There is no office in {settings.DATA_DIR}. Check --data, or run `serve` first.")

    def has_office(self) -> bool:
        """Also refuses the other mode's database, before anything has changed it."""
        if Office._meta.db_table not in connection.introspection.table_names():
            return False
        marked = Office.objects.values_list("is_demo", flat=True).first()
        if marked is not None:
            Office.check_mode(marked)
        return marked is not None
