"""Taking a complaint, and what staff do with it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from datetime import date, datetime
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from accounts.models import Role, User
from accounts.refusals import NotAllowed, Refused, require_text
from cases import files, outbox
from cases.access import FIELD, STAFF, not_own_case, places_of, working_on
from cases.changes import one_change
from cases.clock import day_of
from cases.corrections import BLANK, Change, change_fields, mistaken, record_correction, require_reason
from cases.formatting import long_date, sentence
from cases.models import Audience, Case, Counter, Document, Office, Party
from cases.timeline import record, true_date
from enforcement.letters.violations import say
from enforcement.models import Complaint, Violation
from enforcement.models.violation import OPEN
from enforcement.services import sites

_DETAILS = {
    "subject": "Subject",
    "place": "Where",
    "description": "What they said",
    "reporter": "Name",
    "contact": "Phone or email",
    "received_on": "Date received",
}


def listed_for(user: User) -> QuerySet[Complaint]:
    """Those that the user may know of."""
    if not user.holds(*STAFF.staff):
        return Complaint.objects.none()
    return Complaint.objects.filter(Q(case=None) | not_own_case(user))


def visible_to(user: User) -> QuerySet[Complaint]:
    """Those that the user may read. Until one is linked, nobody knows that it is not about their own land."""
    listed = listed_for(user)
    return listed.filter(Q(case__isnull=False) | Q(taken_by=user)) if places_of(user).exists() else listed


def sorters() -> QuerySet[User]:
    """Who may see where a new complaint is, and deal with it: staff with no case of their own, if there are any."""
    staff = User.objects.holding(*FIELD.staff)
    disinterested = staff.exclude(pk__in=Party.objects.filter(ended_on=None).exclude(user=None).values("user"))
    return disinterested if disinterested.exists() else staff


def may_sort(user: User, complaint: Complaint) -> bool:
    return user.holds(*FIELD.staff) and (complaint.taken_by_id == user.pk or sorters().filter(pk=user.pk).exists())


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
        _put_on(complaint, case, actor, now)


def add_to(complaint: Complaint, violation: Violation, *, actor: User, now: datetime) -> None:
    """For a further complaint about a violation that is already open."""
    with working_on(violation.case, actor=actor, needs=FIELD) as case:
        if not case.violations.filter(pk=violation.pk, state__in=OPEN).exists():
            raise Refused(f"Violation {violation.number} is no longer open.")
        if not case.complaints.filter(pk=complaint.pk).update(added_to=violation):
            raise Refused("Link the complaint to this case first.")
        record(
            case,
            "complaint",
            f"Complaint {complaint.number} added to violation {violation.number}",
            actor=actor,
            now=now,
        )


def open_case(complaint: Complaint, site: sites.Site, *, confirmed: bool = False, actor: User, now: datetime) -> Case:
    with one_change():
        case = sites.open_case(site, confirmed=confirmed, actor=actor, now=now)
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


def correct(
    complaint: Complaint, *, case: Case | None, reason: str, actor: User, now: datetime, **details: Any
) -> None:
    """Its details, and which case it is on. With no case, it is among the new complaints again unless dismissed."""
    with _correcting(complaint, reason, actor, now) as (complaint, changes):
        require_text(details.get("place", complaint.place), "Say where it is.", field="place")
        true_date(details.get("received_on"), now, field="received_on")
        changes += change_fields(complaint, details, _DETAILS)
        if (was := complaint.case) == case:
            return
        changes.append(Change("Case", was.number if was else BLANK, case.number if case else BLANK))
        if was:
            was.violations.filter(complaint=complaint).update(complaint=None)
            complaint.photos.update(case=None)
            record(was, "complaint", f"Complaint {complaint.number} was not about this case", actor=actor, now=now)
        complaint.case = complaint.added_to = complaint.handled_on = complaint.handled_by = None
        complaint.save()
        if case:
            with working_on(case, actor=actor, needs=FIELD) as case:
                _put_on(complaint, case, actor, now)
                complaint.handled_on, complaint.handled_by = day_of(now), actor


def undo_handling(complaint: Complaint, *, reason: str, actor: User, now: datetime) -> None:
    """It was dismissed, or added to a violation, by mistake."""
    with _correcting(complaint, reason, actor, now) as (complaint, changes):
        if complaint.dismissal:
            changes.append(mistaken("Dismissal", complaint.dismissal))
            complaint.dismissal, complaint.handled_on, complaint.handled_by = "", None, None
        elif complaint.added_to:
            changes.append(mistaken("Added to violation", complaint.added_to.number))
            complaint.added_to = None


@contextmanager
def _correcting(
    complaint: Complaint, reason: str, actor: User, now: datetime
) -> Iterator[tuple[Complaint, list[Change]]]:
    """Only staff read the old values, which could identify who made it."""
    FIELD.require(actor)
    require_reason(reason)
    with one_change(), working_on(complaint.case, actor=actor, needs=FIELD) if complaint.case else nullcontext():
        current = Complaint.objects.select_for_update().get(pk=complaint.pk)
        if current.case_id != complaint.case_id or not visible_to(actor).filter(pk=current.pk).exists():
            raise Refused("This complaint has been moved, or is not yours to read.")
        changes: list[Change] = []
        yield current, changes
        if not changes:
            raise Refused("Nothing has changed. Enter what it should be.")
        what = " ".join(sentence(str(each)) for each in changes)
        current.corrections += f"{long_date(now)}, {actor.name}. {what} Why: {reason}\n"
        current.save()
        if complaint.case:
            record_correction(
                complaint.case,
                f"complaint {current.number}",
                changes,
                reason=reason,
                shared=False,
                actor=actor,
                now=now,
            )


def _put_on(complaint: Complaint, case: Case, actor: User, now: datetime) -> None:
    complaint.case, complaint.dismissal = case, ""
    files.attach(complaint.photos.all(), case, audience=Audience.STAFF, label=f"Complaint {complaint.number}")
    summary = f"Complaint {complaint.number} received: {complaint.get_subject_display().lower()}"
    record(case, "complaint", summary, actor=actor, now=now, on=complaint.received_on)


@contextmanager
def _handling(complaint: Complaint, actor: User, now: datetime) -> Iterator[Complaint]:
    with transaction.atomic():
        complaint = Complaint.objects.select_for_update().get(pk=complaint.pk)
        if complaint.case_id:
            raise Refused(f"Complaint {complaint.number} is already linked to a case.")
        if not may_sort(actor, complaint):
            raise NotAllowed("You have a case of your own, so a colleague deals with new complaints.")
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
    first_asked = sorters().filter(pk__in=User.objects.holding(Role.CLERK, Role.INSPECTOR))
    outbox.tell(first_asked or sorters(), text, case=None, now=now, for_staff=True)
