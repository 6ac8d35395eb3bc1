import html
import re
import zipfile
from base64 import b64decode
from datetime import date
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from openpyxl import load_workbook
from pypdf import PdfReader

from cases.models import Case, CaseParcel, Parcel
from office.imports.columns import KINDS
from office.jobs.tables import Job
from office.reports.catalog import REPORTS
from office.reports.figures import Period
from office.reports.outputs import paper
from permits.models import Permit
from permits.models.bmps import Practice
from tests.enforcement.steps import violation_on
from tests.imports.steps import PERMIT, as_csv, bring_in, rows_of, table
from tests.reviews import support


@pytest.fixture
def clerk(village, client):
    client.force_login(village.clerk)
    return client


def text(response):
    return html.unescape(response.getvalue().decode())


def upload(client, content, name="old.csv"):
    return client.post(reverse("import"), {"kind": "permits", "file_files": SimpleUploadedFile(name, content)})


def test_a_clerk_remaps_a_column_previews_and_watches_the_import(clerk):
    content = as_csv(table(PERMIT, {**PERMIT, "Permit number": "EC-2"})).replace(b"Owner", b"Taxpayer")
    url = upload(clerk, content).url
    assert "No column is headed “Owner”" in text(clerk.get(url))
    assert "Nothing has been imported" in text(clerk.post(url))
    url += "?use_owner=C"
    assert "Ready to import 2 permits." in text(clerk.get(url))
    assert not Case.objects.exists()

    assert "Imported 2 permits." in text(clerk.post(url, follow=True))
    assert "Imported 0 permits. The office already had 2" in text(clerk.post(url, follow=True))
    assert "2 permits from old.csv" in text(clerk.get(reverse("import")))


def test_a_failure_part_way_says_so_and_keeps_nothing(clerk, monkeypatch):
    monkeypatch.setattr("office.imports.running.record_event", lambda *_, **__: 1 / 0)
    assert "Nothing was imported." in text(clerk.post(upload(clerk, as_csv(table(PERMIT))).url, follow=True))
    assert not Case.objects.exists()


def test_a_file_that_is_no_spreadsheet_is_refused_at_the_form(clerk):
    assert "not a spreadsheet" in text(upload(clerk, b"\x89PNG\r\n\x1a\n\0 and so on", "scan.png"))


def test_what_a_cell_says_stays_text_in_the_preview(clerk):
    url = upload(clerk, as_csv(table({**PERMIT, "Issued": "<b>soon", "<i>x": "1"}))).url
    page = clerk.get(url).content.decode()
    assert ("&lt;b&gt;soon" in page, "<b>soon" in page, "<i>x" in page) == (True, False, False)


def test_every_page_linked_from_an_imported_record_opens(village, client):
    for kind in KINDS:
        bring_in(village, kind)
    client.force_login(village.user("Fay Allroles", "clerk", "reviewer", "inspector", "administrator"))
    permit = Permit.objects.get(number="EC-2024-02")
    starts = [permit, permit.case, Practice.objects.last()]
    urls = {"/", reverse("all_cases")}
    for url in (each.get_absolute_url() for each in starts):
        main = text(client.get(url)).partition("<main")[2].partition("</main>")[0]
        urls |= set(re.findall(r'href="(/[^"#]*/)"', main))
    assert len(urls) > 15
    assert {url: status for url in sorted(urls) if (status := client.get(url).status_code) not in (200, 302)} == {}


@pytest.mark.parametrize("key", REPORTS)
def test_each_figure_links_to_as_many_records_as_it_says(village, clerk, key):
    support.publish_fee(village, "small_permit", flat_cents=20000)
    village.approve_permit(village.file())
    for kind in KINDS:
        bring_in(village, kind)
    page = text(clerk.get(reverse("office_report", args=[key]), {"year": "2027", "month": "2027-03"}))
    links = re.findall(r'<td class="amount">\s*<a href="([^"]+)"\s+aria-label="([^:]+): ([^"]+)"', page)
    assert links
    for url, shown, label in links:
        listed = text(clerk.get(url))
        amounts = re.findall(r'data-label="Dollars">\s*\$([\d,.]+)', listed)
        if amounts:
            assert f"${sum(float(each.replace(',', '')) for each in amounts):,.2f}" == shown
        elif 'data-label="Days"' not in listed:
            assert len(re.findall(r'<th scope="row">\s*<a href="/cases/', listed)) == int(shown), label


def test_in_a_reports_spreadsheets_tax_keys_stay_text_and_nothing_is_a_formula(village, clerk):
    bring_in(village, "permits", {**PERMIT, "Project": "=1+1", "Tax keys": "0123456001", "Acres": "2"})
    url = reverse("office_report", args=["ms4"])
    book = load_workbook(BytesIO(clerk.get(url, {"as": "xlsx"}).getvalue()))
    assert [cell.value for cell in book["Figures"][2]][1:3] == ["Active sites of one acre or more", 1]
    assert [(book["Records"][at].value, book["Records"][at].data_type) for at in ("D2", "F2")] == [
        ("=1+1", "s"),
        ("0123456001", "s"),
    ]
    assert rows_of(clerk.get(url, {"as": "csv"}).getvalue())[1][2:] == ["1", "count", "2026-01-01", "2026-12-31"]
    assert rows_of(clerk.get(url, {"as": "records"}).getvalue())[1][3:6] == ["'=1+1", "", "0123456001"]


def test_a_report_lists_more_than_a_thousand_parcels(village, clerk):
    bring_in(village, "permits", PERMIT)
    parcels = Parcel.objects.bulk_create(Parcel(key=str(n), tax_key=str(n)) for n in range(1100))
    case = Case.objects.get()
    CaseParcel.objects.bulk_create(CaseParcel(case=case, parcel=each, added_on=case.opened_on) for each in parcels)
    records = rows_of(clerk.get(reverse("office_report", args=["ms4"]), {"as": "records"}).getvalue())
    assert len(records[1][5].split(", ")) == 1101


def test_a_charts_bars_are_to_scale(village):
    village.approve_permit(village.file())
    village.file()
    board, month = REPORTS["board"], Period.month(2027, 3)
    chart = paper(board, month, board.run(month, village.now), village.now.date()).blocks[1]
    svg = b64decode(chart["source"].partition(",")[2]).decode()
    received, approved, disapproved, *_ = map(int, re.findall(r'<rect [^>]*width="(\d+)"', svg))
    assert (received, disapproved) == (2 * approved, 0) != (0, 0)
    assert "Applications received: 2; Applications approved: 1;" in chart["alt"]


def test_the_board_report_prints(village, clerk):
    village.file()
    village.go_to(date(2027, 4, 5))
    pdf = PdfReader(BytesIO(clerk.get(reverse("office_report", args=["board"]), {"as": "pdf"}).getvalue()))
    words = " ".join(" ".join(page.extract_text() for page in pdf.pages).split())
    assert "Monthly report to the Board, March 2027" in words
    assert re.search("Approved by law, because time ran out ?1 ", words)
    assert "Reviews ended by a decision or a request 0" in words


@pytest.mark.parametrize(
    ("key", "asked", "problem"),
    [
        ("fees", {"from": "soon"}, "“soon” is not a date"),
        ("fees", {"from": "2/1/27", "to": "1/1/27"}, "before it starts"),
        ("ms4", {"year": "2030"}, "in the future"),
        ("board", {"month": "2027-13"}, "Choose a month"),
    ],
)
def test_a_period_that_makes_no_sense_says_why(clerk, key, asked, problem):
    assert problem in text(clerk.get(reverse("office_report", args=[key]), asked))


def test_staff_do_not_get_the_offices_view_of_their_own_case(village, client):
    case = village.approve_permit(village.file()).case
    support.bring_in(village, case, village.administrator)
    violation_on(village, case)
    client.force_login(village.administrator)
    listed = text(client.get(reverse("report_figure", args=["ms4", "violations"]), {"year": "2027"}))
    assert ("1 on your own case" in listed, case.number in listed) == (True, False)
    assert case.number not in text(
        client.get(reverse("office_report", args=["ms4"]), {"year": "2027", "as": "records"})
    )
    assert "you cannot download" in text(client.post(reverse("export")))


def test_an_administrator_downloads_everything(village, client):
    bring_in(village, "permits")
    client.force_login(village.administrator)
    job = client.post(reverse("export")).url
    assert job in text(client.get(reverse("export")))
    archive = zipfile.ZipFile(BytesIO(client.get(f"{job}file/").getvalue()))
    assert len(rows_of(archive.read("index.csv"))) == 1 + 5


def test_a_long_list_of_records_comes_the_same_from_a_job(village, clerk, monkeypatch):
    bring_in(village, "permits", PERMIT)
    url = f"{reverse('office_report', args=['ms4'])}?year=2027&as=records"
    direct = clerk.get(url).getvalue()
    monkeypatch.setattr("portal.reports.pages.MOST_WHILE_WAITING", 0)
    assert (clerk.get(url).getvalue(), Job.objects.get().size) == (direct, len(direct))
