from typing import Any

from django.core.management.base import CommandError, CommandParser

from accounts.models import Role, User
from cases import clock
from config.management.base import OfficeCommand
from office.accounts import two_factor


class Command(OfficeCommand):
    help = "Resets someone's two-factor sign-in, for when no administrator can sign in to do it."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("email", help="the address that they sign in with")

    def handle(self, *args: Any, email: str, **options: Any) -> None:
        self.require_office()
        if not (person := User.objects.filter(email__iexact=email.strip()).first()):
            known = ", ".join(each.email for each in User.objects.holding(Role.ADMINISTRATOR)) or "none"
            raise CommandError(f"No account has the address {email}. Administrators: {known}.")
        was_on = two_factor.unlock(person, now=clock.now())
        self.stdout.write(f"Two-factor sign-in {'is now' if was_on else 'was already'} off for {person}.")
        self.stdout.write(f"If the password is lost too, run `stormdesk changepassword {person.email}`.")
