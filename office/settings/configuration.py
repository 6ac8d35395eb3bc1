"""The office's details, calendar and mail server, and what is still to be set up."""

from calendar import day_name
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from django.core.mail import EmailMessage
from django.db import transaction

from accounts import encryption
from accounts.models import Role, User
from accounts.refusals import Refused
from cases import fees
from cases.access import ADMINISTRATOR, Who
from cases.clock import day_of
from cases.formatting import listed, long_date
from cases.letters.wording import plain_text
from cases.models import ClosedDay, Contact, Office
from cases.settings_log import Subject, differences, record_change
from office.mail import postman, smtp
from office.mail.wording import say
from office.today import subscriptions

LIST_KEEPERS = Who("an administrator, clerk or reviewer", (Role.ADMINISTRATOR, Role.CLERK, Role.REVIEWER))
_NOT_SETTINGS = {"id", "is_demo", "setup_digest", "logo", "logo_id"}
_MAIL_SERVER = ("mail_host", "mail_port", "mail_security", "mail_username", "mail_password", "mail_from")
_LONGEST_PASSWORD = 250  # Encrypted, it must fit its column.
_CALENDAR = ("open_weekdays", "holidays", "move_holidays_off_weekends", "calendar_confirmed")
_SUMMARIES = {
    Subject.OFFICE: "Changed the office's details",
    Subject.CALENDAR: "Changed the calendar",
    Subject.MAIL: "Changed the mail server",
}


@transaction.atomic
def change(changes: Mapping[str, Any], *, actor: User) -> None:
    """Running deadlines stay where they are: see `office.settings.calendar`."""
    ADMINISTRATOR.require(actor)
    if not _NOT_SETTINGS.isdisjoint(changes):
        raise Refused("That is not a setting.")
    if "open_weekdays" in changes and not set() < set(changes["open_weekdays"]) <= set(range(5)):
        raise Refused("Choose at least one day from Monday to Friday.", field="open_weekdays")
    office = Office.load()
    if "mail_password" in changes:
        changes = {**changes, "mail_password": _encrypted(changes["mail_password"], saved=office.mail_password)}
    mail_changed = any(name.startswith("mail_") and getattr(office, name) != value for name, value in changes.items())
    Office.objects.update(**{**changes, **({"mail_tested": False} if mail_changed else {})})
    for subject, summary in _SUMMARIES.items():
        after = {name: value for name, value in changes.items() if _subject_of(name) == subject}
        before = {name: getattr(office, name) for name in after}
        found = differences(_readable(before), _readable(after))
        if before.get("mail_password") != after.get("mail_password"):
            found.append(("Mail password", "(not shown)", "(changed)"))
        if found:
            record_change(subject, summary, found, actor=actor)


def _encrypted(password: str, *, saved: str) -> str:
    """Encrypting never gives the same text twice, so the same password keeps the one that it has."""
    if len(password.encode()) > _LONGEST_PASSWORD:
        raise Refused(f"A mail password can have up to {_LONGEST_PASSWORD} characters.", field="mail_password")
    with suppress(encryption.WrongKey):
        if saved and encryption.decrypt(saved) == password:
            return saved
    return encryption.encrypt(password) if password else ""


def _subject_of(name: str) -> Subject:
    return Subject.MAIL if name.startswith("mail_") else Subject.CALENDAR if name in _CALENDAR else Subject.OFFICE


def _readable(settings: Mapping[str, Any]) -> dict[str, Any]:
    shown = {name: value for name, value in settings.items() if name != "mail_password"}
    if "open_weekdays" in shown:
        shown["open_weekdays"] = [day_name[day] for day in shown["open_weekdays"]]
    return shown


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
    subscriptions.enroll(User.objects.holding(*Role))
    postman.retry_now()


@transaction.atomic
def close_on(day: date, name: str, *, actor: User) -> None:
    ADMINISTRATOR.require(actor)
    ClosedDay.objects.update_or_create(day=day, defaults={"name": name})
    record_change(Subject.CALENDAR, f"Closed the office on {long_date(day)}: {name}", actor=actor)


@transaction.atomic
def reopen(closed: ClosedDay, *, actor: User) -> None:
    ADMINISTRATOR.require(actor)
    closed.delete()
    record_change(Subject.CALENDAR, f"Removed the closed day {long_date(closed.day)}: {closed.name}", actor=actor)


@dataclass(frozen=True)
class SetupTask:
    page: str
    title: str
    done: bool
    why: str


def setup_tasks(now: datetime) -> list[SetupTask]:
    office, contacts = Office.load(), set(Contact.objects.values_list("kind", flat=True))
    details = {
        "a name": office.name,
        "the mailing address": office.address,
        "the web address": office.public_url,
        "a signer": office.signer_name,
    }
    copied = {"the DNR": Contact.Kind.DNR in contacts, "a review authority": Contact.Kind.REVIEW_AUTHORITY in contacts}
    return [
        _task_of_parts("office", "Name, address and signer", details, "They go on every letter."),
        SetupTask(
            "calendar", "Open days and holidays", office.calendar_confirmed, "Every deadline is counted on them."
        ),
        SetupTask("mail", "Mail server", office.mail_tested, "Until a test succeeds, every letter must be printed."),
        _task_of_parts(
            "fees",
            "Fees",
            {"fees in force today": fees.rates_on(day_of(now))},
            "Applicants see them before they apply.",
        ),
        _task_of_parts("contacts", "DNR and review authorities", copied, "They get copies of some letters."),
    ]


def _task_of_parts(page: str, title: str, parts: Mapping[str, object], why: str) -> SetupTask:
    missing = listed(name for name, given in parts.items() if not given)
    return SetupTask(page, title, not missing, f"{why} Still needed: {missing}." if missing else why)
