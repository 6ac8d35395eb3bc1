"""The measurements by database, as a Markdown table or as JSON."""

import json
import re
from collections import defaultdict

from benchmark.measuring import Measurement

Results = dict[str, list[Measurement]]


def as_json(results: Results) -> str:
    """Only what has a limit. A time's is the time at which its subject would just meet its target."""
    listed = []
    for database, measurements in results.items():
        for subject, figures in _by_subject(measurements).items():
            ratio = next((each for each in figures if each.unit.startswith("x ") and each.limit), None)
            for each in figures:
                limit = each.limit
                if each.unit == "ms" and limit is None and ratio and ratio.limit:
                    limit = round(each.value * ratio.limit / ratio.value, 2)
                if limit is not None:
                    name = "_".join(re.findall(r"[a-z0-9]+", f"{database} {subject} {each.unit}".lower()))
                    listed.append({"name": name, "value": round(each.value, 2), "limit": limit})
    return json.dumps(listed, indent=2)


def as_table(results: Results) -> str:
    columns = [_by_subject(measurements) for measurements in results.values()]
    rows = [["What", *results, "At most"]]
    for subject, figures in columns[0].items():
        limits = ", ".join(f"{each.limit:g} {each.unit}" for each in figures if each.limit is not None)
        rows.append([subject, *(", ".join(map(_shown, column[subject])) for column in columns), limits])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    table = [f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows]
    targets = [each for measurements in results.values() for each in measurements if each.limit is not None]
    return "\n".join([*table, "", f"{sum(map(_misses, targets))} of {len(targets)} targets missed, shown in bold."])


def _by_subject(measurements: list[Measurement]) -> dict[str, list[Measurement]]:
    found = defaultdict(list)
    for each in measurements:
        found[each.subject].append(each)
    return found


def _misses(measurement: Measurement) -> bool:
    return measurement.limit is not None and round(measurement.value, 2) > measurement.limit


def _shown(measurement: Measurement) -> str:
    text = f"{measurement.value:,.{2 if measurement.unit.startswith('x ') else 0}f} {measurement.unit}"
    return f"**{text}**" if _misses(measurement) else text
