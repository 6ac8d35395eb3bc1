"""The design summary, as it prints after a decision."""

from dataclasses import replace
from pathlib import Path

from cases.formatting import long_date
from cases.law import law
from cases.letters.wording import Block, Text, Wording, item, picture
from ordinance.design import opinion
from ordinance.design.findings import Status
from ordinance.design.rows import STORMS
from reviews.design import charts, opinion_text, record
from reviews.models import Application
from reviews.models.design import DesignSummary

say = Wording(Path(__file__).with_name("design.toml"))


def source_of(design: DesignSummary) -> str:
    how = "entered by the office for" if design.entered_by_staff else "filed with"
    return f"{how} version {design.version} on {long_date(design.received_on)}"


def _picture(chart: charts.Chart) -> Block:
    return {**picture(chart.svg.encode(), "image/svg+xml", alt=chart.alt), "size": "small"}


def _row(line: record.Line) -> list[str]:
    check = line.check
    answer = "Accepted as practicable" if line.accepted_because else check.status.label
    basis = ". ".join(filter(None, [check.section, check.note]))
    return [f"{check.name}\n{basis}", check.required, check.given, answer]


def with_design(text: Text, application: Application) -> Text:
    design = record.filed(application)
    return replace(text, blocks=[*text.blocks, *attachment(design)]) if design else text


def attachment(design: DesignSummary) -> list[Block]:
    lines, stricter = record.marked(design), design.application.case.stricter_values.last()
    answered = [_row(line) for line in lines if line.check.status in (Status.MEETS, Status.MISSES)]
    found = opinion.second_opinion(design.summary, law()) or opinion.Opinion()
    compared = [
        [
            f"{row.point}: {row.years}-year, {row.period}",
            charts.cfs(row.theirs_cfs),
            charts.cfs(row.ours_cfs),
            opinion_text.difference(row),
            opinion_text.verdict(row),
        ]
        for row in found.comparisons
    ]
    text = say(
        "design_summary",
        source=source_of(design),
        stricter=[item(text) for text in record.described(stricter)],
        stricter_reason=stricter.reason if stricter else None,
        checks=answered and [["Standard", "Required", "Given", "Answer"], *answered],
        wanting="; ".join(line.check.name for line in lines if line.check.status is Status.NEEDS_FIGURE) or None,
        not_applicable="\n".join(
            f"{each.name} ({each.section}). {each.note}"
            for each in design.checks
            if each.status is Status.NOT_APPLICABLE
        )
        or None,
        accepted=[
            item(line.accepted_because, title=line.check.name, note=line.check.section)
            for line in lines
            if line.accepted_because
        ],
        peak_charts=[_picture(chart) for chart in charts.peak_charts(design.summary, design.checks)],
        comparisons=compared and [["Peak", "Engineer's", "Ours", "Difference", "Answer"], *compared],
        short_tc=found.short_tc,
        short_minutes=opinion.SHORT_TC_MINUTES,
        short_percent=opinion.SHORT_TC_PERCENT,
        pond_warnings=[
            item(warning, title=f"{row.name}, {row.years}-year storm")
            for row in found.ponds
            if (warning := opinion_text.pond_warning(row))
        ],
        hydrographs=[_picture(charts.hydrograph_chart(each)) for each in found.hydrographs if each.years == STORMS[-1]],
    )
    return [{**block, "attachment": True} for block in text.blocks]


def was_sent(design: DesignSummary) -> bool:
    """Whether a decision has carried the attachment, and with it what the reviewer accepted, to the applicant."""
    decisions = design.application.decisions.exclude(effective_on=None).select_related("letter")
    blocks = (block for each in decisions if each.letter for block in each.letter.content["blocks"])
    return any(block.get("attachment") for block in blocks)
