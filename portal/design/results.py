"""The table of checks, its charts and the second opinion, ready for a template."""

from collections import Counter
from itertools import groupby
from typing import Any

from cases.law import law
from ordinance.design import opinion
from ordinance.design.findings import Status
from ordinance.design.summary import Summary
from portal.design.topics import TOPICS, Topic
from reviews.design import charts, opinion_text
from reviews.design.columns import tables
from reviews.design.reading import Reading, as_typed
from reviews.design.record import Line

_TOPIC_OF = {table: topic.key for topic in TOPICS.values() for table in topic.tables}


def shown_opinion(found: opinion.Opinion | None) -> dict[str, Any]:
    if found is None:
        return {}
    return {
        "opinion": found,
        "comparisons": [
            (
                row,
                charts.cfs(row.theirs_cfs),
                charts.cfs(row.ours_cfs),
                opinion_text.difference(row),
                opinion_text.verdict(row),
            )
            for row in found.comparisons
        ],
        "ponds": [(row, opinion_text.pond_warning(row)) for row in found.ponds],
        "hydrographs": [charts.hydrograph_chart(each) for each in found.hydrographs],
        "flagged": sum(row.worth_a_look for row in found.comparisons),
        "usual_percent": opinion.WORTH_A_LOOK_PERCENT,
        "short_percent": opinion.SHORT_TC_PERCENT,
        "short_minutes": opinion.SHORT_TC_MINUTES,
    }


def shown_summary(found: Reading, lines: list[Line]) -> dict[str, Any]:
    summary, checks = found.summary, [line.check for line in lines]
    counts, missed = Counter(check.status for check in checks), [line for line in lines if line.check.misses]
    topics = [(topic, *_standing(topic, found, lines)) for topic in TOPICS.values()]
    return {
        "empty": summary.is_empty,
        "counts": [(status, counts[status]) for status in Status if counts[status]],
        "missed": missed,
        "exemptible": any(line.check.is_exemptible(law()) and not line.accepted_because for line in missed),
        "unreadable": [topic for topic, _, _ in topics if any(table in topic.tables for table, _, _ in found.problems)],
        "groups": [
            (tables()[name], _TOPIC_OF[name], list(group))
            for name, group in groupby(lines, lambda line: line.check.table)
        ],
        "peak_charts": charts.peak_charts(summary, checks),
        "topics": topics,
        "figures": _figures(summary),
        **shown_opinion(opinion.second_opinion(summary, law())),
    }


def _standing(topic: Topic, found: Reading, lines: list[Line]) -> tuple[str, str]:
    """The tone and words of a topic's tag."""
    statuses = {line.check.status for line in lines if line.check.table in topic.tables}
    started = found.summary.stored().keys() & set(topic.tables)
    if any(table in topic.tables for table, _, _ in found.problems):
        return "bad", "Has an error"
    if topic.computes:
        return ("busy", "Entered") if started else ("plain", "Optional")
    if Status.MISSES in statuses:
        return "bad", Status.MISSES.label
    if Status.NEEDS_FIGURE in statuses:
        return ("wait", Status.NEEDS_FIGURE.label) if started else ("plain", "Not started")
    return ("good", Status.MEETS.label) if Status.MEETS in statuses else ("plain", Status.NOT_APPLICABLE.label)


def _figures(summary: Summary) -> list[tuple[str, list[list[tuple[str, str]]]]]:
    """Everything that was entered, since a check shows only the figure that decided it."""
    typed = as_typed(summary)
    return [
        (
            table.title,
            [
                [
                    (column.label, f"{column.choices.get(cell, cell)} {column.unit}".strip())
                    for column in table.columns
                    if (cell := row.get(column.name))
                ]
                for row in typed[name]
            ],
        )
        for name, table in tables().items()
        if any(typed[name])
    ]
