"""Close-out notices and the termination letter."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from cases.formatting import dollars, listed, long_date
from cases.law import law
from cases.letters.wording import Text, Wording, item
from cases.models import Case
from cases.services.fees.account import due, with_balance
from ordinance.law import figure_text
from permits.letters.assurances import release_table, withheld_cents
from permits.models import Assurance, AssuranceEntry, Permit, ReleaseFinding
from permits.models.bmps import Practice
from permits.readiness import AGREEMENT, FINAL_INSPECTION, ReleaseCondition, condition_entries, release_conditions

say = Wording(Path(__file__).with_suffix(".toml"))


def checklist_letter(permit: Permit, on: date) -> Text:
    wanted = [
        item(each.entry.text, title=each.entry.title, note=each.entry.section)
        for each in release_conditions(permit)
        if not (each.settled or each.status == ReleaseFinding.Status.SUBMITTED)
    ]
    return say("close_out_request", number=permit.number, on=on, wanted=wanted, has_plan=permit.has_stormwater_plan)


def finding_letter(found: ReleaseFinding) -> Text:
    """The final inspection's report, or a notice of what must change."""
    entry, on = condition_entries()[found.condition], found.happened_on
    facts = [["Inspected", long_date(on)], ["Recorded by", found.actor.name]] if entry.key == FINAL_INSPECTION else []
    if found.cover_percent is not None:
        required = law().figures["stabilized_cover"]
        facts.append(["Plant cover", f"{figure_text(found.cover_percent)} percent; {required} is required"])
    if found.all_surfaced:
        facts.append(["Plant cover", "None is needed: all the soil is paved or otherwise surfaced"])
    kind = "final_inspection_report" if found.status == ReleaseFinding.Status.MET else "close_out_returned"
    return say(
        kind,
        condition=entry.title,
        section=entry.section,
        number=found.permit.number,
        on=on,
        note=found.note,
        facts=facts,
    )


def termination_letter(permit: Permit, paid_out: Sequence[AssuranceEntry], practices: Sequence[Practice] = ()) -> Text:
    upkeep = [[str(each), each.responsible.name] for each in practices if each.responsible]
    conditions = release_conditions(permit)
    entries = list(permit.assurance_entries.select_related("assurance"))
    assert permit.ended_on
    written_off = [each for each in entries if each.assurance.state == Assurance.State.LAPSED]
    run_out = [each for each in paid_out if each.permit_id and each.assurance.has_expired(permit.ended_on)]
    lapsed = listed(dict.fromkeys(str(each.assurance) for each in (*written_off, *run_out)))
    text = say(
        "termination",
        number=permit.number,
        on=permit.ended_on,
        chapter=law().chapter,
        conditions=[["Condition", "What we found"], *([each.entry.title, _settled_how(each)] for each in conditions)],
        released=release_table(paid_out),
        withheld=withheld_cents(paid_out) > 0,
        practices=upkeep and [["Practice", "Maintained from now on by"], *upkeep],
        owing=still_owing(permit.case),
        ever_held=bool(entries or paid_out),
        lapsed=lapsed or None,
        spent=bool(entries) and not (paid_out or lapsed),
        has_agreement=any(c.entry.key == AGREEMENT and c.status == ReleaseFinding.Status.MET for c in conditions),
    )
    return with_balance(text, permit.case)


def still_owing(case: Case) -> str | None:
    return dollars(owing) if (owing := due(case)) > 0 else None


def _settled_how(condition: ReleaseCondition) -> str:
    finding = condition.findings[-1]
    if finding.status == ReleaseFinding.Status.NOT_APPLICABLE:
        return f"Does not apply. {finding.note}"
    return f"{'Passed' if condition.is_inspection else 'Accepted'} {long_date(finding.happened_on)}"
