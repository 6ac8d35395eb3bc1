import re
import zipfile
from datetime import date, time
from io import BytesIO, StringIO

import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from openpyxl import load_workbook

from accounts.models import User
from cases import files
from cases.letters.printing import pdf_of
from cases.models import Invitation
from cases.pdf.render import PdfUnavailable
from cases.services import notes, parties
from cases.services.accounts import invitations
from office.exports import catalog
from office.exports.package import Export
from tests.imports.steps import PERMIT, bring_in, rows_of


@pytest.fixture(autouse=True)
def quick_pdfs(monkeypatch):
    """Stands in for the slow renderer, and keeps a letter's words where a search for secrets finds them."""
    monkeypatch.setattr("cases.letters.printing.render", lambda html: (html.encode(), 1))


@pytest.fixture
def export(village, tmp_path):
    def run():
        call_command("export", tmp_path / "out", stdout=StringIO())
        return tmp_path / "out"

    return run


def records(path):
    headings, *rows = rows_of(path.read_bytes())
    return [dict(zip(headings, row, strict=True)) for row in rows]


def everything_in(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_every_model_is_exported_or_left_out_for_a_reason(export):
    written = {path.stem for path in (export() / "tables").iterdir()}
    models = apps.get_models(include_auto_created=True)
    assert {model._meta.label for model in models if model._meta.db_table not in written} == set(catalog.LEFT_OUT)
    assert all(catalog.LEFT_OUT.values())


def test_every_column_is_documented_and_every_link_leads_to_a_row(village, export):
    village.approve_permit(village.file())
    village.draft()
    bring_in(village, "permits")
    folder = export()
    described = records(folder / "columns.csv")
    found = {(path.stem, name) for path in (folder / "tables").iterdir() for name in rows_of(path.read_bytes())[0]}
    assert found == {(row["table"], row["column"]) for row in described}
    for row in filter(lambda row: row["refers_to"], described):
        table, key = row["refers_to"].split(".")
        used = {each[row["column"]] for each in records(folder / "tables" / f"{row['table']}.csv")} - {""}
        assert not used or used <= {each[key] for each in records(folder / "tables" / f"{table}.csv")}, row
    guide = (folder / "README.txt").read_text()
    assert all(table in guide for table, _ in found)


def test_tax_keys_a_zip_code_and_a_formula_are_text_cells_unchanged(village, export):
    first = {**PERMIT, "Tax keys": "0123456001", "Owner": "=1+1", "Mailing address": "1 Elm St", "ZIP": "02134"}
    bring_in(village, "permits", first, {**PERMIT, "Permit number": "EC-2", "Tax keys": "0123.010"})
    folder = export()
    book = load_workbook(folder / "records.xlsx")
    cells = {cell.value: cell for row in book["index"] for cell in row}
    for text in ("0123456001", "0123.010", "02134", "=1+1"):
        assert (cells[text].data_type, cells[text].number_format) == ("s", "@")
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    one, two = records(folder / "index.csv")
    assert (one["tax_keys"], two["tax_keys"], one["zip"], one["owner"]) == ("0123456001", "0123.010", "02134", "'=1+1")


def test_each_document_and_letter_is_in_its_cases_folder(village, export):
    case = village.file().case
    names = ["plan.pdf", "plan.pdf", 'Peña: "B"?.pdf', "é" * 200 + ".pdf", ".."]
    uploads = [village.upload(name, village.clerk) for name in names]
    notes.add_note(case, text="Scans.", documents=uploads, **village.by(village.clerk))
    folder = export()
    paths = {int(row["id"]): row["file"] for row in records(folder / "tables" / "cases_document.csv")}
    for upload in uploads:
        assert re.fullmatch(rf'cases/{case.number}/documents/[^<>:"/?]*[^. ]', paths[upload.pk])
        assert (folder / paths[upload.pk]).read_bytes() == files.read(upload)
    (letter,) = (folder / "cases" / case.number / "letters").iterdir()
    assert (letter.suffix, letter.read_bytes()) == (".pdf", files.read(case.letters.get().pdf))
    assert "Scans." in (folder / "cases" / case.number / "timeline.csv").read_text()


def test_no_password_link_code_or_unfiled_draft_goes_out(village, export):
    village.configure(mail_password="smtp-hunter2")
    case, clerk = village.file_on_paper().case, village.by(village.clerk)
    letter = invitations.print_claim_code(case, **clerk)
    pdf_of(letter)
    (code,) = re.findall(r"Your code: ([\w-]+)", letter.html)
    engineer = parties.add(case, role="engineer", details={"name": "Ed", "email": "ed@sampleton.example"}, **clerk)
    token = invitations.invite(engineer, **clerk)
    draft = village.draft(title="Still thinking")
    unsent = files.read(village.upload("unsent.pdf"))

    found = everything_in(export())

    hashes = [*User.objects.values_list("password", flat=True), *Invitation.objects.values_list("digest", flat=True)]
    for secret in ("smtp-hunter2", code, token, *hashes, "Still thinking", draft.case.number):
        assert secret.encode() not in found
    assert unsent not in found
    assert b"ed@sampleton.example" in found


def test_a_late_evening_filing_has_the_offices_date(village, export):
    village.go_to(date(2027, 3, 1), time(23, 30))
    village.file()
    (row,) = records(export() / "tables" / "reviews_submission.csv")
    assert (row["received_on"], row["recorded_at"]) == ("2027-03-01", "2027-03-01T23:30:00-06:00")


def test_a_lost_file_is_reported_and_the_rest_still_goes_out(village, export, tmp_path):
    lost = village.upload("lost.pdf", village.clerk)
    notes.add_note(village.file().case, text="Scan.", documents=[lost], **village.by(village.clerk))
    default_storage.delete(lost.path)
    with pytest.raises(CommandError, match="1 file could not be copied"):
        export()
    assert "lost.pdf" in (tmp_path / "out" / "MISSING.txt").read_text()


def test_an_export_says_how_far_it_has_come(village, tmp_path):
    village.file()
    stages = []
    Export(village.now.date(), lambda stage, done, total: stages.append(stage)).write_to(tmp_path / "out")
    assert {"Reading tables", "Writing the workbook", "Copying documents and letters"} <= set(stages)


def test_without_pdfs_letters_go_out_as_html_with_no_query_for_each(village, monkeypatch):
    def unavailable(html):
        raise PdfUnavailable("Pango is not installed.")

    def exported():
        with CaptureQueriesContext(connection) as queries:
            found = {path: b"".join(chunks) for path, chunks in Export(village.now.date()).files()}
        return len(queries), [content for path, content in found.items() if path.endswith(".html")]

    monkeypatch.setattr("cases.letters.printing.render", unavailable)
    first = village.file().case.letters.get()
    queries, _ = exported()
    second = village.file().case.letters.get()
    assert exported() == (queries, [first.html.encode(), second.html.encode()])


def test_an_export_overwrites_nothing(export):
    export()
    with pytest.raises(CommandError, match="not an empty folder"):
        export()


def test_the_zip_file_holds_what_the_folder_does(village, export):
    village.file()
    folder = export()
    Export(village.now.date()).write_zip(zipped := BytesIO())
    archive = zipfile.ZipFile(zipped)
    in_folder = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    assert set(archive.namelist()) == set(in_folder)
    assert all(archive.read(name) == path.read_bytes() for name, path in in_folder.items() if name != "records.xlsx")
