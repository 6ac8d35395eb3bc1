"""Freezes a submission and brings the case in line with it. Call inside the case's lock."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime

from accounts.models import User
from cases import files
from cases.models import Audience, Case, Document, Party
from cases.services import parties
from cases.services.maps import set_pin
from cases.services.sites import set_tax_keys
from reviews.answers import CONTACT_ROLES, Answers
from reviews.assessment import assess
from reviews.design.record import freeze_design
from reviews.models import Application, Submission
from reviews.services.people import name_person
from reviews.steps import summary_of


@dataclass(frozen=True)
class Signature:
    method: Submission.Method
    signer: str = ""
    capacity: str = ""
    signed_on: date | None = None
    statement: str = ""
    forms: Sequence[Document] = field(default_factory=tuple)
    consents_to_email: bool = False


def freeze(
    application: Application,
    answers: Answers,
    signature: Signature,
    *,
    note: str = "",
    on: date,
    actor: User,
    now: datetime,
) -> Submission:
    if answers.subdivision:
        # Two lots filed at once must not both take the last of the allowance.
        Case.objects.select_for_update().filter(number=answers.subdivision).first()
    case, earlier, found = application.case, application.submission, assess(application, answers)
    titles = {each.kind: each.entry.title for each in found.submittals}
    answers = found.to_file
    last_filed = Submission.objects.filter(application__case=case).order_by("pk").last()
    submission = application.submissions.create(
        version=earlier.version + 1 if earlier else 1,
        stored_answers=answers.stored(),
        summary=summary_of(found),
        findings=[[reason.section, reason.text] for reason in found.reasons],
        relies_on_parent_plan=found.relies_on_parent_plan,
        note=note,
        received_on=on,
        recorded_at=now,
        filed_by=actor,
        method=signature.method,
        signer=signature.signer,
        capacity=signature.capacity,
        signed_on=signature.signed_on,
        statement=signature.statement,
    )
    for kind, pks in answers.documents.items():
        files.attach(Document.objects.filter(pk__in=pks), case, audience=Audience.EVERYONE, label=titles[kind])
    files.attach(signature.forms, case, audience=Audience.EVERYONE, label="Signed application")
    submission.documents.set(answers.document_ids)
    submission.signed_forms.set(signature.forms)
    freeze_design(submission)

    if earlier and earlier.answers.disturbed_sq_ft != answers.disturbed_sq_ft:
        application.corrected_sq_ft = None
    application.submission = submission
    application.save()
    if application.has_legal_clock:
        case.parent = found.allowance.case if found.allowance else None
    if not application.legal_kind.changes_a_permit:  # That changes nothing until it is approved.
        # A pin that was only carried forward must not undo a move made since.
        carried = last_filed and last_filed.answers.pin == answers.pin
        describe_case(case, answers.changed({"pin": None}) if carried else answers, on)
    if signature.consents_to_email and (owner := case.owner):
        parties.take_consent(owner, on=on, actor=actor, now=now)
    return submission


def describe_case(case: Case, answers: Answers, on: date) -> None:
    first_filing = case.opened_on is None
    # A paper form may be incomplete, and its blanks do not erase what the case already knows.
    case.title = answers.title or case.title
    if answers.tax_keys or answers.right_of_way:
        case.address, case.right_of_way = answers.address, answers.right_of_way
        set_tax_keys(case, answers.tax_keys, on)
    else:
        case.address = answers.address or case.address
    case.publicly_funded, case.opened_on = answers.publicly_funded, case.opened_on or on
    case.save()
    if answers.pin:
        set_pin(case, answers.pin)
    if first_filing:
        details = answers.owner.model_dump()
        case.parties.update_or_create(
            role=Party.Role.OWNER, ended_on=None, defaults=details, create_defaults={**details, "started_on": on}
        )
    for role in CONTACT_ROLES:
        if (person := getattr(answers, role)).name:
            name_person(case, role, person, on=on)
