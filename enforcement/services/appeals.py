"""Filing an appeal, its stay, and withdrawing it (195-13C)."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime

from django.db import transaction
from django.db.models import Q, QuerySet

from accounts.models import Role, User
from accounts.refusals import NotAllowed, Refused, require_text
from cases import outbox
from cases.access import APPLICANT_OR_DESK, DESK, FIELD, STAFF, Who, is_party, locked, places_of, staff_on, working_on
from cases.clock import day_of
from cases.letters.issuing import issue
from cases.letters.layout import Recipient, Signer
from cases.letters.wording import Text
from cases.models import Case, Counter, Document, Letter, Office, Party
from cases.timeline import record, true_date
from cases.words import long_date
from enforcement.letters.appeals import about, say
from enforcement.models import Appeal, LegalOffices
from enforcement.models.appeal import PENDING
from enforcement.services import appeal_effects
from enforcement.services.acting import recipient
from reviews.services.lapses import settle

Standing = Appeal.Standing


@dataclass(frozen=True)
class Filing:
    grounds: str
    letter: Letter | None = None
    decision: str = ""  # In words, where no letter is chosen.
    seeks_variance: bool = False
    documents: Sequence[Document] = ()


@dataclass(frozen=True)
class Appellant:
    standing: str
    name: str
    address: str
    phone: str = ""
    party: Party | None = None

    @classmethod
    def of_party(cls, party: Party) -> "Appellant":
        return cls(Standing.PARTY, str(party), party.address, party.phone, party)


def decisions_on(case: Case) -> QuerySet[Letter]:
    return case.letters.sent().filter(appealable=True, private=False, canceled=False).defer("html", "content")


def visible_to(user: User) -> QuerySet[Appeal]:
    """Staff see all. Anyone else sees their own, and those on their cases."""
    if user.holds(*STAFF.staff):
        return Appeal.objects.all()
    return Appeal.objects.filter(Q(user=user, party=None) | Q(case__in=places_of(user).values("case")))


def file_on_case(
    case: Case, filing: Filing, appellant: Appellant, *, on: date | None = None, actor: User, now: datetime
) -> Appeal:
    """By someone on the case online, or by staff from anyone's paper with the day that it arrived."""
    settle(case, now)
    with working_on(case, actor=actor, needs=APPLICANT_OR_DESK) as case:
        online, party = is_party(actor, case), appellant.party
        if (party and party.case_id != case.pk) or (online and not (party and party.user_id == actor.pk)):
            raise NotAllowed("Online, you can appeal only in your own name.")
        appeal = _receive(filing, appellant, on=true_date(None if online else on, now), now=now)
        appeal.user = party.user if party else None
        _file(appeal, case, filing.letter, actor, now)
        _tell_staff(appeal, staff_on(case, Role.CLERK, Role.REVIEWER, Role.INSPECTOR).exclude(pk=actor.pk), now)
        return appeal


def file_from_outside(filing: Filing, appellant: Appellant, *, actor: User, now: datetime) -> Appeal:
    """By anyone with an account. It reaches a case only when staff match it to one."""
    if appellant.standing not in (Standing.AGGRIEVED, Standing.VILLAGE) or appellant.party or filing.letter:
        raise Refused("Say in what role you are appealing.", field="standing")
    if any(each.case_id or each.uploaded_by_id != actor.pk for each in filing.documents):
        raise Refused("One of the files is not yours to attach. Choose it again.", field="documents")
    with transaction.atomic():
        appeal = _receive(filing, appellant, on=day_of(now), now=now)
        appeal.user = actor
        appeal.save()
        _tell_staff(appeal, User.objects.holding(Role.CLERK, Role.REVIEWER), now)
        return appeal


def match(appeal: Appeal, case: Case, *, letter: Letter | None, actor: User, now: datetime) -> None:
    settle(case, now)
    with working_on(case, actor=actor, needs=DESK) as case:
        _file(_unmatched(appeal), case, letter, actor, now)


def send_back(appeal: Appeal, *, reason: str, actor: User, now: datetime) -> None:
    DESK.require(actor)
    require_text(reason, "Give the reason. The appellant will read it.", field="reason")
    with transaction.atomic():
        appeal = _unmatched(appeal)
        appeal.send_back(reason, day_of(now))
        appeal.save()
        if appeal.user:
            text = say("appeal_returned", number=appeal.number, reason=reason)
            outbox.tell([appeal.user], text, case=None, now=now, for_staff=False)


def certify_peril(appeal: Appeal, *, facts: str, actor: User, now: datetime) -> Letter:
    with acting_on(appeal, actor=actor, now=now, needs=FIELD) as appeal:
        if appeal.peril_on:
            raise Refused(f"Imminent peril was certified on {long_date(appeal.peril_on)}.")
        require_text(facts, "State the facts that make a stay dangerous.", field="facts")
        appeal.certify_peril(facts, day_of(now))
        appeal.save()
        log(appeal, "imminent peril certified, which lifts the stay", detail=facts, actor=actor, now=now)
        appeal_effects.follow_stay(appeal, actor=actor, now=now)
        text = say("peril_certificate", **about(appeal), peril=facts)
        return write(appeal, text, to_board=True, signer=Signer(actor.name, ""), actor=actor, now=now)


def may_withdraw(appeal: Appeal, user: User) -> bool:
    if appeal.user_id == user.pk and not (appeal.party and appeal.party.ended_on):
        return True
    return DESK.allows(user, appeal.case) if appeal.case else user.holds(*DESK.staff)


def withdraw(appeal: Appeal, *, on: date | None = None, actor: User, now: datetime) -> None:
    if not may_withdraw(appeal, actor):
        raise NotAllowed("Only the appellant, or a clerk or reviewer on their behalf, can withdraw an appeal.")
    on = true_date(None if appeal.user_id == actor.pk else on, now, not_before=appeal.filed_on)
    if not appeal.case:
        with transaction.atomic():
            appeal = _unmatched(appeal)
            appeal.withdraw(on)
            appeal.save()
        return
    settle(appeal.case, now)
    with locked(appeal.case):
        appeal = _pending(appeal)
        appeal.withdraw(on)
        appeal.save()
        log(appeal, "withdrawn", on=on, actor=actor, now=now)
        appeal_effects.follow_stay(appeal, actor=actor, now=now)
        text = say("appeal_withdrawn", **about(appeal), on=on, effect=appeal_effects.what_remains(appeal))
        write(appeal, text, to_board=appeal.record_sent_on is not None, actor=actor, now=now)


@contextmanager
def acting_on(appeal: Appeal, *, actor: User, now: datetime, needs: Who) -> Iterator[Appeal]:
    if not appeal.case:
        raise Refused("Match this appeal to its case first.")
    settle(appeal.case, now)
    with working_on(appeal.case, actor=actor, needs=needs):
        yield _pending(appeal)


def log(
    appeal: Appeal,
    news: str,
    *,
    detail: str = "",
    documents: Sequence[Document] = (),
    on: date | None = None,
    actor: User,
    now: datetime,
) -> None:
    assert appeal.case
    summary = f"Appeal {appeal.number}: {news}"
    record(appeal.case, "appeal", summary, detail=detail, documents=documents, on=on, actor=actor, now=now, shared=True)
    appeal.documents.add(*documents)


def write(
    appeal: Appeal, text: Text, *, to_board: bool = False, signer: Signer | None = None, actor: User, now: datetime
) -> Letter:
    """To the appellant, with a copy to the landowner."""
    case = appeal.case
    assert case
    board = [Recipient.at("Board of Appeals", LegalOffices.load().board_address or Office.load().address)] * to_board
    owner = case.owner
    if appeal.party and appeal.party == owner:
        to, also = None, board
    else:
        email = appeal.user.email if appeal.user and appeal.user.is_active else ""
        to = recipient(appeal.party) if appeal.party else Recipient.at(appeal.name, appeal.address, email)
        also = [*([recipient(owner)] if owner else []), *board]
    letter = issue(case, text, to=to, also=also, signer=signer, actor=actor, now=now)
    appeal.letters.add(letter)
    return letter


def _receive(filing: Filing, appellant: Appellant, *, on: date, now: datetime) -> Appeal:
    if not filing.letter:
        require_text(filing.decision, "Say which decision you are appealing.", field="decision")
    require_text(filing.grounds, "Give the reasons for the appeal.", field="grounds")
    require_text(appellant.name, "Enter the appellant's name.", field="name")
    if not appellant.party:
        require_text(appellant.address, "Enter an address for notices.", field="address")
    appeal = Appeal.objects.create(
        number=Counter.next_number("A", day_of(now).year),
        decision="" if filing.letter else filing.decision,
        grounds=filing.grounds,
        seeks_variance=filing.seeks_variance,
        filed_on=on,
        **vars(appellant),
    )
    appeal.documents.set(filing.documents)
    return appeal


def _file(appeal: Appeal, case: Case, letter: Letter | None, actor: User, now: datetime) -> None:
    if letter:
        if not decisions_on(case).filter(pk=letter.pk).exists():
            raise Refused("That letter is not a decision on this case.", field="letter")
        if appeal.filed_on < letter.dated:
            raise Refused(f"That decision was made on {long_date(letter.dated)}, after the appeal.", field="letter")
        if twin := letter.appeals.filter(state__in=PENDING, name=appeal.name).first():
            raise Refused(f"{appeal.name} is already appealing this decision, in {twin.number}.", field="letter")
        appeal.decision = f"{letter.title}, dated {long_date(letter.dated)}"
    appeal.file(case, letter)
    appeal.save()
    detail = f"{appeal.decision}\n{appeal.grounds}"
    documents = list(appeal.documents.all())
    log(appeal, f"filed by {appeal.name}", detail=detail, documents=documents, on=appeal.filed_on, actor=actor, now=now)
    appeal_effects.follow_stay(appeal, actor=actor, now=now)
    late = letter.appeal_by if letter and appeal.is_late else None
    text = say("appeal_receipt", **about(appeal), filed_on=appeal.filed_on, grounds=appeal.grounds, last_day=late)
    write(appeal, text, actor=actor, now=now)


def _unmatched(appeal: Appeal) -> Appeal:
    appeal = Appeal.objects.select_for_update().get(pk=appeal.pk)
    if appeal.state != Appeal.State.RECEIVED:
        raise Refused(f"Appeal {appeal.number} has moved on. Its status is: {appeal.get_state_display()}.")
    return appeal


def _pending(appeal: Appeal) -> Appeal:
    appeal = Appeal.objects.get(pk=appeal.pk)
    if not appeal.is_pending:
        raise Refused(f"Appeal {appeal.number} has ended. Its status is: {appeal.get_state_display()}.")
    return appeal


def _tell_staff(appeal: Appeal, staff: QuerySet[User], now: datetime) -> None:
    text = say(
        "appeal_notice",
        number=appeal.number,
        name=appeal.name,
        decision=appeal.decision,
        matched=appeal.case is not None,
        link=Office.load().link(appeal.get_absolute_url()),
    )
    outbox.tell(staff, text, case=None, now=now, for_staff=True)
