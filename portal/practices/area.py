from collections.abc import Iterable, Iterator
from datetime import date, datetime

from django.urls import reverse

from accounts.models import User
from cases.clock import day_of
from cases.models import Case
from cases.reading import asked_once
from cases.together import Found, Reads, one_of_each, prepared_on_case
from cases.words import long_date
from ordinance.review import Kind
from permits.models import Permit
from permits.models.practices import Agreement, UpkeepNotice
from portal.area import Area, Link, Note, QueueItem
from portal.practices import queue
from portal.practices.agreement import page_of
from portal.rules import Can
from reviews.assessment import assess
from reviews.models import Application, WorkingCopy
from reviews.services import drafts

State = Agreement.State


def _agreement_link(case: Case) -> Link:
    return Link("Maintenance agreement", page_of(case))


@asked_once
def _needs_agreement(application: Application) -> bool:
    if application.kind not in (Kind.PERMIT, Kind.PRELIMINARY_LETTER, Kind.CERTIFICATION):
        return False
    if application.submission_id:
        return assess(application).scope.stormwater_plan
    copy = application.working_copies.first() or WorkingCopy(application=application)
    return assess(application, drafts.working_answers(copy)).scope.stormwater_plan


_UNAPPROVED = (State.SUBMITTED, State.CHANGES_NEEDED)


class Practices(Area):
    def public_links(self) -> Iterable[Link]:
        return [Link("Sample maintenance agreement (PDF)", reverse("sample_agreement"))]

    def menu(self, user: User) -> Iterable[Link]:
        return [Link("Ponds", reverse("practices"))]

    def queue_reads(self, user: User, today: date) -> Reads:
        return queue.reads(user, today)

    def queue(self, found: Found, now: datetime) -> Iterable[QueueItem]:
        return queue.items(found, day_of(now))

    def case_tabs(self, case: Case, can: Can) -> Iterator[Link]:
        if any(_for_tab(case).values()):
            yield Link("Ponds", reverse("case_practices", args=[case.number]))

    def case_notes(self, case: Case, can: Can, today: date) -> Iterator[Note]:
        found = _for_notes(case)
        for agreement in found["agreements"]:
            approved = agreement.state == State.APPROVED
            text = "is approved, and must now be recorded" if approved else "needs changes"
            yield Note(f"The {agreement.name} {text}.", _agreement_link(case), "info" if approved else "warning")
        for notice in found["notices"]:
            if can.staff or notice.sent_to.on_case:
                text = f"{notice.title} due {long_date(notice.due_on)}."
                link = Link(notice.practice.name, notice.practice.get_absolute_url())
                yield Note(text, link, "error" if notice.due_on < today else "warning")

    def case_actions(self, case: Case, can: Can) -> Iterator[Link]:
        if can.desk:
            yield Link("Add a pond or other practice", reverse("case_practices", args=[case.number]))

    def application_links(self, application: Application, can: Can) -> Iterator[Link]:
        if _needs_agreement(application):
            yield _agreement_link(application.case)

    def application_notes(self, application: Application, can: Can) -> Iterator[Note]:
        case = application.case
        if application.state == Application.State.DRAFT and _needs_agreement(application):
            text = "This project needs a maintenance agreement for its permanent stormwater practices."
            yield Note(text, Link("Have the portal draft it", page_of(case)))
        elif application.is_open and can.staff and case.agreements.filter(state__in=_UNAPPROVED).exists():
            yield Note("The maintenance agreement is not approved yet.", Link("Review it", page_of(case)))

    def permit_links(self, permit: Permit, can: Can) -> Iterator[Link]:
        if permit.has_stormwater_plan:
            yield _agreement_link(permit.case)


@prepared_on_case
def _for_notes(case: Case) -> Reads:
    waiting = UpkeepNotice.objects.filter(practice__case=case, state=UpkeepNotice.State.WAITING)
    return {
        "agreements": case.agreements.filter(state__in=[State.CHANGES_NEEDED, State.APPROVED]),
        "notices": waiting.select_related("practice", "sent_to__party"),
    }


@prepared_on_case
def _for_tab(case: Case) -> Reads:
    sets = (case.practices, case.agreements, case.special_charges, case.practices_repaired)
    return one_of_each(*(each.all() for each in sets), case.permits.filter(has_stormwater_plan=True))
