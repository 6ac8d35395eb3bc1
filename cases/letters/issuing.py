"""Issues a letter and routes each copy to email or the print tray. Call inside the case's lock."""

from collections.abc import Sequence
from datetime import datetime

from django.db.models import Q, QuerySet

from accounts.models import User
from accounts.refusals import Refused
from cases import outbox
from cases.clock import day_of
from cases.letters.layout import Recipient, Signer, is_appealable, lay_out
from cases.letters.wording import Text
from cases.models import Case, Contact, Delivery, Letter, Mail, Office
from cases.models.letters import AppealLimit
from cases.pdf.render import letter_html
from cases.reading import only_reading


@only_reading()  # It changes no setting, and asks for them many times.
def issue(
    case: Case,
    text: Text,
    *,
    actor: User | None,
    now: datetime,
    to: Recipient | None = None,
    also: Sequence[Recipient] = (),
    stops_clock: bool = False,
    also_on_paper: bool = False,
    private: bool = False,
    signer: Signer | None = None,
) -> Letter:
    """Writes to the landowner, with copies to their representatives online and to `also`.

    A letter `to` someone else, such as a bank, is copied only to `also`.

    A letter that `stops_clock` is shown to nobody until the landowner's copy has gone out.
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
    appealable = is_appealable(text)
    letter = Letter.objects.create(
        case=case,
        kind=text.kind,
        title=text.title,
        content=content,
        html=letter_html(content),
        dated=day_of(now),
        issued_by=actor,
        stops_clock=stops_clock,
        appealable=appealable,
        appeal_by=AppealLimit.last_day(day_of(now)) if appealable else None,
    )
    first, *others_copies = (
        Delivery.objects.create(
            letter=letter,
            party=recipient.party,
            is_addressee=recipient is addressee,
            name=recipient.name,
            address=recipient.address,
            email="" if private else recipient.email,
        )
        for recipient in (addressee, *copies)
    )
    _route(first, now, on_paper=also_on_paper)
    if private:
        for delivery in others_copies:
            _route(delivery, now)
    elif first.state == Delivery.State.SENT or not stops_clock:
        release(letter, now)
    outbox.wake()
    return letter


def release(letter: Letter, now: datetime) -> None:
    letter.released = True
    letter.save(update_fields=["released"])
    for delivery in letter.deliveries.filter(state=Delivery.State.WAITING):
        _route(delivery, now)


def cancel(letter: Letter) -> None:
    """Takes a letter that never went out off the print tray and out of the outbox. It stays on file for staff."""
    letter.canceled = True
    letter.save(update_fields=["canceled"])
    letter.deliveries.exclude(state=Delivery.State.SENT).update(state=Delivery.State.CANCELED)
    outbox.cancel(letter.mail.all())


def cancel_unsent(letters: QuerySet[Letter]) -> None:
    """For letters that have stopped being true. One that the landowner already has is left as it is."""
    unsent = Q(deliveries__state=Delivery.State.TO_PRINT) | Q(deliveries__mail__state=Mail.State.QUEUED)
    for letter in letters.filter(unsent, deliveries__is_addressee=True):
        cancel(letter)


def contacts(kind: Contact.Kind) -> list[Recipient]:
    return [Recipient.of_contact(contact) for contact in Contact.objects.filter(kind=kind)]


def _once_each(addressee: Recipient, copies: Sequence[Recipient]) -> list[Recipient]:
    """One person may be on a case in two roles, or be both a representative and a responsible party."""
    kept = [addressee]
    for copy in copies:
        if not any(copy.is_same_as(other) for other in kept):
            kept.append(copy)
    return kept[1:]


def _route(delivery: Delivery, now: datetime, *, on_paper: bool = False) -> None:
    online = bool(delivery.email) and Office.load().mail_tested
    if online:
        delivery.mail = outbox.queue_letter(delivery, now)
    if online and not on_paper:
        delivery.state, delivery.how, delivery.sent_on = Delivery.State.SENT, Delivery.How.ONLINE, day_of(now)
    else:
        delivery.state = Delivery.State.TO_PRINT
    delivery.save()
