"""Correcting the record of how a letter went on paper."""

from collections.abc import Mapping
from datetime import date, datetime
from typing import Any

from accounts.models import User
from accounts.refusals import Refused
from cases.corrections import Change, change_fields, mistaken, record_correction
from cases.formatting import long_date
from cases.letters.rules import rules_for, takes_effect
from cases.models import Delivery
from cases.timeline import true_date
from office.letters.deliveries import WAYS_ON_PAPER, handling

_LABELS = {"how": "How", "sent_on": "Sent on", "served_by": "By", "tracking_number": "Tracking number"}


def went_on_paper(delivery: Delivery) -> bool:
    return delivery.state == Delivery.State.SENT and delivery.how in dict(WAYS_ON_PAPER)


def correct(
    delivery: Delivery, details: Mapping[str, Any], *, reason: str, confirmed: bool = False, actor: User, now: datetime
) -> None:
    with handling(delivery, actor, now) as delivery:
        was, earliest = _day_of(delivery), delivery.returned_on or delivery.letter.dated
        true_date(details.get("sent_on"), now, field="sent_on", not_before=earliest)
        _follow(delivery, was, change_fields(delivery, details, _LABELS), reason, confirmed, actor, now)


def never_went(delivery: Delivery, *, reason: str, confirmed: bool = False, actor: User, now: datetime) -> None:
    with handling(delivery, actor, now) as delivery:
        was = _day_of(delivery)
        delivery.unsend()
        if delivery.letter.canceled:
            delivery.cancel()
        delivery.save()
        _follow(delivery, was, [mistaken("Sent on", long_date(was))], reason, confirmed, actor, now)


def _day_of(delivery: Delivery) -> date:
    if not (went_on_paper(delivery) and delivery.sent_on):
        raise Refused("This is not on record as sent on paper.")
    return delivery.sent_on


def _follow(
    delivery: Delivery, was: date, changes: list[Change], reason: str, confirmed: bool, actor: User, now: datetime
) -> None:
    letter, rules = delivery.letter, rules_for(delivery.letter.kind)
    what = f"how “{letter.title}” went to {delivery.name}"
    shared = delivery.is_addressee and takes_effect(letter) and not letter.private
    record_correction(letter.case, what, changes, reason=reason, shared=shared, letter=letter, actor=actor, now=now)
    # A letter that came back, or was emailed first, counts from that earlier day whatever this copy did.
    if not delivery.is_addressee or delivery.returned_on or letter.sent_on != was or delivery.sent_on == was:
        return
    letter.sent_on, letter.redated = delivery.sent_on, letter.redated + 1
    letter.save(update_fields=["sent_on", "redated"])
    if rules.effect and not letter.canceled:
        if not rules.redated:
            raise Refused("Sending this letter changed other records. Correct the date on those instead.")
        rules.redated(letter, was=was, confirmed=confirmed, actor=actor, now=now)
