"""Approvals of what has no legal clock: changes to a permit, and shoreland permits."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cases import clock
from cases.formatting import dollars, listed
from cases.letters.wording import Wording
from cases.services.fees.account import balance, how_to_pay
from ordinance.review import Kind
from permits.letters.permit import plan_versions
from permits.models import Permit
from permits.services.assurances import releases
from permits.services.permit.transfers import open_permits
from reviews.approval import Approval
from reviews.assessment import assess
from reviews.models import Application, Comment
from reviews.shoreland_answers import surface_rows

say = Wording(Path(__file__).with_suffix(".toml"))


def _change(application: Application, approval: Approval, comments: Sequence[Comment]) -> dict[str, Any]:
    permit, answers = application.about_permit, application.filed.answers
    assert permit
    moving = open_permits(application.case)
    withheld = _to_withhold(application, permit, approval)
    return {
        "number": permit.number,
        "was_expiring": permit.expires_on,
        "expires_on": approval.terms and approval.terms.expires_on,
        "superseded": plan_versions(permit.plans.filter(pk__in=approval.superseded)),
        "new_owner": answers.new_owner.organization or answers.new_owner.name,
        "numbers": listed(each.number for each in moving),
        "secured": any(each.held_cents for each in moving),
        "asked": dollars(answers.release_cents or 0),
        "released": dollars(approval.release_cents - withheld),
        "withheld": dollars(withheld) if withheld else None,
        "approved": dollars(approval.release_cents),
        "stays": dollars(permit.held_cents - approval.release_cents),
    }


def _to_withhold(application: Application, permit: Permit, approval: Approval) -> int:
    if application.kind != Kind.PARTIAL_RELEASE:
        return 0
    today = clock.today()
    return releases.to_withhold(permit.case, releases.parts_of_release(permit, approval.release_cents, today), today)


def _shoreland(application: Application, approval: Approval, comments: Sequence[Comment]) -> dict[str, Any]:
    found, owing = assess(application), balance(application.case)
    return {
        "surfaces": [list(row) for row in surface_rows(found)],
        "treated": bool(found.scope.shoreland and found.scope.shoreland.has_treated_surface),
        "confirmed": approval.setbacks_confirmed,
        "owing": dollars(owing) if owing > 0 else None,
        "how_to_pay": how_to_pay(),
    }


FACTS_BY_KIND = {kind: _change for kind in Kind if kind.changes_a_permit} | {Kind.SHORELAND: _shoreland}
