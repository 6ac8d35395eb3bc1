"""The Village's own changes to a recorded agreement, on notice (195-12B(11))."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases.access import REVIEWER
from cases.clock import day_of
from cases.formatting import listed, long_date
from cases.law import law, local
from cases.letters.checking import reader_of
from cases.letters.layout import Recipient
from cases.letters.wording import Text
from cases.models import Delivery
from cases.timeline import record
from permits.letters.agreements import modification_letter
from permits.letters.upkeep import recipient, write_to
from permits.models.bmps import Agreement, Modification
from permits.services.bmps.agreements import acting_on
from permits.services.bmps.inventory import named_in


def to_be_told(agreement: Agreement) -> list[Recipient]:
    """Whoever maintains each practice today. Until all are handed over, the landowner and whoever it names too."""
    case = agreement.case
    family = [agreement, *agreement.addenda.recorded()]
    responsible = [practice.responsible for each in family for practice in each.covered()]
    told = [recipient(each) for each in responsible if each]
    if not (responsible and all(responsible)) and (owner := case.owner):
        told.append(Recipient.of_party(owner))
        if named := named_in(agreement):
            told.append(Recipient.at(named.name, named.address))
    return _distinct(told)


def propose(
    agreement: Agreement,
    *,
    text: str,
    reason: str,
    keeps_provisions: bool,
    other_owners: Sequence[Recipient] = (),
    actor: User,
    now: datetime,
) -> Modification:
    with acting_on(agreement, actor=actor, needs=REVIEWER) as agreement:
        if agreement.state != Agreement.State.RECORDED:
            raise Refused("Only a recorded agreement is modified. Until then, return it for changes.")
        require_text(text, "Write out the change.", field="text")
        require_text(reason, "Give the reason.", field="reason")
        if not keeps_provisions:
            section = law().cite("modification_notice")
            raise Refused(f"A change must keep every required provision ({section}).", field="keeps_provisions")
        case, told = agreement.case, _distinct([*to_be_told(agreement), *other_owners])
        notice = modification_letter("modification_notice", agreement, text=text, reason=reason)
        modification = agreement.modifications.create(text=text, reason=reason, proposed_on=day_of(now))
        modification.notices.set(write_to(case, to, notice, actor=actor, now=now) for to in told)
        summary = "Notice given of a change to the maintenance agreement"
        record(case, "modification", summary, detail=text, actor=actor, now=now, shared=True)
        return modification


def adopt(modification: Modification, *, actor: User, now: datetime) -> None:
    with _pending(modification, actor) as modification:
        agreement, today, days = modification.agreement, day_of(now), law().figures["modification_notice"]
        if not (first := modification.first_day):
            raise Refused(f"A notice has not been recorded as sent, so the {days} have not started.")
        if today < first:
            raise Refused(f"The notice runs for {days}. The change can take effect on {long_date(first)}.")
        told = _told(modification)
        names = {each.name for each in told}
        if missed := listed(each.name for each in to_be_told(agreement) if each.name not in names):
            raise Refused(f"{missed} became responsible after the notice went out. Drop this and give notice again.")
        modification.effective_on = today
        letter = modification_letter("modification_adopted", agreement, text=modification.text, on=today)
        _finish(modification, told, letter, local("Maintenance agreement changed by the Village"), actor, now)


def drop(modification: Modification, *, actor: User, now: datetime) -> None:
    with _pending(modification, actor) as modification:
        modification.dropped_on = day_of(now)
        letter = modification_letter("modification_dropped", modification.agreement, proposed=modification.proposed_on)
        _finish(modification, _told(modification), letter, "Change to the maintenance agreement dropped", actor, now)


@contextmanager
def _pending(modification: Modification, actor: User) -> Iterator[Modification]:
    with acting_on(modification.agreement, actor=actor, needs=REVIEWER) as agreement:
        modification = agreement.modifications.get(pk=modification.pk)
        if not modification.is_pending:
            raise Refused("This change has already taken effect or been dropped.")
        yield modification


def _told(modification: Modification) -> list[Recipient]:
    sent = Delivery.objects.filter(letter__in=modification.notices.all(), is_addressee=True).exclude(sent_on=None)
    return [reader_of(each) for each in sent]


def _finish(
    modification: Modification, told: Sequence[Recipient], letter: Text, summary: str, actor: User, now: datetime
) -> None:
    modification.save()
    for to in told:
        write_to(modification.case, to, letter, about=[modification], actor=actor, now=now)
    record(modification.case, "modification", summary, detail=modification.text, actor=actor, now=now, shared=True)


def _distinct(recipients: Sequence[Recipient]) -> list[Recipient]:
    return list({tuple(each.address): each for each in reversed(recipients)}.values())[::-1]
