"""The office's contacts and its library of standard texts."""

from typing import Any

from django.db import transaction
from django.forms.models import model_to_dict

from accounts.models import User
from cases.models import Contact
from cases.settings_log import Subject, differences, record_change
from office.settings.configuration import LIST_KEEPERS
from reviews.models import StandardText


@transaction.atomic
def keep(entry: Contact | StandardText, *, actor: User) -> None:
    LIST_KEEPERS.require(actor)
    before = type(entry).objects.filter(pk=entry.pk).first()
    entry.save()
    if found := differences(_columns(before) if before else {}, _columns(entry)):
        record_change(Subject.LISTS, f"{'Changed' if before else 'Added'} {_named(entry)}", found, actor=actor)


@transaction.atomic
def discard(entry: Contact | StandardText, *, actor: User) -> None:
    """Letters and comments keep their own copy of what they used."""
    LIST_KEEPERS.require(actor)
    record_change(Subject.LISTS, f"Removed {_named(entry)}", differences(_columns(entry), {}), actor=actor)
    entry.delete()


def _columns(entry: Contact | StandardText) -> dict[str, Any]:
    return model_to_dict(entry, exclude=["id"])


def _named(entry: Contact | StandardText) -> str:
    return f"the contact {entry.name}" if isinstance(entry, Contact) else f"the standard text “{entry.title}”"
