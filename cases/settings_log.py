"""The record of who changed which setting. Call inside the change's transaction, and never pass a secret."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from accounts.models import User
from cases import clock
from cases.models.office import SettingsChange

Subject = SettingsChange.Subject
Difference = tuple[str, str, str]  # A label, what it was and what it became.


def record_change(
    subject: Subject, summary: str, found: Sequence[Difference] = (), *, actor: User, now: datetime | None = None
) -> None:
    SettingsChange.objects.create(
        subject=subject, summary=summary, differences=list(found), actor=actor, made_at=now or clock.now()
    )


def differences(before: Mapping[str, object], after: Mapping[str, object]) -> list[Difference]:
    rows = [(_label(name), _text(before.get(name)), _text(after.get(name))) for name in {**before, **after}]
    return [row for row in rows if row[1] != row[2]]


def _label(name: str) -> str:
    return name[:1].upper() + name[1:].replace("_url", " web address").replace("_", " ")


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return "" if value is None else str(value)
