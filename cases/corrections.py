"""What every correction leaves behind: the old value, who and why on the timeline, and word to whoever was misled."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Any, NamedTuple

from django.db.models import Model

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases.formatting import date_and_time, dollars, long_date
from cases.letters import checking, issuing
from cases.letters.layout import Recipient
from cases.letters.wording import say
from cases.models import Case, Delivery, Event, Letter
from cases.services.fees.account import with_balance
from cases.timeline import record
from ordinance.law import figure_text

BLANK = "(blank)"


class Change(NamedTuple):
    label: str
    was: str
    now: str

    def __str__(self) -> str:
        return f"{self.label}: was {self.was}, now {self.now}"


def mistaken(label: str, was: str) -> Change:
    return Change(label, was, "Entered by mistake")


def changes_between(before: Mapping[str, str], after: Mapping[str, str]) -> list[Change]:
    return [Change(label, was, after[label]) for label, was in before.items() if was != after[label]]


def require_reason(reason: str) -> None:
    require_text(reason, "Say why this is being corrected.", field="reason")


def change_fields(row: Model, values: Mapping[str, Any], labels: Mapping[str, str]) -> list[Change]:
    """Sets and saves those of the labeled fields that are given and differ."""
    differing = [name for name in labels if name in values and values[name] != getattr(row, name)]
    before = [_shown(row, name) for name in differing]
    for name in differing:
        setattr(row, name, values[name])
    if differing:
        row.save()
    return [Change(labels[name], was, _shown(row, name)) for name, was in zip(differing, before, strict=True)]


def record_correction(
    case: Case,
    what: str,
    changes: Sequence[Change],
    *,
    reason: str,
    told: Iterable[Letter | None] = (),
    effect: str = "",
    owed_changed: bool = False,
    shared: bool = True,
    letter: Letter | None = None,
    actor: User,
    now: datetime,
) -> Event:
    """Call inside the case's lock, once the change is made. `what` ends "Corrected: ...".

    `told` are the letters that gave the wrong value. Whoever was sent one gets a correction, with the `effect` if
    there is one. Those still waiting are remade by their own rules.
    """
    require_reason(reason)
    if not changes:
        raise Refused("Nothing has changed. Enter what it should be.")
    detail = "\n".join([*map(str, changes), effect, f"Why: {reason}"])
    event = record(
        case,
        "corrected",
        f"Corrected: {what}",
        detail=detail.replace("\n\n", "\n"),
        shared=shared,
        letter=letter,
        actor=actor,
        now=now,
    )
    sent = Delivery.objects.filter(letter__in=[each.pk for each in told if each], sent_on__isnull=False)
    if readers := [
        _reader(each) for each in sent.select_related("party__user", "letter").order_by("-is_addressee", "-pk")
    ]:
        table = [["What", "We said", "It should be"], *map(list, changes)]
        text = say("record_corrected", what=what, changes=table, reason=reason, effect=effect or None)
        first, owner = readers[0], case.owner
        issuing.issue(
            case,
            with_balance(text, case) if owed_changed else text,
            to=None if owner and first.party == owner else first,
            also=readers[1:],
            private=not sent.filter(letter__private=False).exists(),
            actor=actor,
            now=now,
        )
    return event


def _reader(delivery: Delivery) -> Recipient:
    reader = checking.reader_of(delivery)
    return reader if delivery.party else Recipient(reader.name, reader.address, delivery.email)


def _shown(row: Model, name: str) -> str:
    value = getattr(row, name)
    if value is None or value == "":
        return BLANK
    if display := getattr(row, f"get_{name}_display", None):
        return str(display())
    match value:
        case bool():
            return "Yes" if value else "No"
        case datetime():
            return date_and_time(value)
        case date():
            return long_date(value)
        case int() if name.endswith("cents"):
            return dollars(value)
        case Decimal():
            return figure_text(value)
        case list():
            return "; ".join(map(str, value)) or BLANK
    return " ".join(str(value).split())
