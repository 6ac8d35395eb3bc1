"""Close-out notices and the termination letter."""

from collections.abc import Sequence
from pathlib import Path

from cases.law import law
from cases.letters.wording import Text, Wording
from cases.services.account import balance
from cases.words import dollars, long_date
from permits.models import AssuranceEntry, Permit, ReleaseFinding
from permits.readiness import ReleaseCondition, release_conditions

say = Wording(Path(__file__).with_suffix(".toml"))


def termination_letter(permit: Permit, paid_out: Sequence[AssuranceEntry]) -> Text:
    conditions = release_conditions(permit)
    rows = [
        [
            str(entry.assurance),
            f"Released to {entry.payee}" if entry.kind == AssuranceEntry.Kind.RELEASED else "Withheld for unpaid fees",
            dollars(-entry.cents),
        ]
        for entry in paid_out
    ]
    owing = balance(permit.case)
    return say(
        "termination",
        number=permit.number,
        on=permit.ended_on,
        chapter=law().chapter,
        conditions=[["Condition", "What we found"], *([each.entry.title, _settled_how(each)] for each in conditions)],
        released=rows and [["Assurance", "What becomes of it", "Amount"], *rows],
        owing=dollars(owing) if owing > 0 else None,
        has_agreement=any(c.entry.key == "agreement" and c.status == ReleaseFinding.Status.MET for c in conditions),
    )


def _settled_how(condition: ReleaseCondition) -> str:
    finding = condition.findings[-1]
    if finding.status == ReleaseFinding.Status.NOT_APPLICABLE:
        return f"Does not apply. {finding.note}"
    return f"{'Passed' if condition.is_inspection else 'Accepted'} {long_date(finding.happened_on)}"
