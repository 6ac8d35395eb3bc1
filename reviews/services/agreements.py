"""A maintenance agreement goes in with an application, and is reviewed with it (195-7C(1)(f), 195-12C(2))."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime

from django.db import transaction

from accounts.models import User
from cases.access import is_party
from cases.law import law
from cases.models import Case, Document
from ordinance.project import LandDivision
from ordinance.review import Kind
from permits.models.bmps import Agreement
from permits.services.bmps import agreements
from reviews.answers import Answers
from reviews.assessment import assess
from reviews.models import Application
from reviews.models.application import OPEN
from reviews.services import comments, drafts

DOCUMENT = "maintenance_agreement"
State = Application.State


def carrier(case: Case, user: User) -> Application | None:
    """The unfinished application of this user's that has a place for the agreement."""
    if not is_party(user, case):
        return None
    for application in case.applications.filter(state__in=[State.DRAFT, *OPEN]).order_by("-pk"):
        found = assess(application, drafts.working_answers(drafts.working_copy(application, user)))
        if any(each.kind == DOCUMENT for each in found.submittals):
            return application
    return None


def under_review(case: Case) -> Application | None:
    application = case.applications.filter(state__in=OPEN, kind__in=[Kind.PERMIT, Kind.CERTIFICATION]).last()
    return application if application and not application.unsent_decision() else None


@transaction.atomic
def send(
    case: Case, documents: Sequence[Document], *, note: str = "", on: date | None = None, actor: User, now: datetime
) -> Application | None:
    """Puts it in the application that carries it, which is returned. With a draft, it goes in when that is filed."""
    if application := carrier(case, actor):
        copy = drafts.working_copy(application, actor)
        changes = {"documents": {**drafts.working_answers(copy).documents, DOCUMENT: [each.pk for each in documents]}}
        # A step of its own, so that nothing half typed on the documents step is lost.
        drafts.save_step(application, DOCUMENT, changes=changes, actor=actor, now=now)
    if not application or application.state != State.DRAFT:
        agreements.submit(case, documents, note=note, on=on, actor=actor, now=now)
    return application


def take_up(application: Application, now: datetime) -> None:
    """Submits for review an agreement that has just come in with a version. Call inside the case's lock."""
    filed = application.filed
    documents = Document.objects.filter(pk__in=filed.answers.documents.get(DOCUMENT, []))
    if application.kind not in (Kind.PERMIT, Kind.CERTIFICATION) or not documents.filter(agreement_steps=None).exists():
        return
    agreement = agreements.receive(
        application.case,
        list(documents),
        note=f"Filed with the {application.name}.",
        on=filed.received_on,
        actor=filed.filed_by,
        now=now,
        already_filed=True,
    )
    if not agreement.owners:
        agreement.land_division = divides_land(filed.answers)
        agreement.save()


def divides_land(answers: Answers) -> bool:
    return answers.land_division is not LandDivision.NONE


def add_comments(agreement: Agreement, unmet: Mapping[str, str], *, actor: User, now: datetime) -> None:
    """Only a letter on the application stops its clock, so what must change is also drafted there."""
    if application := under_review(agreement.case):
        for key, text in unmet.items():
            provision = law().lists["agreement_provisions"][key]
            comment = f"Maintenance agreement, {provision.title.lower()}: {text}"
            comments.add(application, text=comment, section=provision.section, actor=actor, now=now)
