"""Takes back what a decision on an appeal did, for a court or a correction. Call inside the case's lock."""

from datetime import date, datetime

from accounts.models import User
from cases.formatting import long_date
from cases.timeline import record
from enforcement.models import Action, Appeal, Consequence, EmergencyWork, Order, Violation
from enforcement.services import orders, reversed_grants, violations
from enforcement.services.guards import log
from permits.models import Permit
from permits.services.guards import settle_expiries
from reviews.models import Application
from reviews.services.appeal_effects import is_granted, restore_disapproval

Kind = Consequence.Kind


def undo(appeal: Appeal, reason: str, *, on: date, actor: User, now: datetime) -> list[str | None]:
    """Gives each effect in words, and None for each that only a person can bring about."""
    made = list(appeal.consequences.filter(undone_on=None).exclude(kind=Kind.PERMIT_FELL).reverse())
    if not made:  # Whatever was changed, staff changed by hand.
        return [] if appeal.state == Appeal.State.AFFIRMED or appeal.left_to_staff else [None]
    appeal.consequences.filter(pk__in=[each.pk for each in made]).update(undone_on=on)
    return [effect for each in made for effect in _undo(each, reason, on, actor, now)]


def _undo(made: Consequence, reason: str, on: date, actor: User, now: datetime) -> list[str | None]:
    letter, before = made.appeal.letter, made.before
    match made.kind:
        case Kind.GRANT_REVERSED if made.application:
            return [_restore_grant(made.application, before["state"], reason, on, actor, now)]
        case Kind.PERMIT_TAKEN if made.permit:
            return [_restore_permit(made.permit, reason, on, actor, now)]
        case Kind.APPROVED if made.application:
            return _take_back_approval(made, made.application, reason, on, actor, now)
        case Kind.ORDER_LIFTED if made.order:
            return [orders.restore(made.order, reason, on=on, actor=actor, now=now)]
        case Kind.ORDER_CHANGED if made.order_id:
            Order.objects.filter(pk=made.order_id).update(**before)
            return ["The order stands as it was written."]
        case Kind.DATES_CHANGED:
            for pk, due_on in before.items():
                Action.objects.filter(pk=pk).update(due_on=due_on, staff_told=False)
            return ["The notice has its own dates again."]
        case Kind.DISMISSED if letter:
            return [_restore_violation(letter.violations.get(), before, reason, on, actor, now)]
        case Kind.WORK_SET_ASIDE:
            EmergencyWork.objects.filter(letter=letter).update(set_aside=False)
            return ["The cost of the emergency work can be recovered."]
    return [None]  # What was canceled must be charged afresh.


def _has_a_rival(application: Application) -> bool:
    """The holder applied again once the grant was gone."""
    later = application.case.applications.filter(kind=application.kind, pk__gt=application.pk)
    taken_on = Consequence.objects.filter(application=application, kind=Kind.GRANT_REVERSED).latest("pk").happened_on
    return any(each.is_open or is_granted(each) for each in later.filter(received_on__gte=taken_on))


def _restore_grant(
    application: Application, state: str, reason: str, on: date, actor: User, now: datetime
) -> str | None:
    if _has_a_rival(application):
        return None
    if state == Application.State.DEEMED_APPROVED:
        application.restore_approval_by_law()
    else:
        application.restore_approval()
    application.save()
    if permit := application.shoreland_permit:
        permit.restore()
        permit.save()
    summary = f"Approval of the {application.name} restored"
    record(application.case, "restored", summary, detail=reason, on=on, actor=actor, now=now, shared=True)
    return f"The approval of the {application.name} stands."


def _restore_permit(permit: Permit, reason: str, on: date, actor: User, now: datetime) -> str | None:
    permit, application = Permit.objects.get(pk=permit.pk), Application.behind(permit)
    reversed_ = Consequence.objects.filter(application=application, kind=Kind.GRANT_REVERSED)
    if application and reversed_.exists() and _has_a_rival(application):
        Consequence.objects.create(
            appeal=reversed_.latest("pk").appeal, kind=Kind.PERMIT_FELL, permit=permit, happened_on=on
        )
        return f"Permit {permit.number} is not restored, because the project has been applied for again."
    if orders.board_took_away(permit):
        return f"Permit {permit.number} stays {permit.get_state_display().lower()} under another appeal."
    if permit.state == Permit.State.VOID:
        issued_on = permit.issued_on
        permit.restore()
        if issued_on and not permit.assurance_owed_cents:
            permit.issue(issued_on)
        permit.save()
        summary = f"Permit {permit.number} restored"
        record(permit.case, "permit_reinstated", summary, detail=reason, on=on, actor=actor, now=now, shared=True)
    orders.follow_revocations(permit.pk, on=on, actor=actor, now=now)
    settle_expiries(permit.case, now)
    permit = Permit.objects.get(pk=permit.pk)
    if permit.state == Permit.State.APPROVED:
        return f"Permit {permit.number} will be issued once its requirements, such as any financial assurance, are met."
    return f"Permit {permit.number} is {permit.get_state_display().lower()}."


def _take_back_approval(
    made: Consequence, application: Application, reason: str, on: date, actor: User, now: datetime
) -> list[str | None]:
    effects: list[str | None] = [f"The {application.name} is disapproved."]
    effects += reversed_grants.take_permits(
        made.appeal, application.permit_id, Kind.PERMIT_FELL, reason, on=on, actor=actor, now=now
    )
    if application.shoreland_permit:
        effects.append(reversed_grants.void_shoreland_permit(application.shoreland_permit))
    if application.about_permit_id:  # The permit has been changed, or money released.
        effects.append(None)
    restore_disapproval(application, decided_on=date.fromisoformat(made.before["decided_on"]))
    summary = f"{application.name.capitalize()} disapproved again"
    record(application.case, "disapproved", summary, detail=reason, on=on, actor=actor, now=now, shared=True)
    return effects


def _restore_violation(
    violation: Violation, before: dict[str, str], reason: str, on: date, actor: User, now: datetime
) -> str:
    if not before["ended_on"]:
        violations.reopen(violation, reason, on=on, actor=actor, now=now)
        return f"Violation {violation.number} is open again."
    ended_on = date.fromisoformat(before["ended_on"])
    violation.go_back()
    violation.close(ended_on, before["finding"], date.fromisoformat(before["closed_on"]))
    violation.save()
    log(violation, f"Violation {violation.number} is no longer dismissed", detail=reason, on=on, actor=actor, now=now)
    return f"Violation {violation.number} stands, as corrected on {long_date(ended_on)}."
