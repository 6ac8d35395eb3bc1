from typing import Any

from django import template

from cases.law import law
from ordinance.shoreland import Outcome, ShorelandFinding
from portal.shoreland.calculator import gauge

register = template.Library()

_TONES = {Outcome.NEEDS_MITIGATION: "wait", Outcome.OVER_LIMIT: "bad", Outcome.NOT_APPLICABLE: "plain"}


@register.inclusion_tag("shoreland/finding.html")
def shoreland_finding(finding: ShorelandFinding) -> dict[str, Any]:
    return {
        "finding": finding,
        "applies": finding.outcome is not Outcome.NOT_APPLICABLE,
        "tone": _TONES.get(finding.outcome, "good"),
        "gauge": gauge(finding),
        "over": -finding.left_at_most,
        "law": law(),
    }
