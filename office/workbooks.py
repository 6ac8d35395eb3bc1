"""Writes tables as an Excel workbook, as a stream. openpyxl is too slow for a whole office's export."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import chain, islice
from xml.sax.saxutils import escape, quoteattr

from office.spreadsheets import Dollars, Table, Value, letters
from office.zipping import File, zip_chunks

MOST_ROWS = 1_048_576  # With the headings.
_LONGEST_TEXT, _LONGEST_NAME = 32_767, 31
_ROWS_MEASURED = _ROWS_AT_ONCE = 200
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_READ_AS_A_CODE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")  # Excel would show _x0041_ as A.
_DAY_ZERO = date(1899, 12, 30).toordinal()

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATION = f"{_SCHEMAS}/officeDocument/2006/relationships"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>'

# Places in cellXfs. Format 49 keeps a cell text when someone edits it.
_TEXT, _HEADING, _DOLLARS, _DATE = 1, 2, 3, 4
_STYLES = f"""<styleSheet {_MAIN}>
<numFmts count="2"><numFmt numFmtId="164" formatCode='"$"#,##0.00'/><numFmt numFmtId="165" formatCode="yyyy-mm-dd"/>
</numFmts>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font>
</fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="5">
<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
<xf numFmtId="49" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="49" fontId="1" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>
<xf numFmtId="164" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="165" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>"""


def as_workbook(tables: Sequence[Table]) -> bytes:
    return b"".join(workbook_chunks(tables))


def workbook_chunks(tables: Sequence[Table]) -> Iterator[bytes]:
    return zip_chunks(_parts(tables))


def _parts(tables: Sequence[Table]) -> Iterator[File]:
    sheets = {f"worksheets/sheet{number}.xml": table for number, table in enumerate(tables, 1)}
    linked = {**dict.fromkeys(sheets, "worksheet"), "styles.xml": "styles"}
    names = (
        f'<sheet name={quoteattr(name)} sheetId="{number}" r:id="rId{number}"/>'
        for number, name in enumerate(_sheet_names(tables), 1)
    )
    parts = {
        "[Content_Types].xml": _content_types({"workbook.xml": "sheet.main", **linked}),
        "_rels/.rels": _relationships({"xl/workbook.xml": "officeDocument"}),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_RELATION}"><bookViews><workbookView/></bookViews>'
        f"<sheets>{''.join(names)}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": _relationships(linked),
        "xl/styles.xml": _STYLES,
    }
    for path, xml in parts.items():
        yield path, [f"{_DECLARATION}{xml}".encode()]
    for path, table in sheets.items():
        yield f"xl/{path}", map(str.encode, _sheet(table))


def _content_types(kinds: dict[str, str]) -> str:
    prefix = "application/vnd.openxmlformats"
    listed = "".join(
        f'<Override PartName="/xl/{path}" ContentType="{prefix}-officedocument.spreadsheetml.{kind}+xml"/>'
        for path, kind in kinds.items()
    )
    return (
        f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default Extension="xml" ContentType="application/xml"/>'
        f'<Default Extension="rels" ContentType="{prefix}-package.relationships+xml"/>{listed}</Types>'
    )


def _relationships(kinds: dict[str, str]) -> str:
    listed = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATION}/{kind}" Target="{path}"/>'
        for number, (path, kind) in enumerate(kinds.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{listed}</Relationships>'


def _sheet_names(tables: Iterable[Table]) -> list[str]:
    """Two long names may be alike once they are cut."""
    names: list[str] = []
    for number, table in enumerate(tables, 1):
        name = table.name[:_LONGEST_NAME]
        names.append(f"{name[:-4]} {number}" if name in names else name)
    return names


def _sheet(table: Table) -> Iterator[str]:
    measured = zip(table.headings, *islice(table.rows, _ROWS_MEASURED), strict=False)
    widths = (min(max(10, *(len(str(value or "")) + 4 for value in column)), 60) for column in measured)
    sizes = "".join(f'<col min="{n}" max="{n}" width="{width}" customWidth="1"/>' for n, width in enumerate(widths, 1))
    columns = [letters(index) for index in range(len(table.headings))]
    yield (
        f'{_DECLARATION}<worksheet {_MAIN}><dimension ref="A1:{columns[-1]}{len(table.rows) + 1}"/>'
        '<sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
        f"</sheetView></sheetViews><cols>{sizes}</cols><sheetData>"
    )
    rows = (_row(number, columns, row) for number, row in enumerate(chain([table.headings], table.rows), 1))
    while some := "".join(islice(rows, _ROWS_AT_ONCE)):
        yield some
    yield "</sheetData></worksheet>"


def _row(number: int, columns: list[str], values: Sequence[Value]) -> str:
    style = _HEADING if number == 1 else _TEXT
    cells = [
        f'<c r="{column}{number}" {_cell(value, style)}</c>'
        for column, value in zip(columns, values, strict=True)
        if value is not None and value != ""
    ]
    return f'<row r="{number}">{"".join(cells)}</row>'


def _cell(value: Value, text_style: int) -> str:
    if isinstance(value, str):
        text = _READ_AS_A_CODE.sub("_x005F_", _NOT_IN_XML.sub("", value[:_LONGEST_TEXT]))
        text = escape(text).replace("\r", "&#13;")
        return f's="{text_style}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is>'
    if isinstance(value, date):
        return f's="{_DATE}"><v>{value.toordinal() - _DAY_ZERO}</v>'
    return f's="{_DOLLARS if isinstance(value, Dollars) else 0}"><v>{value}</v>'
