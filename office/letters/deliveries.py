"""The print tray, and recording how a letter went out. That record may stop a clock or serve a notice."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date, datetime

from django.db.models import F, QuerySet

from accounts.models import User
from accounts.refusals import Refused, require_text
from cases import clock, files
from cases.access import DESK, FIELD, STAFF, not_own_case, working_on
from cases.clock import day_of
from cases.formatting import long_date
from cases.letters import checking, issuing, routing, sending
from cases.letters.printing import pdf_of
from cases.letters.wording import say
from cases.models import Delivery, Party
from cases.models.letters import READY, DeliveryQuerySet
from cases.pdf.batch import cover_sheet, merge
from cases.timeline import record, true_date
from enforcement.services import notices
from reviews.services import notice_effects, out_of_order
from reviews.services.lapses import settle

State = Delivery.State
BULKY = ("letter__html", "letter__content", "letter__facts", "letter__printed_as")  # For lists to leave out.
WAYS_ON_PAPER = [each for each in Delivery.How.choices if each[0] != Delivery.How.ONLINE]


@dataclass(frozen=True)
class PrintRun:
    pdf: bytes | None
    left_out: list[str]  # Why each letter that was asked for is not in it.


def tray(user: User) -> QuerySet[Delivery]:
    """Letters that stop a clock come first."""
    return (
        _seen_by(user)
        .in_tray(clock.now())
        .order_by("-letter__stops_clock", F("letter__sent_on").asc(nulls_first=True), "pk")
    )


def outdated_printouts(user: User) -> QuerySet[Delivery]:
    return _seen_by(user).outdated_printouts()


def print_run(deliveries: Sequence[Delivery], *, both_sides: bool, actor: User, now: datetime) -> PrintRun:
    """One PDF of those that are still true. Each is on record as printed only once its pages are made."""
    if not deliveries:
        raise Refused("Choose at least one letter to print.")
    envelopes, printed, left_out = [], [], []
    for asked in deliveries:
        try:
            delivery = _ready_to_print(asked, actor, now)
        except Refused as refusal:
            left_out.append(f"{asked.letter.case.number}, “{asked.letter.title}”: {refusal.message}")
            continue
        letter, pages = delivery.letter, []
        if delivery.address != letter.content["addressee"]:  # So that its own address shows in the window.
            about = {name: letter.content[name] for name in ("office", "title", "case_number", "demo")}
            pages.append(cover_sheet(recipient=delivery.address, **about))
        envelopes.append([*pages, files.read(pdf_of(letter))])
        printed.append(delivery)
    pdf = merge(envelopes, both_sides=both_sides) if envelopes else None
    for each in printed:
        _note_printed(each, actor, now)
    return PrintRun(pdf, left_out)


def record_sent(
    delivery: Delivery,
    *,
    how: str,
    on: date | None = None,
    served_by: str = "",
    tracking_number: str = "",
    answered: bool | None = None,
    actor: User,
    now: datetime,
) -> None:
    with handling(delivery, actor, now) as delivery:
        if delivery.state == State.SENT:
            return
        if delivery.state not in READY:
            raise Refused(_why_not(delivery))
        if delivery.printed_on and delivery.state != State.PRINTED:
            raise Refused("It has changed since it was printed. Print it again, or say that the old printout had gone.")
        delivery.served_by, delivery.tracking_number = served_by, tracking_number
        _went(delivery, how, on, answered, actor, now)


def record_outdated_sent(
    delivery: Delivery, *, how: str, on: date, answered: bool | None = None, actor: User, now: datetime
) -> None:
    """The printout had gone before its letter was remade or taken out. The record must show what was really sent."""
    with handling(delivery, actor, now) as delivery:
        _require_outdated(delivery)
        letter = delivery.letter
        if letter.canceled and (application := notice_effects.application_of(letter)) and application.lapse_letter_id:
            raise Refused(_why_not(delivery))
        if delivery.is_addressee and letter.sent_on is None:
            checking.put_back_as_printed(letter)
        if delivery.is_addressee or letter.canceled:
            _went(delivery, how, on, answered, actor, now)
        else:  # The copy stays in the tray, so that its reader gets the letter as it now is.
            _forget_printout(delivery)
        if letter.canceled:
            text = say("sent_in_error", title=letter.title, dated=letter.dated)
            issuing.issue(
                letter.case, text, to=checking.reader_of(delivery), private=letter.private, actor=actor, now=now
            )


def throw_away(delivery: Delivery, *, actor: User, now: datetime) -> None:
    with handling(delivery, actor, now) as delivery:
        _require_outdated(delivery)
        _forget_printout(delivery)


def record_returned(delivery: Delivery, *, on: date | None = None, why: str, actor: User, now: datetime) -> None:
    with handling(delivery, actor, now) as delivery:
        if delivery.state != State.SENT or delivery.how == Delivery.How.HANDED_OVER:
            raise Refused("Only a letter that is on record as mailed or emailed can come back.")
        require_text(why, "Say what the envelope or the returned email says.", field="why")
        letter, on = delivery.letter, true_date(on, now, not_before=delivery.sent_on)
        summary = f"“{letter.title}” to {delivery.name} came back"
        record(letter.case, "letter_returned", summary, detail=why, letter=letter, actor=actor, now=now, on=on)
        if delivery.how == Delivery.How.ONLINE:
            _distrust_address(delivery)
        sending.came_back(delivery, on=on)
        if letter.canceled:
            routing.cancel(delivery)


def stop_trying(delivery: Delivery, *, reason: str, actor: User, now: datetime) -> None:
    """For one that came back, where no better address can be found."""
    with handling(delivery, actor, now) as delivery:
        if not delivery.came_back or delivery.state not in READY:
            raise Refused("Only a letter that came back, and is still in the tray, can be given up.")
        require_text(reason, "Say what you tried.", field="reason")
        delivery.printed_on = None
        routing.cancel(delivery)
        summary = f"“{delivery.letter.title}” will not be sent to {delivery.name} again"
        record(
            delivery.letter.case,
            "letter_returned",
            summary,
            detail=reason,
            letter=delivery.letter,
            actor=actor,
            now=now,
        )


def _seen_by(user: User) -> DeliveryQuerySet:
    every = Delivery.objects.all() if user.holds(*STAFF.staff) else Delivery.objects.none()
    return every.filter(not_own_case(user, "letter__case")).select_related("letter__case")


@contextmanager
def handling(delivery: Delivery, actor: User, now: datetime) -> Iterator[Delivery]:
    settle(delivery.letter.case, now)
    # An inspector hands over notices and orders on the site.
    with working_on(
        delivery.letter.case, actor=actor, needs=FIELD if notices.must_be_served(delivery.letter) else DESK
    ):
        yield _fresh(delivery)


def _fresh(delivery: Delivery) -> Delivery:
    return Delivery.objects.select_related("letter__case", "party__user").get(pk=delivery.pk)


def _ready_to_print(delivery: Delivery, actor: User, now: datetime) -> Delivery:
    # Two changes, so that a refusal cannot undo what the check found.
    with handling(delivery, actor, now):
        checking.check(delivery.letter_id, now, leaving=True)
    with handling(delivery, actor, now) as delivery:
        if delivery.state not in READY:
            raise Refused("It has already been sent." if delivery.state == State.SENT else _why_not(delivery))
        if delivery.is_addressee:
            sending.rehearse(delivery.letter, actor=actor, now=now)
        reader = checking.reader_of(delivery)
        delivery.name, delivery.address = reader.name, reader.address
        delivery.save()
        return delivery


def _note_printed(printed: Delivery, actor: User, now: datetime) -> None:
    with handling(printed, actor, now) as delivery:
        if delivery.state in READY and delivery.letter.html == printed.letter.html:
            delivery.print_out(day_of(now))
        elif delivery.state != State.SENT:  # It changed while its pages were being made.
            delivery.printed_on = day_of(now)
        delivery.save()


def _went(delivery: Delivery, how: str, on: date | None, answered: bool | None, actor: User, now: datetime) -> None:
    letter = delivery.letter
    if how not in dict(WAYS_ON_PAPER):
        raise Refused("Say whether it was mailed or handed over.", field="how")
    on = true_date(on, now, not_before=delivery.returned_on or letter.dated)
    if delivery.is_addressee and letter.is_waiting:
        out_of_order.ask_if_answered(letter, on=on, answered=answered)
    summary = f"“{letter.title}” to {delivery.name}: {Delivery.How(how).label.lower()}"
    record(letter.case, "letter_sent", summary, letter=letter, actor=actor, now=now, on=on)
    sending.count_as_sent(delivery, how=how, on=on, actor=actor, now=now)


def _require_outdated(delivery: Delivery) -> None:
    if not Delivery.objects.outdated_printouts().filter(pk=delivery.pk).exists():
        raise Refused("That printout has been dealt with.")


def _forget_printout(delivery: Delivery) -> None:
    delivery.printed_on = None
    delivery.save()
    if delivery.is_addressee:
        delivery.letter.printed_as = None
        delivery.letter.save(update_fields=["printed_as"])


def _distrust_address(delivery: Delivery) -> None:
    """Later letters go on paper too, until the address is confirmed or signed for again."""
    if party := delivery.party:
        Party.objects.filter(pk=party.pk, email__iexact=delivery.email).update(consents_to_email=False)
        User.objects.filter(parties=party, email__iexact=delivery.email).update(email_confirmed=False)


def _why_not(delivery: Delivery) -> str:
    letter = delivery.letter
    if delivery.state == State.WAITING:
        return f"This copy of “{letter.title}” waits until the applicant's letter is recorded as sent."
    application = notice_effects.application_of(letter)
    if application and application.lapse_letter_id:
        return (
            f"The review period on {letter.case.number} ended on {long_date(application.clock.due_on)} before "
            f"“{letter.title}” was recorded as sent. If it really went out in time, record that on the application."
        )
    return f"“{letter.title}” on {letter.case.number} has been taken out of the tray. Do not send it."
