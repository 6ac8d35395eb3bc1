from collections.abc import Sequence
from typing import Any

from cases.formatting import dollars, listed, long_date
from cases.law import law
from cases.letters.wording import Text, item, numbered
from cases.services.fees.account import balance, how_to_pay
from ordinance.review import Kind
from ordinance.screening import Need
from permits.letters.permit import general_conditions, plan_versions
from permits.readiness import before_issue
from reviews.approval import Approval
from reviews.assessment import assess
from reviews.letters import changes
from reviews.letters.common import comment_items, facts_of, say, with_any_balance
from reviews.models import Application, Comment
from reviews.versions import kind_label, plans_of

_GIVE_THEIR_OWN_SUMS = (Kind.PERMIT, Kind.SHORELAND, Kind.PARTIAL_RELEASE, Kind.TRANSFER)


def approval_letter(application: Application, approval: Approval, comments: Sequence[Comment]) -> Text:
    kind = application.legal_kind
    return (say if kind.has_legal_clock else changes.say)(
        f"{kind}_approval",
        **facts_of(application),
        **facts_of_kind(application, approval, comments),
        version=application.filed.version,
        plans=plan_versions(plans_of(application.filed)),
        remarks=approval.remarks or None,
        provisions=approval.provisions,
        conditions=numbered(approval.terms.special_conditions if approval.terms else approval.conditions),
        comments=comment_items(comments),
    )


def facts_of_kind(application: Application, approval: Approval, comments: Sequence[Comment] = ()) -> dict[str, Any]:
    return {**_FACTS_BY_KIND, **changes.FACTS_BY_KIND}[application.legal_kind](application, approval, comments)


def _permit(application: Application, approval: Approval, comments: Sequence[Comment]) -> dict[str, Any]:
    terms = approval.terms
    assert terms
    needed = before_issue(
        application.case, engineer_waived=terms.engineer_waived, assurance_cents=terms.assurance_cents
    )
    unmet = [each for each in needed if not each.met]
    return {
        "outstanding": [item(each.detail, number=n, title=each.title) for n, each in enumerate(unmet, 1)],
        "how_to_pay": how_to_pay() if any(each.key == "fee" for each in unmet) else None,
        "terms": [
            ["Permit will expire", long_date(terms.expires_on)],
            ["Financial assurance", dollars(terms.assurance_cents) if terms.assurance_cents else "None required"],
            ["Project engineer", "Waived" if terms.engineer_waived else "Required"],
        ],
    }


def _preliminary(application: Application, approval: Approval, comments: Sequence[Comment]) -> dict[str, Any]:
    return {
        **{
            f"{weight}s": comment_items((each for each in comments if each.weight == weight), sorted_by_weight=True)
            for weight in Comment.Weight.values
        },
        "waived": listed(kind_label(kind).lower() for kind in application.waived) or None,
        "needs_certification": assess(application).screening.needs(Need.CERTIFICATION),
        "meeting_on": application.meeting_on,
    }


def _certification(application: Application, approval: Approval, comments: Sequence[Comment]) -> dict[str, Any]:
    marks = {mark.section: mark.get_mark_display() for mark in application.marks.all()}
    items = [each for group in assess(application).checklist for each in group.items]
    return {
        "plat_version": application.filed.answers.plat_version or None,
        "review_items": [
            ["Item", "Section", "Finding"],
            *([each.text, each.section, marks[each.section]] for each in items),
        ],
    }


def _applicability(application: Application, approval: Approval, comments: Sequence[Comment]) -> dict[str, Any]:
    return {"agency": application.filed.answers.agency or "Another agency"}


def _technical(application: Application, approval: Approval, comments: Sequence[Comment]) -> dict[str, Any]:
    criteria = [law().lists["exemption_criteria"][key] for key in approval.criteria_met]
    rows = [[what, dollars(cents)] for what, cents in approval.contribution]
    billed = sum(cents for _, cents in approval.contribution)
    total, owing = ["Total", dollars(billed)], balance(application.case) + billed
    return {
        "criteria": [item(entry.title, note=entry.section) for entry in criteria],
        "watershed": approval.watershed,
        "contribution": rows and [["In place of", "Amount"], *rows, total],
        "owing": dollars(max(owing, 0)) if rows else None,
        "how_to_pay": how_to_pay() if rows and owing > 0 else None,
        "contribution_to_come": not rows and not application.case.publicly_funded,
    }


_FACTS_BY_KIND = {
    Kind.PERMIT: _permit,
    Kind.PRELIMINARY_LETTER: _preliminary,
    Kind.CERTIFICATION: _certification,
    Kind.APPLICABILITY_EXEMPTION: _applicability,
    Kind.TECHNICAL_EXEMPTION: _technical,
}


def with_what_is_owed(text: Text, application: Application, approval: Approval | None) -> Text:
    """A decision gives the balance, unless its own words do or the money is the new landowner's affair."""
    says_so = approval and (approval.contribution or application.kind in _GIVE_THEIR_OWN_SUMS)
    return text if says_so else with_any_balance(text, application.case)


def disapproval_letter(application: Application, reasons: Sequence[Comment], finding: str) -> Text:
    return say("disapproval", **facts_of(application), reasons=comment_items(reasons), finding=finding or None)


def lapse_letter(application: Application) -> Text:
    permit, technical = application.permit, application.kind == Kind.TECHNICAL_EXEMPTION
    return say(
        "deemed_approval" if application.silence_approves() else "may_proceed",
        **facts_of(application),
        effective_on=application.decided_on,
        restarted=application.clock.received_on != application.received_on,
        permit=permit.number if permit else None,
        exemption=None if permit else application.filed.answers.provisions or None,
        technical=technical,
        owes_contribution=technical and not application.case.publicly_funded and application.contribution_is_unsettled,
        plans=plan_versions(plans_of(application.filed)),
        general=general_conditions() if permit else [],
    )
