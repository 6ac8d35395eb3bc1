"""How much one applicant may ask of the office. Anyone can make an account, so a new one gets less. Staff have none."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from math import ceil

from django.db.models import Q, QuerySet, Sum, Value
from django.db.models.functions import Greatest

from accounts import rate_limits
from accounts.models import User
from accounts.rate_limits import Charge, Limit
from accounts.refusals import Refused
from cases.clock import day_of
from cases.models import Audience, Document, Party

MB = 1024 * 1024
UNSENT_COUNT_FOR = timedelta(days=30)
_DAY = 24 * 60


@dataclass(frozen=True)
class Quota:
    megabytes: int  # In a day, and also waiting unsent.
    invitations: int  # In a day.
    new_cases: int  # Started in a day, and not filed.


NEW = Quota(megabytes=800, invitations=10, new_cases=10)
KNOWN = Quota(megabytes=3000, invitations=50, new_cases=40)


def is_known(user: User) -> bool:
    """Staff, or on a case that the office can see."""
    return bool(user.roles) or Party.objects.filter(user=user, case__opened_on__isnull=False).exists()


def megabytes(size: int) -> int:
    """A small file counts as one, which limits their number too."""
    return ceil(size / MB)


def unsent_uploads(now: datetime) -> QuerySet[Document]:
    unsent = Q(case=None) | Q(audience=Audience.PARTIES)
    return Document.objects.filter(unsent, uploaded_at__gt=now - UNSENT_COUNT_FOR)


def spend_on_upload(user: User | None, name: str, size: int, now: datetime) -> list[Charge]:
    """Returns what to give back if the file is not stored after all."""
    if not user or user.roles:
        return []
    most = _quota_of(user).megabytes
    waiting = unsent_uploads(now).filter(uploaded_by=user).aggregate(size=Sum(Greatest("size", Value(MB))))["size"]
    if (waiting or 0) + size > most * MB:
        raise Refused(
            f"{name} was not kept: an account may hold {most:,} MB of files that it has not sent to the office. "
            "Send what you have attached so far, or call the office."
        )
    charge = Limit(f"uploads from this account today, where the limit is {most:,} MB", most, _DAY), str(user.pk)
    rate_limits.spend(charge, amount=megabytes(size))
    return [charge]


def spend_on_invitation(user: User) -> None:
    if user.roles:
        return
    quota = _quota_of(user)
    what = f"invitations from this account today, where the limit is {quota.invitations}"
    shared = [(rate_limits.INVITATIONS_FROM_NEW_ACCOUNTS, "")] if quota is NEW else []
    rate_limits.spend((Limit(what, quota.invitations, _DAY), str(user.pk)), *shared)


def require_case_number(user: User, now: datetime) -> None:
    """Call with the number taken, since its lock makes the count exact, and before the user is on the case."""
    if user.roles:
        return
    most, today = _quota_of(user).new_cases, Party.objects.filter(user=user, started_on=day_of(now))
    if today.filter(case__opened_on=None).values("case").distinct().count() >= most:
        raise Refused(
            f"You have started {most} applications today that are not filed, which is the limit. "
            "Go on with one of those, or start this one tomorrow."
        )


def _quota_of(user: User) -> Quota:
    return KNOWN if is_known(user) else NEW
