import signal
import sys
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import CommandError, CommandParser
from django.db import connection
from django.urls import reverse

from cases.models import IndexCard
from config import pango
from config.management.base import OfficeCommand
from config.server import listen
from config.starting import one_at_a_time
from demo.build import is_built, open_demo
from office import scheduler
from office.backup.schema import Schema
from office.settings import first_run, parameters


class Command(OfficeCommand):
    help = "Brings the database up to date and serves the portal."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)

    def learn_the_town(self) -> None:
        """Not until the database is up to date."""

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        with one_at_a_time():  # Another process may be halfway through a migration.
            self.has_office()
        try:
            server = listen(host, port)
        except (OSError, ValueError, OverflowError) as error:
            raise CommandError(f"Cannot listen on {host}, port {port}: {error}. Try another --port.") from None
        if sys.platform == "win32":
            pango.ensure(self.stdout.write)
        shown_host = "127.0.0.1" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
        address = f"http://{shown_host}:{getattr(server, 'effective_port', port)}"
        with one_at_a_time():
            self._migrate()
            parameters.keep_named_file()
            if settings.DEMO:
                self._open_demo(address)
            else:
                self._open_office(settings.PUBLIC_ADDRESS or address)
        if not settings.REDIS_URL:
            scheduler.start()
        self.stdout.write(f"Its data is in {settings.DATA_DIR}. Press Ctrl+C to stop.")
        self.stdout.flush()
        connection.close()
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        with suppress(KeyboardInterrupt):
            server.run()

    def _migrate(self) -> None:
        if not Schema.of_database().is_current:
            self.stdout.write("Preparing the database...")
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True, stdout=self.stdout)
        IndexCard.rewrite_outdated()  # An upgrade may have been cut short after its migrations.

    def _open_demo(self, address: str) -> None:
        if not is_built():
            self.stdout.write("Making the demo's cases. Only the first start takes this long...")
        open_demo(address)
        self.stdout.write(f"The Stormdesk demo is at {address}{reverse('demo')}")

    def _open_office(self, address: str) -> None:
        self.stdout.write(f"Stormdesk is at {address}/")
        if token := first_run.new_setup_token():
            link = address + reverse("set_up", args=[token])
            self.stdout.write(f"Set up your office here. The link works once:\n\n  {link}\n")
