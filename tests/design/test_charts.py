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


def test_long_figures_do_not_print_over_each_other():
    flows = ("12.25", "104.45", "245.67", "1,204.55")
    typed = [flow.replace(",", "") for flow in flows]
    edges = []
    for label in ElementTree.fromstring(chart_of(typed, typed).svg):
        if label.text in flows:
            width = len(label.text) * DIGIT_EMS * float(label.get("font-size", 12))
            left = float(label.get("x")) - width * {"start": 0, "middle": 0.5, "end": 1}[label.get("text-anchor")]
            edges += [left, left + width]
    assert len(edges) == 16 and edges == sorted(edges)
