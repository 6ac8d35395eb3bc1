"""SVG for pages and letters. No styles or scripts, and nothing that depends on color alone."""

import math
import textwrap
from dataclasses import dataclass
from decimal import Decimal
from html import escape

from ordinance.design.findings import Check
from ordinance.design.opinion import Hydrograph
from ordinance.design.rows import STORMS, key_of
from ordinance.design.summary import Summary
from ordinance.law import figure_text

# As wide as a page's column on the narrowest phone, so that a screen never shrinks the text.
_WIDTH, _TEXT, _LEADING = 288, 14, 18
_DIGIT = 0.65 * _TEXT  # No digit of Public Sans is wider.
_TITLE_LETTERS, _PLOT_HEIGHT = 32, 130
_BOLD = ' font-weight="700"'
_INK, _QUIET, _LINE, _BEFORE, _AFTER, _OVER = "#17212b", "#525f6e", "#d5dbe2", "#c3ccd6", "#1a5a9e", "#b3261e"


@dataclass(frozen=True)
class Chart:
    svg: str
    alt: str


def cfs(flow: float | None) -> str:
    return "" if flow is None else f"{flow:,.{2 if flow < 100 else 1}f}"


def _text(x: float, y: float, words: str, anchor: str = "middle", fill: str = _QUIET, more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="{fill}"{more}>{escape(words)}</text>'


def _rect(x: float, y: float, width: float, height: float, fill: str) -> str:
    box = f'x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}"'
    return f'<rect {box} fill="{fill}" stroke="{_QUIET}" stroke-width="0.7"/>'


class _Drawing:
    """A title, and under it whatever has been drawn down to `bottom`."""

    def __init__(self, title: str) -> None:
        self.parts: list[str] = []
        self.bottom = 0.0
        for line in textwrap.wrap(title, _TITLE_LETTERS):
            self.parts.append(_text(0, self.next_line(), line, "start", _INK, _BOLD))

    def next_line(self, gap: float = 0) -> float:
        """Makes room for a line of text, and returns its baseline."""
        self.bottom += gap + _LEADING
        return self.bottom - 4

    def chart(self, alt: str) -> Chart:
        height = math.ceil(self.bottom) + 2
        frame = f'viewBox="0 0 {_WIDTH} {height}" width="{_WIDTH}" height="{height}"'
        font = f'font-family="Public Sans, sans-serif" font-size="{_TEXT}"'
        start = f'<svg xmlns="http://www.w3.org/2000/svg" {frame} {font} role="img" aria-label="{escape(alt)}">'
        return Chart(f"{start}{''.join(self.parts)}</svg>", alt)


def peak_charts(summary: Summary, checks: list[Check]) -> list[Chart]:
    """Before and after, for each discharge point that has any peak."""
    charts = []
    for row in summary.peaks:
        pairs = [(getattr(row, f"before_{years}"), getattr(row, f"after_{years}")) for years in STORMS]
        if any(flow is not None for pair in pairs for flow in pair):
            own = [each for each in checks if each.table == "peaks" and key_of(each.subject) == key_of(row.point)]
            charts.append(_peak_chart(row.point, pairs, [each.misses for each in own if not each.ours]))
    return charts


def _peak_chart(point: str, pairs: list[tuple[Decimal | None, Decimal | None]], missed: list[bool]) -> Chart:
    """The bars lie on their sides, which leaves room for a figure of any length at full size."""
    title, left = f"{point}: peak flow in cfs", 76
    drawing, said = _Drawing(title), []
    y = drawing.next_line(4)
    for x, fill, label in ((1, _BEFORE, "Before (top)"), (140, _AFTER, "After (bottom)")):
        drawing.parts += [_rect(x, y - 11, 12, 12, fill), _text(x + 18, y, label, "start")]
    flows = [flow for pair in pairs for flow in pair if flow is not None]
    room = max(_WIDTH - left - 6 - _DIGIT * max(len(figure_text(flow)) for flow in flows), 0)
    scale = room / (float(max(flows)) or 1)
    for years, pair, over in zip(STORMS, pairs, missed, strict=True):
        lines = drawing.next_line(9), drawing.next_line()
        shown = ["not given" if flow is None else figure_text(flow) for flow in pair]
        drawing.parts.append(_text(left - 6, lines[0], f"{years}-year", "end"))
        if over:
            drawing.parts.append(_text(left - 6, lines[1], "Too high", "end", _OVER, _BOLD))
        for y, flow, words, fill in zip(lines, pair, shown, (_BEFORE, _OVER if over else _AFTER), strict=True):
            length = float(flow or 0) * scale
            drawing.parts += [_rect(left, y - 13, length, 16, fill), _text(left + length + 5, y, words, "start", _INK)]
        said.append(f"{years}-year, {shown[0]} before and {shown[1]} after{', too high' if over else ''}.")
    return drawing.chart(f"{title}. {' '.join(said)}")


def _round_flows(highest: float) -> list[float]:
    """Marks for an axis, from zero to `highest` or just over."""
    rough = max(highest, 0.01) / 4
    power = 10 ** math.floor(math.log10(rough))
    step = next(each * power for each in (1, 2, 5, 10) if each * power >= rough)
    return [step * number for number in range(math.ceil(4 * rough / step) + 1)]


def hydrograph_chart(graph: Hydrograph) -> Chart:
    title = f"{graph.point}: {graph.years}-year storm"
    drawing = _Drawing(title)
    peaks = {period: max(curve, key=lambda each: each[1]) for period, curve in graph.curves.items()}
    keys = {period: drawing.next_line(2) for period in graph.curves}
    flows = _round_flows(max(flow for _, flow in peaks.values()))
    left, right = 8 + _DIGIT * max(3, *(len(f"{flow:,g}") for flow in flows)), _WIDTH - 14
    drawing.parts.append(_text(left - 8, drawing.bottom - 4, "cfs", "end"))
    base = drawing.bottom = drawing.bottom + 12 + _PLOT_HEIGHT
    first = math.floor(min(curve[0][0] for curve in graph.curves.values()))
    last = math.ceil(max(curve[-1][0] for curve in graph.curves.values()))

    def x(hour: float) -> float:
        return left + (hour - first) / (last - first) * (right - left)

    def y(flow: float) -> float:
        return base - flow / flows[-1] * _PLOT_HEIGHT

    for flow in flows:
        drawing.parts.append(f'<path d="M{left:.1f} {y(flow):.1f}H{right}" stroke="{_LINE if flow else _QUIET}"/>')
        drawing.parts.append(_text(left - 8, y(flow) + 4, f"{flow:,g}", "end"))
    under, every = drawing.next_line(3), 2 * math.ceil((last - first) / 12)
    drawing.parts += [_text(x(hour), under, str(hour)) for hour in range(first, last + 1, every)]
    drawing.parts.append(_text((left + right) / 2, drawing.next_line(), "Hours since the rain began"))
    for period, curve in graph.curves.items():
        pen = f'stroke="{_QUIET}" stroke-dasharray="5 3"' if period == "before" else f'stroke="{_AFTER}"'
        line = f'fill="none" stroke-width="2" stroke-linejoin="round" {pen}'
        points = " ".join(f"{x(hour):.1f},{y(flow):.1f}" for hour, flow in curve)
        drawing.parts += [
            f'<polyline points="{points}" {line}/>',
            f'<path d="M{left:.1f} {keys[period] - 5}h22" {line}/>',
            _text(left + 28, keys[period], f"{period.capitalize()}, peak {cfs(peaks[period][1])}", "start"),
        ]
    said = [f"{period}, {cfs(flow)} cfs at hour {hour:.1f}" for period, (hour, flow) in peaks.items()]
    return drawing.chart(f"Hydrograph for {title}. Peak {'; '.join(said)}.")
