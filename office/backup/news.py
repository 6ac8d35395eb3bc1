"""How the last backup went, in a sentence."""

from datetime import datetime

from django.utils import timezone
from django.utils.timesince import timesince

from cases.models import Office
from office.backup.tables import BackupState


def backup_news(made_at: datetime | None, office: Office, state: BackupState) -> str:
    if state.failed_at:
        good = f"The last good one was made {_ago(made_at)}." if made_at else "None has been made yet."
        return f"A backup failed {_ago(state.failed_at)}. {good}"
    if not made_at:
        return "No backup has been made yet."
    return f"The last backup was made {_ago(made_at)}{', but it had a problem' if office.backup_problem else ''}."


def _ago(moment: datetime) -> str:
    return "just now" if (timezone.now() - moment).total_seconds() < 60 else f"{timesince(moment, depth=1)} ago"
