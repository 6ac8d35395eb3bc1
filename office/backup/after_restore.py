"""What a restored office puts right before its sweep and mail start again."""

from collections.abc import Collection, Mapping
from datetime import date, datetime

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import User
from accounts.refusals import Refused
from cases import outbox
from cases.access import ADMINISTRATOR, not_own_case
from cases.clock import day_of
from cases.formatting import count, date_and_time
from cases.models import Counter, Mail, Office
from cases.restore_pause import held_office
from cases.settings_log import Subject, record_change
from office.letters import emailed_letters
from office.mail import postman
from reviews.models import Application


def held_since() -> datetime:
    office = held_office().first()
    if not (office and office.held_since):
        raise Refused("The office is not being held. Its deadlines and mail run as usual.")
    return office.held_since


def about_to_lapse(user: User, today: date) -> QuerySet[Application]:
    return Application.objects.past_due(today).filter(not_own_case(user)).order_by("period__due_on", "pk")


def mail_in_doubt(user: User, since: datetime) -> QuerySet[Mail]:
    """It was waiting when the backup was made, so it has probably gone since."""
    on_own_case = postman.queued().exclude(case=None).exclude(not_own_case(user))
    return postman.queued().filter(queued_at__lte=since).exclude(pk__in=on_own_case)


def last_numbers(since: datetime, today: date) -> dict[str, int]:
    """For each series, such as SW-2027, in which numbers may have been given out after the backup."""
    known = dict(Counter.objects.values_list("name", "last"))
    prefixes = sorted({name.rpartition("-")[0] for name in known})
    names = [f"{prefix}-{year}" for year in range(day_of(since).year, today.year + 1) for prefix in prefixes]
    return {name: known.get(name, 0) for name in names}


@transaction.atomic
def skip_numbers(last: Mapping[str, int], *, actor: User, now: datetime) -> None:
    """So that no new case or receipt gets a number that is already on someone's paper."""
    ADMINISTRATOR.require(actor)
    moved = []
    for name in last_numbers(held_since(), day_of(now)).keys() & last.keys():
        counter, _ = Counter.objects.select_for_update().get_or_create(name=name)
        if last[name] < counter.last:
            raise Refused(f"{name}-{counter.last:04} is on record, so enter {counter.last} or more.", field=name)
        if last[name] > counter.last:
            moved.append((name, str(counter.last), str(last[name])))
            counter.last = last[name]
            counter.save()
    if moved:
        record_change(Subject.OFFICE, "Skipped numbers given out after the backup", sorted(moved), actor=actor, now=now)


@transaction.atomic
def release(*, lapses_seen: Collection[int], already_went: Collection[int], actor: User, now: datetime) -> None:
    """`lapses_seen` are the applications that the page listed, so that none lapses unseen."""
    ADMINISTRATOR.require(actor)
    held_office().select_for_update().first()  # Two administrators take turns.
    since, lapsing = held_since(), about_to_lapse(actor, day_of(now))
    if unseen := lapsing.exclude(pk__in=lapses_seen).count():
        raise Refused(
            f"Time has run out on {count(unseen, 'more application')} since you opened this page. Look again."
        )
    went = mail_in_doubt(actor, since).filter(pk__in=already_went)
    went.filter(carries_secret=True).update(body=outbox.LINK_NOT_KEPT)
    for mail in went.exclude(letter=None):
        emailed_letters.accepted(mail, since)
    not_repeated = went.update(state=Mail.State.SENT, sent_at=since, error="")
    Office.objects.update(held_since=None)
    summary = (
        f"Released the office, restored from its backup of {date_and_time(since)}, with "
        f"{count(lapsing.count(), 'application')} past due and {count(not_repeated, 'email')} not sent again"
    )
    record_change(Subject.OFFICE, summary, actor=actor, now=now)
    outbox.wake()
