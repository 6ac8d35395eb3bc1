"""Taking a complaint, and what staff do with it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime

from django.db import transaction
from django.db.models import Q, QuerySet

from accounts.models import Role, User
from accounts.refusals import Refused, require_text
from cases import files, outbox
from cases.access import FIELD, STAFF, not_own_case, working_on
from cases.clock import day_of
from cases.models import Audience, Case, Counter, Document, Office
from cases.timeline import record, true_date
from enforcement.letters.violations import say
from enforcement.models import Complaint
from enforcement.services import sites


def visible_to(user: User) -> QuerySet[Complaint]:
    if not user.holds(*STAFF.staff):
        return Complaint.objects.none()
    return Complaint.objects.filter(Q(case=None) | not_own_case(user))


def take(
    *,
    subject: str,
    place: str,
    description: str = "",
    photos: Sequence[Document] = (),
    reporter: str = "",
    contact: str = "",
    on: date | None = None,
    actor: User | None,
    now: datetime,
) -> Complaint:
    """With no actor it came from the public page. Staff record a call or a letter with its true date."""
    if actor:
        FIELD.require(actor)
    if subject not in Complaint.Subject.values:
        raise Refused("Choose what you saw.", field="subject")
    require_text(place, "Say where it is.", field="place")
    if any(photo.case_id for photo in photos):
        raise Refused("One of the photos belongs to a case. Attach it again.", field="photos")
    with transaction.atomic():
        complaint = Complaint.objects.create(
            number=Counter.next_number("C", day_of(now).year),
            subject=subject,
            place=place,
            description=description,
            reporter=reporter,
            contact=contact,
            received_on=true_date(on if actor else None, now),
            taken_by=actor,
        )
        complaint.photos.set(photos)
        if not actor:
            _tell_staff(complaint, now)
        return complaint


def link(complaint: Complaint, case: Case, *, actor: User, now: datetime) -> None:
    with working_on(case, actor=actor, needs=FIELD) as case, _handling(complaint, actor, now) as complaint:
        complaint.case, complaint.dismissal = case, ""
        files.attach(complaint.photos.all(), case, audience=Audience.STAFF, label=f"Complaint {complaint.number}")
        summary = f"Complaint {complaint.number} received: {complaint.get_subject_display().lower()}"
        record(case, "complaint", summary, actor=actor, now=now, on=complaint.received_on)


def open_case(complaint: Complaint, site: sites.Site, *, actor: User, now: datetime) -> Case:
    with transaction.atomic():
        case = sites.open_case(site, actor=actor, now=now)
        link(complaint, case, actor=actor, now=now)
        return case


def dismiss(complaint: Complaint, *, reason: str, actor: User, now: datetime) -> None:
    """A dismissed complaint can still be linked, if it turns out to be right."""
    FIELD.require(actor)
    require_text(reason, "Give the reason.", field="reason")
    with _handling(complaint, actor, now) as complaint:
        if complaint.dismissal:
            raise Refused(f"Complaint {complaint.number} has already been dismissed.")
        complaint.dismissal = reason


@contextmanager
def _handling(complaint: Complaint, actor: User, now: datetime) -> Iterator[Complaint]:
    with transaction.atomic():
        complaint = Complaint.objects.select_for_update().get(pk=complaint.pk)
        if complaint.case_id:
            raise Refused(f"Complaint {complaint.number} is already linked to a case.")
        yield complaint
        complaint.handled_on, complaint.handled_by = day_of(now), actor
        complaint.save()


def _tell_staff(complaint: Complaint, now: datetime) -> None:
    text = say(
        "complaint_notice",
        number=complaint.number,
        subject=complaint.get_subject_display().lower(),
        place=complaint.place,
        link=Office.load().link(complaint.get_absolute_url()),
    )
    outbox.tell(User.objects.holding(Role.CLERK, Role.INSPECTOR), text, case=None, now=now, for_staff=True)
