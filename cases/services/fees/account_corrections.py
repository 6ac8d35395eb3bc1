"""A wrong line on the account is reversed and entered again. Each step's own letter gives the payer the balance."""

from datetime import date, datetime

from django.db.models import ManyToOneRel

from accounts.models import User
from accounts.refusals import Refused
from cases.access import CLERK, DESK, working_on
from cases.corrections import Change, mistaken, record_correction
from cases.formatting import dollars, long_date
from cases.models import AccountEntry
from cases.services.fees import account
from cases.services.fees.account import Kind


def title(entry: AccountEntry) -> str:
    return f"{entry.get_kind_display()} of {dollars(abs(entry.cents))} on {long_date(entry.happened_on)}"


def stands_alone(charge: AccountEntry) -> bool:
    """Not one that a filing, a contribution or a cost made. A line in its place would not be tied to that record."""
    links = [each for each in charge._meta.get_fields(include_hidden=True) if isinstance(each, ManyToOneRel)]
    return not any(each.related_model._base_manager.filter(**{each.field.name: charge}).exists() for each in links)


def strike(entry: AccountEntry, *, reason: str, actor: User, now: datetime) -> None:
    with working_on(entry.case, actor=actor, needs=DESK):
        account.reverse(entry, reason=reason, actor=actor, now=now)
        _record(entry, [mistaken(entry.get_kind_display(), entry.description)], reason, actor, now)


def correct_charge(
    entry: AccountEntry, *, cents: int, description: str, reason: str, confirmed: bool, actor: User, now: datetime
) -> None:
    with working_on(entry.case, actor=actor, needs=DESK) as case:
        if entry.kind != Kind.CHARGE or not stands_alone(entry):
            raise Refused("This line can only be struck.")
        account.reverse(entry, reason=reason, actor=actor, now=now)
        account.charge(case, cents=cents, description=description, confirmed=confirmed, actor=actor, now=now)
        changes = [
            Change("Amount", dollars(entry.cents), dollars(cents)),
            Change("For", entry.description, description),
        ]
        _record(entry, changes, reason, actor, now)


def correct_payment(
    entry: AccountEntry,
    *,
    cents: int,
    method: str,
    payer: str,
    reference: str,
    on: date,
    reason: str,
    confirmed: bool,
    actor: User,
    now: datetime,
) -> None:
    """It gets a new receipt."""
    with working_on(entry.case, actor=actor, needs=CLERK) as case:
        account.reverse(entry, reason=reason, actor=actor, now=now)
        paid = {"method": method, "payer": payer, "reference": reference}
        account.record_payment(case, cents=cents, **paid, on=on, confirmed=confirmed, actor=actor, now=now)
        changes = [
            Change("Amount", dollars(-entry.cents), dollars(cents)),
            Change("Paid by", entry.method, method),
            Change("From", entry.payer, payer),
            Change("Date paid", long_date(entry.happened_on), long_date(on)),
        ]
        if reference != entry.reference:  # The numbers stay on the two lines, since the timeline is public.
            changes.append(Change("Check or confirmation number", "as on the old line", "as on the new line"))
        _record(entry, changes, reason, actor, now)


def _record(entry: AccountEntry, changes: list[Change], reason: str, actor: User, now: datetime) -> None:
    changes, words = [each for each in changes if each.was != each.now], title(entry)
    record_correction(entry.case, words[0].lower() + words[1:], changes, reason=reason, actor=actor, now=now)
