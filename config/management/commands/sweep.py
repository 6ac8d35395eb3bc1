from typing import Any

from django.core.management.base import CommandError

from cases import clock
from cases.formatting import count
from cases.restore_pause import is_held
from config.management.base import OfficeCommand
from office import background
from office.mail import postman


class Command(OfficeCommand):
    help = "Records lapses and expiries, and sends the reminders and mail that are due. Safe to repeat."

    def handle(self, *args: Any, **options: Any) -> None:
        self.require_office()
        if is_held():
            raise CommandError("This office was restored. Nothing is swept or sent until an administrator releases it.")
        failures = background.sweep()
        background.tidy(clock.now())
        postman.retry_now()
        sent = background.drain_outbox()
        self.stdout.write(f"Sent {count(sent, 'email')}; {postman.failed().count()} could not be sent.")
        if failures:
            raise CommandError(f"The sweep failed on {count(failures, 'case')}. The log above says why.")
