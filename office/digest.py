"""The morning digest: one email a day to each member of staff for whom something is waiting."""

from dataclasses import dataclass
from datetime import datetime, time
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from accounts.models import Role, User
from cases import clock, outbox
from cases.calendar import office_calendar
from cases.letters.wording import Wording, item, plain_text
from cases.models.office import Office, Subscription
from cases.words import count
from office.services.subscriptions import digest_key

say = Wording(Path(__file__).with_suffix(".toml"))
NOT_BEFORE = time(6)


@dataclass(frozen=True)
class Line:
    text: str
    path: str
    needs_action: bool = True  # Otherwise it goes along with the rest, but is no reason to write.


def readers_due(now: datetime) -> list[User]:
    """If the computer slept through the morning, the digest goes when it wakes."""
    today = clock.day_of(now)
    # The demo sweeps past days, of which the agenda knows nothing.
    if timezone.localtime(now).time() < NOT_BEFORE or today != clock.today():
        return []
    readers = list(User.objects.holding(*Role).filter(pk__in=_not_gathered(now).values("user")))
    return readers if readers and Office.load().mail_tested and office_calendar(today).is_working_day(today) else []


def gather_for(user: User, now: datetime) -> None:
    sections: dict[str, list[Line]] = import_string(settings.DIGEST_GATHERER)(user, now)
    waiting, today = sum(line.needs_action for lines in sections.values() for line in lines), clock.day_of(now)
    with transaction.atomic():
        if not _not_gathered(now).filter(user=user).update(gathered_on=today) or not waiting:
            return
        office = Office.load()
        listing = [
            {"type": "items", "heading": title, "items": [_item(line, office) for line in lines]}
            for title, lines in sections.items()
        ]
        link = office.link("/office/reminders/")
        text = say("morning_digest", day=today, things=count(waiting, "thing"), link=link)
        opening, *closing = text.blocks
        body, key = plain_text([opening, *listing, *closing]), f"{digest_key(user)}{today}"
        outbox.queue(user.email, text.title, body, now=now, key=key, user=user, for_staff=True, true_through=today)


def _not_gathered(now: datetime) -> QuerySet[Subscription]:
    return Subscription.objects.filter(wants_digest=True).exclude(gathered_on=clock.day_of(now))


def _item(line: Line, office: Office) -> dict[str, str]:
    return item(f"{' '.join(line.text.split())}\n  {office.link(line.path)}")
