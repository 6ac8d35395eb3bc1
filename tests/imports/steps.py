"""Steps that the tests of imports, exports and reports share. The village's day is March 1, 2027."""

import csv
from datetime import date
from io import BytesIO, StringIO
from pathlib import Path

from django.core.files.base import ContentFile
from openpyxl import Workbook

from cases import files
from office.imports import running
from office.imports.checks import check_rows
from office.imports.reading import read

SAMPLES = Path(__file__).parents[2] / "docs" / "samples"
PERMIT = {
    "Permit number": "EC-1",
    "Tax keys": "MRTT 0100.001",
    "Owner": "Ann Old",
    "Issued": "3/4/24",
    "Expires": "12/31/2027",
}
CASH = {"Permit number": "EC-1", "Type": "Cash", "Amount": "$12,500.00", "Provided by": "Ann Old", "Received": "3/1/24"}
POND = {"Permit number": "EC-1", "Name": "Pond", "Type": "Wet pond", "Responsible party": "Ann Old"}


def sample(kind):
    return (SAMPLES / f"{kind}.csv").read_bytes()


def rows_of(content):
    return list(csv.reader(StringIO(content.decode("utf-8-sig"), newline="")))


def table(*records):
    headings = list(dict.fromkeys(heading for record in records for heading in record))
    return [headings, *([record.get(heading, "") for heading in headings] for record in records)]


def as_csv(rows, encoding="utf-8", **dialect):
    text = StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(change=lambda book: None, **sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    change(book)
    content = BytesIO()
    book.save(content)
    return content.getvalue()


def checked(kind, content, **options):
    reading = read(kind, content, **options)
    check_rows(reading, date(2027, 3, 1))
    return reading


def preview(village, kind, *records):
    content = as_csv(table(*records)) if records else sample(kind)
    return running.preview(kind, content, today=village.now.date())


def start(village, reading, by=None):
    document = files.store(ContentFile(b"old"), name="old.csv", by=village.clerk, now=village.now)
    return running.bring_in(reading, document, **village.by(by or village.clerk))


def bring_in(village, kind, *records, by=None):
    """These records, or else the sample."""
    reading = preview(village, kind, *records)
    list(start(village, reading, by))
    return reading


def said(remarks):
    return [str(remark) for remark in remarks]
