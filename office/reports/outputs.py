"""A report as spreadsheets, and as a paper with charts."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import date
from decimal import Decimal
from xml.sax.saxutils import escape

from cases.formatting import long_date
from cases.letters.wording import Block, Text, picture
from cases.models import Case, CaseParcel
from office.exports.spreadsheets import Dollars, Table, Value
from office.reports.catalog import Report
from office.reports.figures import Entry, Figure, Period, Section

_WIDTH, _LABELS, _BARS, _ROW = 640, 310, 280, 21


def cases_of(found: Iterable[Entry]) -> dict[int, Case]:
    return Case.objects.in_bulk({each.case_id for each in found if each.case_id})


def figures_table(period: Period, sections: list[Section]) -> Table:
    rows: list[list[Value]] = [
        [section.title, figure.label, _amount(figure, figure.value), figure.unit, period.first, period.last]
        for section in sections
        for figure in section.figures
    ]
    return Table("Figures", ["Section", "Figure", "Value", "Unit", "From", "To"], rows)


def records_table(sections: list[Section], *, hidden: Collection[int]) -> Table:
    """What each figure counts. Staff do not get the office's view of the `hidden` cases, which are their own."""
    found = [(section, each, entry) for section in sections for each in section.figures for entry in each.entries]
    cases = cases_of(entry for *_, entry in found)
    tax_keys = defaultdict(list)  # Not by prefetching, which SQLite refuses past a thousand parcels.
    for pk, key in CaseParcel.objects.filter(removed_on=None).order_by("pk").values_list("case", "parcel__tax_key"):
        tax_keys[pk].append(key)
    rows: list[list[Value]] = []
    for section, figure, entry in found:
        if entry.case_id in hidden:
            continue
        site = [""] * 4
        if case := cases.get(entry.case_id or 0):
            site = [case.number, case.name, case.place, ", ".join(tax_keys[case.pk])]
        amount = None if figure.unit == "count" else _amount(figure, Decimal(entry.amount))
        rows.append([section.title, figure.label, *site, entry.on, entry.what, amount])
    return Table(
        "Records", ["Section", "Figure", "Case", "Project", "Site", "Tax keys", "Date", "What", "Amount"], rows
    )


def paper(report: Report, period: Period, sections: list[Section], today: date) -> Text:
    unfinished = f" The period is not over: figures run through {long_date(today)}." if period.last >= today else ""
    blocks: list[Block] = [{"type": "text", "text": f"{report.about}{unfinished}"}]
    for section in sections:
        rows = [[figure.label, figure.shown] for figure in section.figures]
        if any(share for _, share in section.bars):
            alt = f"Bar chart. {'; '.join(f'{label}: {shown}' for label, shown in rows)}."
            block = picture(_chart(section), "image/svg+xml", alt=alt)
        else:
            block = {"type": "table", "columns": ["Figure", str(period)], "rows": rows}
        blocks.append({**block, "heading": section.title})
        if section.note:
            blocks.append({"type": "text", "text": section.note})
    return Text(f"{report.key}_report", f"{report.title}, {period}", blocks)


def _amount(figure: Figure, value: Decimal | None) -> Value:
    return Dollars.of(int(value)) if value is not None and figure.unit == "dollars" else value


def _chart(section: Section) -> bytes:
    """Each bar carries its number, so the chart needs no table beside it."""
    parts = []
    for index, (figure, share) in enumerate(section.bars):
        top, length = index * _ROW, _BARS * share // 100
        parts += [
            f'<text x="{_LABELS - 8}" y="{top + 15}" text-anchor="end">{escape(figure.label)}</text>',
            f'<rect x="{_LABELS}" y="{top + 4}" width="{length}" height="14" fill="#1a3a5c"/>',
            f'<text x="{_LABELS + length + 6}" y="{top + 15}">{figure.shown}</text>',
        ]
    height = len(section.figures) * _ROW + 2
    size = f'width="{_WIDTH}" height="{height}" viewBox="0 0 {_WIDTH} {height}"'
    axis = f'<path d="M{_LABELS} 0V{height}" stroke="#525f6e"/>'
    text = 'font-family="sans-serif" font-size="11"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size} {text}>{"".join(parts)}{axis}</svg>'.encode()
