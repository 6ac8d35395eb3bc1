"""Starting an application and saving work on it. No clock runs on a draft."""

import hashlib
import json
from collections.abc import Iterable
from datetime import date, datetime
from typing import Any

from django.db import transaction
from pydantic_core import to_jsonable_python

from accounts.models import User
from accounts.refusals import Refused
from cases import files, quotas
from cases.access import APPLICANT, APPLICANT_OR_DESK, can_open_document, is_party, working_on
from cases.clock import day_of
from cases.models import Audience, Case, Document, Party
from cases.request_cache import asked_once
from cases.services import sites
from cases.services.accounts import invitations
from cases.timeline import record
from ordinance.review import Kind
from reviews import kinds
from reviews.answers import CONTACT_ROLES, PEOPLE_ROLES, Answers, Person
from reviews.assessment import assess
from reviews.kinds.base import ApplicationKind
from reviews.models import Application, WorkingCopy
from reviews.services.guards import acting_on, require_open_or_own_draft
from reviews.services.people import name_person
from reviews.steps import summary_of

State = Application.State


def offered_kinds() -> list[ApplicationKind]:
    return [kind for kind in kinds.every() if kind.is_offered()]


def require_offered(kind: str) -> None:
    if not kinds.KINDS[kind].is_offered():
        raise Refused(f"A {kinds.KINDS[kind].label.lower()} cannot be applied for here.", field="kind")


def start(
    kind: str, *, role: Party.Role, known: dict[str, Any] | None = None, actor: User, now: datetime
) -> Application:
    """Opens a new case, with the actor on it as the landowner or as someone preparing it for them."""
    require_offered(kind)
    with transaction.atomic():
        case = sites.new_case(now)
        quotas.require_case_number(actor, now)
        earlier = Party.objects.filter(user=actor, role=role).last()
        me = Person.of(earlier) if earlier else Person(name=actor.name, email=actor.email)
        case.parties.create(role=role, user=actor, started_on=day_of(now), **me.model_dump())
        changes = _keep_people(case, known or {}, actor, now)
        take_documents(case, Answers().changed(changes).document_ids, actor)
        if title := changes.get("title"):
            case.title = title
            case.save()
        application = case.applications.create(kind=kind)
        application.working_copies.create(by_staff=False, changes=to_jsonable_python(changes))
        return application


def start_next(case: Case, kind: str, *, revises: Application | None = None, actor: User, now: datetime) -> Application:
    """Another application on a case, filled in from the earlier ones."""
    with working_on(case, actor=actor, needs=APPLICANT) as case:
        require_offered(kind)
        if revises and not case.applications.filter(pk=revises.pk, state=State.DISAPPROVED).exists():
            raise Refused("Only a disapproved application can be revised and filed again.")
        if revises and revises.revisions().exclude(state=State.DRAFT).exists():
            raise Refused("This application has already been revised and filed again. The case page shows the new one.")
        if draft := case.applications.filter(kind=kind, state=State.DRAFT).first():
            return draft
        application = case.applications.create(kind=kind, revises=revises)
        # The site and people are read from the case each time, so that a draft cannot bring old ones back.
        live = _on_record(case) if case.opened_on else PEOPLE_ROLES
        known = answers_so_far(case, revises, kind=kind).stored()
        changes = {name: value for name, value in known.items() if name not in live}
        application.working_copies.create(by_staff=False, changes=changes)
        return application


def answers_so_far(case: Case, latest: Application | None = None, *, kind: str | None = None) -> Answers:
    """The last answers filed on a case, with the newest document of each kind, and today's site and people.

    What came with a preliminary review is not final, so only another `kind` of the same starts from it.
    """
    standing = case.applications.filter(struck_on=None).exclude(submission=None)
    filed = list(
        standing.exclude(kind__in=kinds.permit_changes()).select_related("submission").order_by("submission_id")
    )
    filed += [case.applications.get(pk=latest.pk)] if latest else []
    final = [each for each in filed if each.kind != Kind.PRELIMINARY_LETTER or each.kind == kind]
    documents = {slot: pks for each in final for slot, pks in each.filed.answers.documents.items() if pks}
    answers = filed[-1].filed.answers if filed else Answers(publicly_funded=case.publicly_funded)
    if filed:
        answers = answers.changed({"disturbed_sq_ft": filed[-1].disturbed_sq_ft})
    return answers.changed({**_on_record(case), "documents": documents, "waiver_requests": []})


@asked_once
def _parties(case: Case) -> dict[str, Party]:
    return {party.role: party for party in case.parties.filter(ended_on=None)}


def people_on(case: Case) -> dict[str, Person]:
    found = _parties(case)
    return {role.value: Person.of(found[role]) if role in found else Person() for role in PEOPLE_ROLES}


@asked_once
def _on_record(case: Case) -> dict[str, Any]:
    return {
        "title": case.title,
        "address": case.address,
        "right_of_way": case.right_of_way,
        "tax_keys": case.tax_keys,
        **people_on(case),
    }


def working_copy(application: Application, user: User) -> WorkingCopy:
    """This user's side's copy, unsaved if there is none yet."""
    side = {"application": application, "by_staff": not is_party(user, application.case)}
    copies = WorkingCopy.objects.select_related("application__case", "application__submission")
    return copies.filter(**side).first() or WorkingCopy(**side)


def answers_before(application: Application) -> Answers:
    """What a working copy's changes are made to: the last version, with the case's site and people as they are now."""
    case = application.case
    filed = application.filed.answers if application.submission else Answers()
    return filed.changed(_on_record(case) if case.opened_on else people_on(case))


def working_answers(copy: WorkingCopy) -> Answers:
    answers = answers_before(copy.application).changed(copy.changes)
    if not answers.owner_installs:
        return answers
    # Choosing the landowner took any other installer off, so one who is there now was named since.
    installer = _parties(copy.application.case).get(Party.Role.CONTRACTOR)
    return answers.changed(
        {"owner_installs": False} if installer and not installer.user_id else {"contractor": answers.owner}
    )


def fingerprint(copy: WorkingCopy) -> str:
    """Changes when the answers do. The signing page sends it back, to show what the signer saw."""
    return hashlib.sha256(json.dumps(working_answers(copy).stored(), sort_keys=True).encode()).hexdigest()


def form_code(copy: WorkingCopy) -> str:
    """Printed on the form to sign, and typed in with the signed one, to show that the answers are still those."""
    found = assess(copy.application, working_answers(copy))
    printed = json.dumps([summary_of(found), sorted(found.to_file.document_ids)])
    return f"{int(hashlib.sha256(printed.encode()).hexdigest(), 16) % 10**6:06}"


def take_documents(case: Case, pks: Iterable[int], actor: User) -> None:
    """Puts new uploads on the case, for this side's eyes only.

    Filing shares every document named, so nobody may name one that they cannot open.
    """
    wanted = set(pks)
    documents = list(Document.objects.filter(pk__in=wanted))
    usable = (each.case_id in (None, case.pk) and can_open_document(actor, each) for each in documents)
    if len(documents) != len(wanted) or not all(usable):
        raise Refused("One of those files is not available. Attach it again.")
    audience = Audience.PARTIES if is_party(actor, case) else Audience.STAFF
    files.attach([each for each in documents if each.case_id is None], case, audience=audience)


def save_step(
    application: Application,
    step: str,
    *,
    changes: dict[str, Any] | None = None,
    typed: dict[str, list[str]] | None = None,
    actor: User,
    now: datetime,
) -> None:
    """Keeps a step's valid answers as `changes`, or what is not valid yet as `typed`."""
    with acting_on(application, actor=actor, now=now, needs=APPLICANT_OR_DESK) as application:
        require_open_or_own_draft(application, actor)
        copy = working_copy(application, actor)
        had = working_answers(copy).document_ids
        # Only what differs is kept, so that a page saved as it was cannot undo what comes in later.
        given, unchanged = _keep_people(application.case, changes or {}, actor, now), answers_before(application)
        copy.changes.update(to_jsonable_python(given))
        before, after = dict(unchanged), dict(unchanged.changed(copy.changes))
        copy.changes = {name: value for name, value in copy.changes.items() if after.get(name) != before.get(name)}
        copy.typed = (
            {**copy.typed, step: typed} if typed else {key: raw for key, raw in copy.typed.items() if key != step}
        )
        copy.save()
        answers, case = working_answers(copy), application.case
        take_documents(case, set(answers.document_ids) - set(had), actor)
        if case.opened_on is None and case.title != answers.title:
            case.title = answers.title
            case.save()


def _keep_people(case: Case, changes: dict[str, Any], actor: User, now: datetime) -> dict[str, Any]:
    """Puts any people on the case, and returns the other changes. A filed case's landowner is not changed here."""
    roles = CONTACT_ROLES if case.opened_on else PEOPLE_ROLES
    named = {role: Person.model_validate(changes[role]) for role in roles if role in changes}
    rest = {name: value for name, value in changes.items() if name not in PEOPLE_ROLES}
    if case.opened_on and rest.pop("owner_installs", False):
        named[Party.Role.CONTRACTOR] = people_on(case)["owner"]
    shown = people_on(case) if named else {}
    for role, person in named.items():
        if person != shown[role] and name_person(case, role, person, on=day_of(now)) and case.opened_on:
            summary, was = f"{role.label}: {person.name or 'nobody'}", shown[role].name and f"Was: {shown[role]}"
            record(case, "party_changed", summary, detail=was, actor=actor, now=now, shared=True)
    return rest


def ask_owner_to_sign(application: Application, *, email: str, actor: User, now: datetime) -> str:
    """Returns the token of the link that lets the landowner review and sign."""
    with acting_on(application, actor=actor, now=now, needs=APPLICANT) as application:
        case = application.case
        if case.opened_on:
            raise Refused("This case has been filed. The office can invite the landowner.")
        if application.state != State.DRAFT:
            raise Refused("This draft was discarded.")
        if (owner := case.owner) and owner.user:
            raise Refused(f"{owner.user.name} can sign after signing in. If that is the wrong person, see People.")
        owner, _ = case.parties.update_or_create(
            role=Party.Role.OWNER,
            defaults={"email": email},
            create_defaults={"email": email, "started_on": day_of(now)},
        )
        return invitations.invite(owner, actor=actor, now=now)


def discard_former_owners(case: Case, on: date) -> None:
    """The drafts were the former owner's, as are any unsent changes to what has been filed."""
    WorkingCopy.objects.filter(application__case=case, application__submission__isnull=False, by_staff=False).delete()
    for draft in case.applications.filter(state=Application.State.DRAFT):
        draft.withdraw(on)
        draft.save()
