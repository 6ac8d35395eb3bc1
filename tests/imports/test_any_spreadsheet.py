"""Whatever the file, it is read as written, or refused with its cause named."""

import re
import zipfile
from datetime import date, timedelta
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from accounts.refusals import Refused
from cases.formatting import dollars
from cases.parsing import Unreadable
from office.imports import sheets, values
from office.imports.columns import columns_of
from office.imports.reading import read
from tests.imports.steps import CASH, PERMIT, as_csv, as_xlsx, checked, sample, table
from tests.properties import DAYS, TYPED, damaged, quick
from tests.reviews.support import refused

KINDS = ("permits", "assurances", "bmps")
SHEET = "xl/worksheets/sheet1.xml"
WORKBOOK = as_xlsx(Permits=table(PERMIT))
NAMES = st.text("Aañé,;|\"'&", min_size=1, max_size=8).map("Ann {} Old".format)


def with_part(name, change):
    """The workbook with one file inside it changed."""
    source, content = zipfile.ZipFile(BytesIO(WORKBOOK)), BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as target:
        for each in source.namelist():
            target.writestr(each, change(source.read(each)) if each == name else source.read(each))
    return content.getvalue()


def after_the_cells(xml):
    return with_part(SHEET, lambda sheet: sheet.replace(b"</sheetData>", b"</sheetData>" + xml))


def with_rows(xml):
    return with_part(SHEET, lambda sheet: sheet.replace(b"</sheetData>", xml + b"</sheetData>"))


def read_or_refused(kind, content):
    try:
        reading = checked(kind, content)
    except Refused as refusal:
        assert refusal.message.endswith(".")
        return
    assert reading.records or reading.problems
    for record in reading.records:
        stored = "".join(each for each in [*record.values.values(), *record.others] if isinstance(each, str))
        assert b"\0" not in stored.encode(), "PostgreSQL takes neither a NUL nor half a surrogate pair"


@quick
@given(TYPED)
def test_every_column_reads_a_cell_or_says_why_not(text):
    for column in (column for kind in KINDS for column in columns_of(kind)):
        try:
            column.read(text)
        except Unreadable as refusal:
            assert 15 < len(str(refusal)) < 400


@quick
@given(DAYS)
def test_a_date_reads_back_however_a_spreadsheet_saves_it(day):
    serial = (day - date(1899, 12, 30)) // timedelta(days=1)
    for text in (str(serial), f"{serial}.75", f"{day:%Y%m%d}", f"{day}T00:00:00", f"{day:%m/%d/%Y} 12:00 AM"):
        assert values.day(text) == day


@quick
@given(
    st.lists(st.tuples(NAMES, st.integers(1, 10**11), DAYS), min_size=1, max_size=4),
    st.sampled_from(["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "xlsx"]),
    st.sampled_from(",;\t|"),
)
def test_rows_read_back_from_any_encoding_separator_or_workbook(rows, encoding, separator):
    def cells(name, cents, day):
        typed = {"Amount": cents / 100, "Received": day} if encoding == "xlsx" else {"Amount": dollars(cents)}
        return {**CASH, "Provided by": name, "Received": str(day), **typed}

    grid = table(*(cells(*row) for row in rows))
    content = as_xlsx(Held=grid) if encoding == "xlsx" else as_csv(grid, encoding, delimiter=separator)
    reading = read("assurances", content)
    assert not reading.problems
    assert [(each["provided_by"], each["cents"], each["received_on"]) for each in reading.records] == rows


@quick
@given(st.sampled_from(KINDS).flatmap(lambda kind: st.tuples(st.just(kind), damaged(sample(kind)))))
def test_a_damaged_csv_file_never_crashes(file):
    read_or_refused(*file)


@quick
@given(
    st.binary() | st.text('sep=,;"\r\n\t\0 a1').map(str.encode) | st.characters().map(lambda c: f"sep={c}\na".encode())
)
def test_any_bytes_never_crash(content):
    read_or_refused("permits", content)


@quick
@given(st.sampled_from([SHEET, "xl/styles.xml", "xl/workbook.xml"]), st.data())
def test_a_damaged_workbook_never_crashes(part, data):
    read_or_refused("permits", with_part(part, lambda xml: data.draw(damaged(xml))))
    read_or_refused("permits", data.draw(damaged(WORKBOOK)))


@pytest.mark.parametrize(
    "cell", [f"<v>{'9' * 400}</v>", "<v>1e999</v>", "<v>NaN</v>", ' s="999"><v>1</v>', ' t="d"><v>25:61</v>']
)
def test_a_cell_that_no_spreadsheet_would_write_never_crashes(cell):
    opened = cell if cell.startswith(" ") else f">{cell}"
    read_or_refused("permits", with_rows(f'<row r="3"><c r="A3"{opened}</c></row>'.encode()))


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: b"a" * (10 * 1024 * 1024 + 1), "larger than 10 MB"),
        (lambda: after_the_cells(b" " * 40 * 1024 * 1024), "unpacks to more than 40 MB"),
        (lambda: with_rows(b"<row>" + b"<c/>" * 250_000 + b"</row>"), "more than 250,000 cells"),
        (lambda: after_the_cells(b'<mergeCells><mergeCell ref="F3:XFD1048576"/></mergeCells>'), "250,000 cells"),
        (lambda: after_the_cells(b'<hyperlinks><hyperlink ref="F3:Z999999" location="A1"/></hyperlinks>'), "250,000"),
        (
            lambda: with_rows(b"".join(b'<row r="%d"><c r="XFD%d"><v>1</v></c></row>' % (n, n) for n in range(3, 99))),
            "250,000 cells",
        ),
        (lambda: with_part(SHEET, lambda xml: b'<!DOCTYPE a [<!ENTITY b "c">]>' + xml), "not an Excel workbook"),
        (lambda: b"a,b\n" * 200_000, "more than 250,000 cells"),
        (lambda: as_csv([[*PERMIT, *map(str, range(500))], list(PERMIT.values())]), "505 columns. Keep up to 500"),
    ],
)
def test_a_file_past_a_limit_is_refused_before_its_cells_are_read(make, reason):
    with refused(re.escape(reason)):
        read("permits", make())


def test_an_overlong_cell_is_named_as_such():
    (problem,) = read("permits", as_csv(table(PERMIT, {**PERMIT, "Owner": "a" * 200_000}))).problems
    assert "Row 3 has a cell of more than 131,072 characters" in problem.text


def test_the_empty_rows_that_excel_leaves_under_a_table_do_not_count():
    assert len(read("permits", as_csv(table(PERMIT)) + b",,,,\r\n" * sheets.MOST_CELLS).records) == 1
