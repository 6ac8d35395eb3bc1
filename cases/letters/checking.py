"""Holds a waiting letter against its case, and remakes it or takes it out. Call inside the case's lock."""

import json
from datetime import date, datetime
from typing import Any

from cases import outbox
from cases.clock import day_of
from cases.letters import issuing, routing
from cases.letters.layout import Recipient, Signer, lay_out, own_blocks, regarding
from cases.letters.rules import rules_for
from cases.letters.wording import Text
from cases.models import Delivery, Letter, Mail
from cases.timeline import record

State = Delivery.State
_AS_PRINTED = ("title", "content", "html", "facts", "dated", "appealable", "appeal_by", "pdf_id")


def check_waiting(case_id: int, now: datetime) -> None:
    """Taking one out can undo what it announced, such as a charge, so the rest are then checked again."""
    waiting = Letter.objects.filter(case=case_id).waiting().values_list("pk", flat=True)
    while [pk for pk in list(waiting.all()) if check(pk, now).canceled]:
        pass


def check(pk: int, now: datetime, *, leaving: bool = False) -> Letter:
    """Gives the letter as it now stands. One that is `leaving` also gets its reader the whole time to appeal."""
    letter = Letter.objects.select_related("case").get(pk=pk)
    if not letter.is_waiting:
        return letter
    rule = rules_for(letter.kind).check
    text = rule(letter, now) if rule else Text(letter.kind, letter.title, own_blocks(letter.content["blocks"]))
    if text is None:
        issuing.take_out(letter, now)
        summary = f"“{letter.title}” taken out unsent, because it is no longer true"
        record(letter.case, "letter_taken_out", summary, letter=letter, actor=None, now=now)
        return letter
    deliveries = list(letter.deliveries.select_related("mail", "party__user"))
    reader = reader_of(next(each for each in deliveries if each.is_addressee))
    # An earlier release kept no facts. Such a letter can be readdressed, but only a rule's own text rewords it.
    unchanged = letter.facts is None and text.facts is None
    reworded = not unchanged and not _same(
        [text.title, text.blocks], [letter.title, own_blocks(letter.content["blocks"])]
    )
    moved = not _same(
        [reader.address, regarding(letter.case)], [letter.content["addressee"], letter.content["regarding"]]
    )
    printed = any(each.state == State.PRINTED for each in deliveries)
    late = bool(
        leaving and letter.appeal_by and letter.dated < day_of(now) and not printed and letter.facts is not None
    )
    if reworded or moved or late:
        _remake(letter, text if reworded else None, reader, deliveries, now, tell=reworded)
    return letter


def reader_of(delivery: Delivery) -> Recipient:
    """Someone who is still on the case is written to where they now are."""
    party = delivery.party
    return Recipient.of_party(party) if party and not party.ended_on else Recipient(delivery.name, delivery.address)


def put_back_as_printed(letter: Letter) -> None:
    """For a printout that proves to have gone before its letter was remade."""
    for name, value in (letter.printed_as or {}).items():
        setattr(letter, name, date.fromisoformat(value) if value and name in ("dated", "appeal_by") else value)
    letter.printed_as = None
    letter.save()


def _remake(
    letter: Letter, text: Text | None, reader: Recipient, deliveries: list[Delivery], now: datetime, *, tell: bool
) -> None:
    was, today = letter.content, day_of(now)
    if any(each.state == State.PRINTED and each.is_addressee for each in deliveries):
        letter.printed_as = json.loads(json.dumps({name: getattr(letter, name) for name in _AS_PRINTED}, default=str))
    words = text or Text(letter.kind, letter.title, own_blocks(was["blocks"]))
    content = lay_out(words, case=letter.case, dated=today, to=reader, signer=Signer(**was["signer"]))
    content["copies"] = was["copies"]
    kept: dict[str, Any] = {} if text else {"facts": letter.facts}
    if not text and letter.facts is None:  # Its lines on appealing are not marked, so they cannot be written afresh.
        content["blocks"], kept["appeal_by"] = was["blocks"], letter.appeal_by
    for name, value in {**issuing.written(words, content, today), **kept, "pdf": None}.items():
        setattr(letter, name, value)
    letter.save()
    for delivery in deliveries:
        delivery.letter = letter
        if delivery.is_addressee:
            delivery.name, delivery.address = reader.name, reader.address
        _renew(delivery, now, tell=tell)
    if tell:
        summary = f"“{letter.title}” remade before it was sent, because the case had changed"
        record(letter.case, "letter_remade", summary, letter=letter, actor=None, now=now)


def _renew(delivery: Delivery, now: datetime, *, tell: bool) -> None:
    if delivery.state == State.CANCELED:
        return
    if delivery.state == State.PRINTED:
        delivery.put_in_tray()
    mail = delivery.mail
    if mail and mail.state == Mail.State.QUEUED and not routing.has_by_email(delivery):
        # The same email with new words: a fresh one would put off the hour after which paper takes over.
        outbox.reword(mail, f"{delivery.letter.case.number}: {delivery.letter.title}", routing.body_of(delivery))
    elif tell and delivery.state == State.SENT:
        delivery.start_again()
        routing.route(delivery, now, replaces=True)
    elif tell and routing.has_by_email(delivery):
        routing.email(delivery, now, replaces=True)
    delivery.save()


def _same(one: Any, other: Any) -> bool:
    """As stored, where a tuple is a list."""
    return json.dumps(one, sort_keys=True) == json.dumps(other, sort_keys=True)
