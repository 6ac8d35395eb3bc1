"""The office's own settings, schedules and lists."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from django.core.mail import EmailMessage
from django.db import transaction

from accounts.models import Role, User
from accounts.refusals import Refused
from cases import fees
from cases.access import ADMINISTRATOR, Who
from cases.clock import day_of
from cases.letters.wording import plain_text
from cases.models import ClosedDay, Contact, ContributionRate, FeeRate, Office
from office import postman, smtp
from office.services import say
from reviews.models import StandardText

LIST_KEEPERS = Who("an administrator, clerk or reviewer", (Role.ADMINISTRATOR, Role.CLERK, Role.REVIEWER))
_NOT_SETTINGS = {"id", "is_demo", "setup_digest"}
_MAIL_SERVER = ("mail_host", "mail_port", "mail_security", "mail_username", "mail_password", "mail_from")


def change(changes: Mapping[str, Any], *, actor: User) -> None:
    """Running deadlines stay where they are: see `office.services.calendar`."""
    ADMINISTRATOR.require(actor)
    if not _NOT_SETTINGS.isdisjoint(changes):
        raise Refused("That is not a setting.")
    if "open_weekdays" in changes and not set() < set(changes["open_weekdays"]) <= set(range(5)):
        raise Refused("Choose at least one day from Monday to Friday.", field="open_weekdays")
    office = Office.load()
    mail_changed = any(name.startswith("mail_") and getattr(office, name) != value for name, value in changes.items())
    Office.objects.update(**{**changes, **({"mail_tested": False} if mail_changed else {})})


def send_test_mail(*, actor: User) -> None:
    """Until this succeeds, every letter goes to the print tray."""
    ADMINISTRATOR.require(actor)
    office = Office.load()
    text = say("test_mail", office=office.display_name)
    try:
        smtp.send(office, EmailMessage(" ".join(text.title.split()), plain_text(text.blocks), to=[actor.email]))
    except smtp.NotSent as failure:
        raise Refused(f"Your settings are saved, but the test did not go. {failure}") from failure
    if not Office.objects.filter(**{name: getattr(office, name) for name in _MAIL_SERVER}).update(mail_tested=True):
        raise Refused("Someone changed the mail settings during the test. Send it again.")
    postman.retry_now()


def close_on(day: date, name: str, *, actor: User) -> None:
    ADMINISTRATOR.require(actor)
    ClosedDay.objects.update_or_create(day=day, defaults={"name": name})


def reopen(closed: ClosedDay, *, actor: User) -> None:
    ADMINISTRATOR.require(actor)
    closed.delete()


def set_fee(item: str, *, effective_on: date, actor: User, **cents: int) -> None:
    """`cents` are any of flat_cents, per_acre_cents and per_hour_cents."""
    ADMINISTRATOR.require(actor)
    if item not in FeeRate.Item.values:
        raise Refused("That is not an item of the fee schedule.")
    _require_not_negative(**cents)
    FeeRate.objects.create(item=item, effective_on=effective_on, set_by=actor, **cents)


def set_fees(schedule: Mapping[str, Mapping[str, int]], *, effective_on: date, actor: User) -> None:
    """Adds a line for each item whose amounts differ from those in force on that day."""
    with transaction.atomic():
        in_force = fees.rates_on(effective_on)
        for item, cents in schedule.items():
            if item not in in_force or any(getattr(in_force[item], name) != value for name, value in cents.items()):
                set_fee(item, effective_on=effective_on, actor=actor, **cents)


def set_contribution_rate(*, practice: str, unit: str, cents: int, effective_on: date, actor: User) -> None:
    ADMINISTRATOR.require(actor)
    _require_not_negative(cents=cents)
    ContributionRate.objects.create(practice=practice, unit=unit, cents=cents, effective_on=effective_on, set_by=actor)


def _require_not_negative(**amounts: int) -> None:
    for name, cents in amounts.items():
        if cents < 0:
            raise Refused("Enter an amount that is not negative.", field=name)


def keep(entry: Contact | StandardText, *, actor: User) -> None:
    LIST_KEEPERS.require(actor)
    entry.save()


def discard(entry: Contact | StandardText, *, actor: User) -> None:
    """Letters and comments keep their own copy of what they used."""
    LIST_KEEPERS.require(actor)
    entry.delete()


@dataclass(frozen=True)
class SetupTask:
    page: str
    title: str
    done: bool
    why: str


def setup_tasks(now: datetime) -> list[SetupTask]:
    office = Office.load()
    return [
        SetupTask(
            "office",
            "Name, address and signer",
            bool(office.name and office.address and office.public_url and office.signer_name),
            "They go on every letter.",
        ),
        SetupTask(
            "calendar", "Open days and holidays", office.calendar_confirmed, "Every deadline is counted on them."
        ),
        SetupTask("mail", "Mail server", office.mail_tested, "Until a test succeeds, every letter must be printed."),
        SetupTask("fees", "Fees", bool(fees.rates_on(day_of(now))), "Applicants see them before they apply."),
        SetupTask(
            "contacts",
            "DNR and review authorities",
            all(Contact.objects.filter(kind=kind).exists() for kind in Contact.Kind),
            "They get copies of some letters.",
        ),
    ]
