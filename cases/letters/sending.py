"""A letter counts when the addressee's copy leaves. Call inside the case's lock."""

from datetime import date, datetime

from django.db import transaction

from accounts.models import User
from cases.changes import note_change
from cases.clock import day_of
from cases.letters import routing
from cases.letters.rules import rules_for
from cases.models import Delivery, Letter


def count_as_sent(delivery: Delivery, *, how: str, on: date, actor: User | None, now: datetime) -> None:
    delivery.send(how, on)
    delivery.sent_by = actor
    delivery.save()
    if delivery.is_addressee:
        letter_leaves(delivery.letter, on=on, actor=actor, now=now)


def letter_leaves(letter: Letter, *, on: date, actor: User | None, now: datetime) -> None:
    """Without an actor, the effects are put down to whoever wrote it."""
    rules, first = rules_for(letter.kind), letter.sent_on is None
    note_change(letter.case_id, now)
    if first:
        letter.sent_on, letter.printed_as = on, None
        letter.save(update_fields=["sent_on", "printed_as"])
        for copy in letter.deliveries.filter(state=Delivery.State.WAITING):
            routing.route(copy, now)
    if rules.effect and not letter.canceled and first:
        actor = actor or letter.issued_by
        rules.effect(letter, on=on, actor=actor, now=now)  # type: ignore[arg-type]  # The sweep's own letters have none.


def rehearse(letter: Letter, *, actor: User | None, now: datetime) -> None:
    """Raises whatever would refuse its effects, while it can still be held back."""
    if letter.is_waiting and rules_for(letter.kind).effect:
        with transaction.atomic():
            letter_leaves(Letter.objects.get(pk=letter.pk), on=day_of(now), actor=actor, now=now)
            transaction.set_rollback(True)


def came_back(delivery: Delivery, *, on: date) -> None:
    """It stays sent, so that a bounce approves nothing, and goes to the tray."""
    delivery.come_back(on)
    delivery.save()
