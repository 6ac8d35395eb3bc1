from collections.abc import Sequence

from cases.letters.wording import Text, numbered
from ordinance.review import Kind
from permits.letters.permit import general_conditions, plan_versions
from reviews.approval import Approval
from reviews.kinds.base import Approving
from reviews.letters.common import comment_items, facts_of, say, with_any_balance
from reviews.models import Application, Comment
from reviews.versions import plans_of


def approval_letter(approving: Approving) -> Text:
    application, approval, kind = approving.application, approving.approval, approving.application.legal_kind
    return kind.wording(
        f"{kind.key}_approval",
        **facts_of(application),
        **kind.letter_facts(approving),
        version=application.filed.version,
        plans=plan_versions(plans_of(application.filed)),
        remarks=approval.remarks or None,
        provisions=approval.provisions,
        conditions=numbered(approval.terms.special_conditions if approval.terms else approval.conditions),
        comments=comment_items(approving.comments),
    )


def with_what_is_owed(text: Text, application: Application, approval: Approval | None) -> Text:
    """A decision gives the balance, unless its own words do or the money is the new landowner's affair."""
    says_so = approval and (approval.contribution or application.legal_kind.letter_gives_sums)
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
