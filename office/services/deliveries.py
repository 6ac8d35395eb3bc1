"""The print tray, and recording how a letter went out. That record may stop a clock or serve a notice."""

from collections.abc import Sequence
from datetime import date, datetime

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import User
from accounts.refusals import Refused
from cases import files, outbox
from cases.access import DESK, FIELD, STAFF, not_own_case, working_on
from cases.letters import issuing
from cases.letters.printing import pdf_of
from cases.models import Delivery, Mail
from cases.pdf.batch import cover_sheet, merge
from cases.timeline import record, true_date
from cases.words import long_date
from enforcement.services import notices
from reviews.services import effects
from reviews.services.lapses import settle


def tray(user: User) -> QuerySet[Delivery]:
    """Letters that stop a clock come first."""
    return (
        (
            Delivery.objects.filter(state=Delivery.State.TO_PRINT)
            if user.holds(*STAFF.staff)
            else Delivery.objects.none()
        )
        .filter(not_own_case(user, "letter__case"))
        .select_related("letter__case")
        .order_by("letter__released", "-letter__stops_clock", "pk")
    )


def print_run(deliveries: Sequence[Delivery], *, both_sides: bool) -> bytes:
    """One PDF. A copy gets a cover sheet, so that its own address shows in the envelope's window."""
    if not deliveries:
        raise Refused("Choose at least one letter to print.")
    envelopes = []
    for delivery in deliveries:
        letter, pages = delivery.letter, []
        if not delivery.is_addressee:
            about = {name: letter.content[name] for name in ("office", "title", "case_number", "demo")}
            pages.append(cover_sheet(recipient=delivery.address, **about))
        envelopes.append([*pages, files.read(pdf_of(letter))])
    return merge(envelopes, both_sides=both_sides)


def record_sent(
    delivery: Delivery,
    *,
    how: str,
    on: date | None = None,
    served_by: str = "",
    tracking_number: str = "",
    actor: User,
    now: datetime,
) -> None:
    settle(delivery.letter.case, now)
    # An inspector hands over notices and orders on the site.
    needs = FIELD if notices.must_be_served(delivery.letter) else DESK
    with working_on(delivery.letter.case, actor=actor, needs=needs) as case:
        delivery = Delivery.objects.select_related("letter").get(pk=delivery.pk)
        letter = delivery.letter
        if delivery.state == Delivery.State.SENT:
            return
        if delivery.state != Delivery.State.TO_PRINT:
            raise Refused(_why_not(delivery))
        if how not in Delivery.How.values or how == Delivery.How.ONLINE:
            raise Refused("Say whether it was mailed or handed over.", field="how")
        on = true_date(on, now, not_before=letter.dated)
        delivery.state, delivery.how, delivery.sent_on, delivery.sent_by = Delivery.State.SENT, how, on, actor
        delivery.served_by, delivery.tracking_number = served_by, tracking_number
        delivery.save()
        summary = f"“{letter.title}” to {delivery.name}: {delivery.get_how_display().lower()}"
        record(case, "letter_sent", summary, actor=actor, now=now, on=on)
        notices.note_service(delivery, actor=actor, now=now)
        if letter.stops_clock and not letter.released:
            issuing.release(letter, now)
            if application := effects.application_of(letter):
                effects.take_effect(application, letter, on=on, actor=actor, now=now)


def send_on_paper_instead(mail: Mail, *, actor: User, now: datetime) -> None:
    """Gives up on an email that keeps failing. A letter goes to the print tray; it has counted already."""
    if mail.case is None:
        DESK.require(actor)
        _give_up(mail)
        return
    with working_on(mail.case, actor=actor, needs=DESK) as case:
        delivery = Delivery.objects.filter(mail=mail, how=Delivery.How.ONLINE).first()
        _give_up(mail)
        if delivery:
            Delivery.objects.filter(pk=delivery.pk).update(state=Delivery.State.TO_PRINT)
            summary = f"Email to {mail.to} failed, so “{delivery.letter.title}” goes on paper"
            record(case, "mail_failed", summary, detail=mail.error, actor=actor, now=now)


def _give_up(mail: Mail) -> None:
    # The key stays, or the next sweep would queue a reminder again.
    with transaction.atomic():
        row = Mail.objects.filter(pk=mail.pk)
        if not (waiting := row.select_for_update().filter(state=Mail.State.QUEUED).first()):
            raise Refused("That email is no longer waiting.")
        outbox.cancel(row)
        row.update(key=waiting.key)


def _why_not(delivery: Delivery) -> str:
    letter = delivery.letter
    if delivery.state == Delivery.State.WAITING:
        return f"This copy of “{letter.title}” waits until the applicant's letter is recorded as sent."
    application = effects.application_of(letter)
    if application and application.lapse_letter_id:
        return (
            f"The review period on {letter.case.number} ended on {long_date(application.clock.due_on)} before "
            f"“{letter.title}” was recorded as sent. If it really went out in time, record that on the application."
        )
    return f"“{letter.title}” on {letter.case.number} has been taken out of the tray. Do not send it."
