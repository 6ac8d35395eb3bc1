"""What approving a change does to the permit. Call inside the case's lock."""

from datetime import date, datetime

from accounts.models import User
from accounts.refusals import Refused
from cases.formatting import dollars
from cases.law import law
from cases.models import Case
from cases.services.fees.account import balance
from ordinance.review import Kind
from permits.models import Permit
from permits.services.assurances import releases, replacing
from permits.services.permit import amendments, transfers
from permits.terms import Terms
from reviews.approval import Approval
from reviews.models import Application, Decision, Submission, WorkingCopy
from reviews.services import buyers
from reviews.transfers import new_people, transfer_requirements
from reviews.versions import plans_of


def permit_of(application: Application) -> Permit:
    assert application.about_permit_id
    return Permit.objects.get(pk=application.about_permit_id)


def as_requested(application: Application, approval: Approval) -> Approval:
    """An approval of just what the holder asked for."""
    permit, answers = permit_of(application), application.filed.answers
    expires_on = answers.requested_expiry or permit.expires_on
    terms = expires_on and Terms(
        expires_on=expires_on,
        special_conditions=[*permit.special_conditions, *approval.conditions],
        engineer_waived=permit.engineer_waived,
    )
    return approval.model_copy(update={"terms": terms, "release_cents": answers.release_cents or 0})


def terms_in_force(application: Application) -> Terms | None:
    permit = permit_of(application)
    if not permit.expires_on:
        return None
    kept = {"special_conditions": permit.special_conditions, "engineer_waived": permit.engineer_waived}
    return Terms(expires_on=permit.expires_on, **kept)


def amended_terms(application: Application, approval: Approval) -> Terms:
    """What the approval changed, on top of the permit as it is now: the office may have amended it meanwhile."""
    assert approval.terms
    decided, was, current = approval.terms, approval.amends, terms_in_force(application)
    if current is None:
        return decided
    before = was.special_conditions if was else []
    kept = [each for each in decided.special_conditions if each in current.special_conditions or each not in before]
    added = [each for each in current.special_conditions if each not in (*before, *kept)]
    untouched = [
        name for name in ("expires_on", "engineer_waived") if was and getattr(was, name) == getattr(decided, name)
    ]
    changes = {name: getattr(current, name) for name in untouched}
    return decided.model_copy(update={**changes, "special_conditions": [*kept, *added]})


def check(application: Application, submission: Submission, approval: Approval, today: date) -> None:
    permit, case = permit_of(application), application.case
    if not permit.is_open:
        raise Refused(f"Permit {permit.number} is {permit.get_state_display().lower()}, so it cannot be changed.")
    match application.legal_kind:
        case Kind.AMENDMENT:
            amendments.require_amendable(permit)
            if approval.terms is None:
                raise Refused("Set the permit's expiry date.", field="expires_on")
            approval.terms.check(case, today)
            if (owing := balance(case)) > 0:
                raise Refused(f"{dollars(owing)} is due. An amendment needs its fee paid ({law().cite('amendment')}).")
        case Kind.PLAN_CHANGE:
            amendments.require_amendable(permit)
            if not plans_of(submission):
                raise Refused("Add the revised plans to the application first: the approval names the exact files.")
        case Kind.TRANSFER:
            if not case.owner or case.owner.name != application.submissions.earliest("version").answers.owner.name:
                raise Refused("The land has changed hands since this was filed, so the new landowner must apply.")
            needed = transfer_requirements(case, submission.answers)
            if unmet := [f"{each.title}: {each.detail}" for each in needed if not each.met]:
                raise Refused(f"The transfer cannot be verified yet. {' '.join(unmet)}")
            for moving in transfers.open_permits(case):
                replacing.require_no_notice(moving)
        case Kind.PARTIAL_RELEASE:
            check_release(permit, approval.release_cents, on=today)


def check_release(permit: Permit, cents: int, *, on: date | None = None) -> None:
    """Whether it can be asked for, or with a day, whether it can be made."""
    try:
        releases.check_release_part(permit, cents)
        if on:
            releases.parts_of_release(permit, cents, on)
    except Refused as refusal:
        raise Refused(refusal.message, field="release_cents") from None


def apply(application: Application, decision: Decision, *, on: date, actor: User, now: datetime) -> None:
    approval, permit, submission = (
        Approval.model_validate(decision.approval),
        permit_of(application),
        decision.submission,
    )
    # A letter may wait in the print tray, and an appeal takes longer still, so the facts are checked again.
    if application.kind != Kind.AMENDMENT:
        check(application, submission, approval, on)
    match application.legal_kind:
        case Kind.AMENDMENT:
            amendments.apply_terms(
                permit,
                amended_terms(application, approval),
                "It was amended at the holder's request.",
                on=on,
                actor=actor,
                now=now,
            )
        case Kind.PLAN_CHANGE:
            amendments.apply_plans(
                permit,
                added=plans_of(submission),
                superseded=approval.superseded,
                conditions=approval.conditions,
                on=on,
                actor=actor,
                now=now,
            )
        case Kind.TRANSFER:
            discard_drafts(application.case, on)
            buyers.keep_for(application.case_id, submission.answers, now)
            transfers.transfer(application.case, new_people(submission.answers), on=on, actor=actor, now=now)
        case Kind.PARTIAL_RELEASE:
            releases.release_part(
                permit, cents=approval.release_cents, reason=submission.answers.change, on=on, actor=actor, now=now
            )


def discard_drafts(case: Case, on: date) -> None:
    """They were the former owner's, as are any unsent changes to what has been filed."""
    WorkingCopy.objects.filter(application__case=case, application__submission__isnull=False, by_staff=False).delete()
    for draft in case.applications.filter(state=Application.State.DRAFT):
        draft.withdraw(on)
        draft.save()
