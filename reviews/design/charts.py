"""SVG for pages and letters. No styles or scripts, and nothing that depends on color alone."""

import math
from dataclasses import dataclass
from decimal import Decimal
from html import escape

from ordinance.design.findings import Check
from ordinance.design.opinion import Hydrograph
from ordinance.design.rows import STORMS, key_of
from ordinance.design.summary import Summary
from ordinance.law import figure_text

_WIDTH, _HEIGHT = 420, 250
_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 408, 62, 212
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
    box = f'x="{x:.1f}" y="{y:.1f}" width="{width}" height="{height:.1f}"'
    return f'<rect {box} fill="{fill}" stroke="{_QUIET}" stroke-width="0.7"/>'


class _Plot:
    """A frame with a round-numbered axis of cfs."""

    def __init__(self, title: str, highest: float) -> None:
        rough = max(highest, 0.01) / 4
        power = 10 ** math.floor(math.log10(rough))
        step = next(each * power for each in (1, 2, 5, 10) if each * power >= rough)
        lines = math.ceil(max(highest, 0.01) / step)
        self.top = lines * step
        size = 14 if len(title) < 48 else 10
        self.parts = [
            _text(2, 15, title, "start", _INK, f' font-size="{size}" font-weight="700"'),
            _text(44, 42, "cfs", "end"),
        ]
        for flow in (step * number for number in range(lines + 1)):
            y = self.y(flow)
            self.parts.append(f'<path d="M{_LEFT} {y:.1f}H{_RIGHT}" stroke="{_LINE if flow else _QUIET}"/>')
            self.parts.append(_text(_LEFT - 8, y + 4, f"{flow:,g}", "end"))

    def y(self, flow: float) -> float:
        return _BOTTOM - flow / self.top * (_BOTTOM - _TOP)

    def chart(self, alt: str) -> Chart:
        frame = f'viewBox="0 0 {_WIDTH} {_HEIGHT}" width="{_WIDTH}" height="{_HEIGHT}"'
        font = 'font-family="Public Sans, sans-serif" font-size="12"'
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
    title = f"{point}: peak flow"
    plot, said = _Plot(title, max(float(flow or 0) for pair in pairs for flow in pair)), []
    for x, fill, label in ((70.0, _BEFORE, "Before (left)"), (180.0, _AFTER, "After (right)")):
        plot.parts += [_rect(x, 27, 12, 12, fill), _text(x + 18, 37, label, "start")]
    for place, (years, pair, over) in enumerate(zip(STORMS, pairs, missed, strict=True)):
        middle = _LEFT + (place + 0.5) * (_RIGHT - _LEFT) / len(STORMS)
        shown = ["not given" if flow is None else figure_text(flow) for flow in pair]
        for x, flow, words, fill in zip(
            (middle - 35, middle + 2), pair, shown, (_BEFORE, _OVER if over else _AFTER), strict=True
        ):
            if flow is not None:
                y = plot.y(float(flow))
                plot.parts += [_rect(x, y, 33, _BOTTOM - y, fill), _bar_label(x, y - 4, words, leftward=x < middle)]
        plot.parts.append(_text(middle, _BOTTOM + 16, f"{years}-year"))
        if over:
            plot.parts.append(_text(middle, _BOTTOM + 31, "Too high", fill=_OVER, more=' font-weight="700"'))
        said.append(f"{years}-year, {shown[0]} before and {shown[1]} after{', too high' if over else ''}.")
    return plot.chart(f"{title} in cfs. {' '.join(said)}")


def _bar_label(x: float, y: float, words: str, *, leftward: bool) -> str:
    """A figure that is wider than its bar runs away from the other bar, and shrinks to stay by its own storm."""
    if len(words) <= 4:
        return _text(x + 16.5, y, words, fill=_INK)
    size = f' font-size="{min(12, 63 / len(words)):.1f}"'
    return _text(x + 33, y, words, "end", _INK, size) if leftward else _text(x, y, words, "start", _INK, size)


def hydrograph_chart(graph: Hydrograph) -> Chart:
    title = f"{graph.point}: {graph.years}-year storm"
    peaks = {period: max(curve, key=lambda each: each[1]) for period, curve in graph.curves.items()}
    plot = _Plot(title, max(flow for _, flow in peaks.values()))
    first = math.floor(min(curve[0][0] for curve in graph.curves.values()))
    last = math.ceil(max(curve[-1][0] for curve in graph.curves.values()))

    def x(hour: float) -> float:
        return _LEFT + (hour - first) / (last - first) * (_RIGHT - _LEFT)

    every = 2 * math.ceil((last - first) / 16)
    plot.parts += [_text(x(hour), _BOTTOM + 16, str(hour)) for hour in range(first, last + 1, every)]
    plot.parts.append(_text((_LEFT + _RIGHT) / 2, _BOTTOM + 33, "Hours since the rain began"))
    for place, (period, curve) in enumerate(graph.curves.items()):
        pen = f'stroke="{_QUIET}" stroke-dasharray="5 3"' if period == "before" else f'stroke="{_AFTER}"'
        line = f'fill="none" stroke-width="2" stroke-linejoin="round" {pen}'
        points = " ".join(f"{x(hour):.1f},{plot.y(flow):.1f}" for hour, flow in curve)
        key = 70 + place * 170
        plot.parts += [f'<polyline points="{points}" {line}/>', f'<path d="M{key} 33h22" {line}/>']
        plot.parts.append(_text(key + 28, 37, f"{period.capitalize()}, peak {cfs(peaks[period][1])}", "start"))
    said = [f"{period}, {cfs(flow)} cfs at hour {hour:.1f}" for period, (hour, flow) in peaks.items()]
    return plot.chart(f"Hydrograph for {title}. Peak {'; '.join(said)}.")
