from collections.abc import Iterable, Iterator

from django.urls import reverse

from accounts.models import User
from cases.models import Case
from cases.request_cache import asked_once
from ordinance.review import Kind
from permits.models.bmps import Agreement
from portal.bmps.agreement import page_of
from portal.shared.area import Area, Link, Note
from portal.shared.rules import Can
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
