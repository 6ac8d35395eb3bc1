"""An empty spreadsheet with the right headings."""

from io import BytesIO

from office.exports.spreadsheets import Table, as_csv, letters
from office.exports.workbooks import as_workbook
from office.imports import values
from office.imports.columns import KINDS, columns_of


def csv_template(kind: str) -> bytes:
    return as_csv(_empty(kind))


def workbook_template(kind: str) -> bytes:
    from openpyxl import load_workbook

    columns = columns_of(kind)
    guide = [[each.label, "Required" if each.required else "Optional", each.hint] for each in columns]
    book = load_workbook(BytesIO(as_workbook([_empty(kind), Table("Guide", ["Column", "Need", "How"], guide)])))
    sheet = book.worksheets[0]
    for index, column in enumerate(columns):
        if column.read in (values.tax_keys, values.zip_code, values.number):
            sheet.column_dimensions[letters(index)].number_format = "@"  # So that zeros survive typing.
    content = BytesIO()
    book.save(content)
    return content.getvalue()


def _empty(kind: str) -> Table:
    return Table(KINDS[kind], [column.label for column in columns_of(kind)], [])
