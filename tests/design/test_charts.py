from itertools import pairwise
from xml.etree import ElementTree

from ordinance.design.summary import Summary
from reviews.design.charts import peak_charts
from tests.design.designs import checks, peaks

DIGIT_EMS = 0.65  # No digit of Public Sans is wider.


def chart_of(before, after):
    rows = [peaks("Creek", before, after)]
    (chart,) = peak_charts(Summary.model_validate({"peaks": rows}), checks(peaks=rows))
    return chart


def test_a_peak_that_is_too_high_never_reads_as_equal():
    alt = chart_of(("0.004", "2.501", 3, 4), ("0.005", "2.504", 3, 4)).alt
    assert "0.004 before and 0.005 after, too high" in alt and "2.501 before and 2.504 after, too high" in alt


def test_long_figures_stay_inside_the_chart_at_full_size_on_lines_of_their_own():
    flows = ("12.25", "104.45", "245.67", "1,204.55")
    typed = [flow.replace(",", "") for flow in flows]
    chart = ElementTree.fromstring(chart_of(typed, typed).svg)
    labels = [label for label in chart if label.text in flows]
    assert chart.get("font-size") == "14" and not any(part.get("font-size") for part in chart)
    assert all(float(label.get("x")) + len(label.text) * DIGIT_EMS * 14 <= int(chart.get("width")) for label in labels)
    lines = [float(label.get("y")) for label in labels]
    assert len(lines) == 8 and all(below - above >= 14 for above, below in pairwise(lines))
