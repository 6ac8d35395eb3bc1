"""Writes a letter, or takes one out before it has gone. Call inside the case's lock."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any

from django.db.models import Model

from accounts.models import User
from accounts.refusals import Refused
from cases import outbox
from cases.clock import day_of
from cases.letters import routing
from cases.letters.layout import Recipient, Signer, is_appealable, lay_out
from cases.letters.rules import facts_to_keep, rules_for
from cases.letters.wording import Text
from cases.models import Case, Contact, Delivery, Letter
from cases.models.appeal_limit import AppealLimit
from cases.models.letters import LetterSubject
from cases.pdf.render import letter_html
from cases.request_cache import only_reading


@only_reading()  # It changes no setting, and asks for them many times.
def issue(
    case: Case,
    text: Text,
    *,
    actor: User | None,
    now: datetime,
    about: Sequence[Model] = (),
    to: Recipient | None = None,
    also: Sequence[Recipient] = (),
    stops_clock: bool = False,
    also_on_paper: bool = False,
    private: bool = False,
    signer: Signer | None = None,
) -> Letter:
    """Writes to the landowner, with copies to their representatives online and to `also`. Nothing is sent yet.

    A letter `to` someone else, such as a bank, is copied only to `also`.
    One that `stops_clock` reaches nobody outside the case until the landowner's copy has gone.
    One that is `private` goes on paper and is never shown to the applicant's side, nor copied to it.
    """
    owner = case.owner
    if to:
        addressee, copies = to, list(also)
    elif owner:
        others = case.parties.filter(ended_on=None).exclude(user=None).select_related("user")
        by_user = {party.user_id: party for party in others if party.user_id != owner.user_id}
        addressee = Recipient.of_party(owner)
        copies = list(also) if private else [*map(Recipient.of_party, by_user.values()), *also]
    else:
        raise Refused("This case has no landowner to write to.")
    copies = _once_each(addressee, copies)

    content = lay_out(text, case=case, dated=day_of(now), to=addressee, copies=copies, signer=signer)
    letter = Letter.objects.create(
        case=case,
        kind=text.kind,
        issued_by=actor,
        stops_clock=stops_clock,
        private=private,
        **written(text, content, day_of(now)),
    )
    LetterSubject.objects.bulk_create(
        LetterSubject(letter=letter, model=row._meta.label_lower, key=row.pk) for row in dict.fromkeys(about)
    )
    needs_paper = also_on_paper or (addressee.unconfirmed and not rules_for(text.kind).is_receipt)
    for reader in (addressee, *copies):
        delivery = Delivery.objects.create(
            letter=letter,
            party=reader.party,
            is_addressee=reader is addressee,
            name=reader.name,
            address=reader.address,
            email="" if private else reader.email,
            email_counts=not (needs_paper and reader is addressee),
        )
        routing.route(delivery, now)
    outbox.wake()
    return letter


def written(text: Text, content: dict[str, Any], dated: date) -> dict[str, Any]:
    """The fields of a letter that follow from its words."""
    appealable = is_appealable(text)
    return {
        "title": text.title,
        "content": content,
        "html": letter_html(content),
        "facts": facts_to_keep(text),
        "dated": dated,
        "appealable": appealable,
        "appeal_by": AppealLimit.last_day(dated) if appealable else None,
    }


def take_out(letter: Letter, now: datetime) -> None:
    """It stays on file for staff. Whoever had an early copy by email is told."""
    stored = Letter.objects.get(pk=letter.pk)
    if stored.canceled:
        return
    letter.canceled = stored.canceled = True
    stored.save(update_fields=["canceled"])
    for delivery in stored.deliveries.select_related("mail", "party__user"):
        if stored.sent_on is None and routing.has_by_email(delivery):
            routing.tell_taken_out(delivery, now)
        routing.cancel(delivery)
    outbox.cancel(stored.mail.all())
    if stored.sent_on is None and (undo := rules_for(stored.kind).taken_out):
        undo(stored, now)


def contacts(kind: Contact.Kind) -> list[Recipient]:
    return [Recipient.of_contact(contact) for contact in Contact.objects.filter(kind=kind)]


def _once_each(addressee: Recipient, copies: Sequence[Recipient]) -> list[Recipient]:
    """One person may be on a case in two roles, or be both a representative and a responsible party."""
    kept = [addressee]
    for copy in copies:
        if not any(copy.is_same_as(other) for other in kept):
            kept.append(copy)
    return kept[1:]
