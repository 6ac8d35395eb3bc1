"""Filing an appeal, its stay, and withdrawing it (195-13C)."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime
from typing import Unpack

from django.db import transaction
from django.db.models import Q, QuerySet

from accounts.models import Role, User
from accounts.refusals import NotAllowed, Refused, require_text
from cases import outbox
from cases.access import APPLICANT_OR_DESK, DESK, FIELD, STAFF, Who, is_party, locked, places_of, staff_on, working_on
from cases.clock import day_of
from cases.formatting import long_date
from cases.letters.issuing import issue
from cases.letters.layout import Recipient, Signer
from cases.letters.wording import Text
from cases.models import Case, Counter, Document, Letter, Office, Party
from cases.timeline import Details, record, true_date
from enforcement.letters.appeals import about, say
from enforcement.models import Appeal, LegalOffices
from enforcement.models.appeal import PENDING
from enforcement.services import reversed_grants, stays
from enforcement.services.guards import recipient
from enforcement.services.reversed_grants import Grant
from reviews.models.application import GRANTED
from reviews.services.lapses import settle

Standing = Appeal.Standing


@dataclass(frozen=True)
class Filing:
    grounds: str
    letter: Letter | None = None
    decision: str = ""  # In words, where no letter is chosen.
    seeks_variance: bool = False
    documents: Sequence[Document] = ()
    grant: Grant | None = None  # One that no letter announces.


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
    """Those that say how to appeal, and those that announce a grant, by law or not."""
    applications = case.applications.filter(state__in=GRANTED)
    grants = Q(decision__approves=True) | Q(pk__in=applications.exclude(lapse_letter=None).values("lapse_letter"))
    grants |= Q(pk__in=case.shoreland_permits.exclude(letter=None).values("letter"))
    letters = case.letters.filter(Q(appealable=True) | grants, canceled=False, private=False)
    return letters.exclude(stops_clock=True, sent_on=None).defer("html", "content")


def visible_to(user: User) -> QuerySet[Appeal]:
    """Staff see all. Anyone else sees their own, and those on their cases."""
    if user.holds(*STAFF.staff):
        return Appeal.objects.all()
    return Appeal.objects.filter(Q(user=user, party=None) | Q(case__in=places_of(user).values("case")))


def brought_by(user: User) -> QuerySet[Appeal]:
    """On cases that are not their own."""
    return Appeal.objects.filter(user=user, party=None)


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
        _file(appeal, case, filing.letter or filing.grant, actor, now)
        _tell_staff(appeal, staff_on(case, Role.CLERK, Role.REVIEWER, Role.INSPECTOR).exclude(pk=actor.pk), now)
        return appeal


def file_from_outside(filing: Filing, appellant: Appellant, *, actor: User, now: datetime) -> Appeal:
    """By anyone with an account. It reaches a case only when staff match it to one."""
    if (
        appellant.standing not in (Standing.AGGRIEVED, Standing.VILLAGE)
        or appellant.party
        or filing.letter
        or filing.grant
    ):
        raise Refused("Say in what role you are appealing.", field="standing")
    if any(each.case_id or each.uploaded_by_id != actor.pk for each in filing.documents):
        raise Refused("One of the files is not yours to attach. Choose it again.", field="documents")
    with transaction.atomic():
        appeal = _receive(filing, appellant, on=day_of(now), now=now)
        appeal.user = actor
        appeal.save()
        _tell_staff(appeal, User.objects.holding(Role.CLERK, Role.REVIEWER), now)
        return appeal


def match(
    appeal: Appeal, case: Case, *, letter: Letter | None, grant: Grant | None = None, actor: User, now: datetime
) -> None:
    settle(case, now)
    with working_on(case, actor=actor, needs=DESK) as case:
        _file(_unmatched(appeal), case, letter or grant, actor, now)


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
        stays.follow_stay(appeal, actor=actor, now=now)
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
        stays.follow_stay(appeal, actor=actor, now=now)
        text = say("appeal_withdrawn", **about(appeal), on=on, effect=stays.what_remains(appeal))
        write(appeal, text, to_board=appeal.record_sent_on is not None, actor=actor, now=now)


@contextmanager
def acting_on(
    appeal: Appeal, *, actor: User, now: datetime, needs: Who, even_if_ended: bool = False
) -> Iterator[Appeal]:
    if not appeal.case:
        raise Refused("Match this appeal to its case first.")
    settle(appeal.case, now)
    with working_on(appeal.case, actor=actor, needs=needs):
        yield Appeal.objects.get(pk=appeal.pk) if even_if_ended else _pending(appeal)


def log(appeal: Appeal, news: str, *, documents: Sequence[Document] = (), **details: Unpack[Details]) -> None:
    assert appeal.case
    record(appeal.case, "appeal", f"Appeal {appeal.number}: {news}", documents=documents, shared=True, **details)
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
    if not (filing.letter or filing.grant):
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


def aim(appeal: Appeal, case: Case, at: Letter | Grant | None) -> None:
    """Says which decision is appealed. Without one, the appellant's own words stand."""
    appeal.letter, appeal.application, appeal.permit = at if isinstance(at, Letter) else None, None, None
    if not at:
        return
    if at.case_id != case.pk or (isinstance(at, Letter) and not decisions_on(case).filter(pk=at.pk).exists()):
        raise Refused("That is not a decision on this case.", field="letter")
    if isinstance(at, Letter):
        application, permit = reversed_grants.granted_by(at)
        by_law = application and application.lapse_letter_id == at.pk and application.decided_on
        made_on, appeal.decision = by_law or at.dated, f"{at.title}, dated {long_date(at.dated)}"
    elif at in reversed_grants.unwritten_grants(case, []):
        application, permit = reversed_grants.whole_of(at)
        made_on, appeal.decision = reversed_grants.granted_on(at), reversed_grants.in_words(at)
    else:
        raise Refused("That grant no longer stands.", field="letter")
    if appeal.filed_on < made_on:
        raise Refused(f"That decision was made on {long_date(made_on)}, after the appeal.", field="letter")
    twins = case.appeals.filter(state__in=PENDING, name=appeal.name, letter=appeal.letter).exclude(pk=appeal.pk)
    if twin := (twins if appeal.letter else twins.filter(decision=appeal.decision)).first():
        raise Refused(f"{appeal.name} is already appealing this decision, in {twin.number}.", field="letter")
    if appeal.standing != Standing.PARTY:
        appeal.application, appeal.permit = application, permit


def _file(appeal: Appeal, case: Case, at: Letter | Grant | None, actor: User, now: datetime) -> None:
    aim(appeal, case, at)
    appeal.file(case)
    appeal.save()
    detail = f"{appeal.decision}\n{appeal.grounds}"
    documents = list(appeal.documents.all())
    log(appeal, f"filed by {appeal.name}", detail=detail, documents=documents, on=appeal.filed_on, actor=actor, now=now)
    stays.follow_stay(appeal, actor=actor, now=now)
    write(appeal, receipt(appeal), actor=actor, now=now)


def receipt(appeal: Appeal) -> Text:
    conditions_only = stays.is_about_conditions(appeal)
    return say(
        "appeal_receipt",
        **about(appeal),
        filed_on=appeal.filed_on,
        grounds=appeal.grounds,
        last_day=appeal.letter.appeal_by if appeal.letter and appeal.is_late else None,
        stays=appeal.stays and not conditions_only,
        stays_work=appeal.stays and appeal.permit_id is not None,
        conditions_only=conditions_only,
    )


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
