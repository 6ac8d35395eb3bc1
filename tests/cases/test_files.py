import errno
import hashlib

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from cases import files
from cases.letters.printing import pdf_of
from cases.models import Audience, Document
from tests.cases.steps import refused
from tests.pdf.samples import pages
from tests.village import fresh


def store(village, content=b"notes", name="plan.pdf"):
    return files.store(ContentFile(content), name=name, by=village.owner, now=village.now)


@pytest.mark.parametrize("name", ["Plan (1).pdf", "Peña #2, rev. B.PDF", "x" * 196 + ".pdf"])
def test_a_file_keeps_its_name_and_content(village, name):
    document = fresh(store(village, b"abc", name))
    assert (document.name, files.read(document)) == (name, b"abc")
    assert document.sha256 == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"  # FIPS 180-2


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ("C:\\plans\\a.pdf", "a.pdf"),
        ("../a.pdf", "a.pdf"),
        ("a\r\n\0.pdf", "a.pdf"),
        (" ", "file"),
        ("x" * 300 + ".pdf", "x" * 251 + ".pdf"),
    ],
)
def test_a_name_loses_folders_control_characters_and_excess_length(village, sent, kept):
    assert store(village, name=sent).name == kept


def test_two_files_of_one_name_are_both_kept(village):
    first, second = store(village, b"first"), store(village, b"second")
    assert (files.read(first), files.read(second)) == (b"first", b"second")


def test_a_file_at_the_limit_is_stored_and_one_byte_more_is_told_the_limit(village, settings):
    settings.UPLOAD_LIMIT_MB = 1
    assert store(village, b"x" * 1_048_576).size == 1_048_576
    with refused("limit of 1 MB"):
        store(village, b"x" * 1_048_577)


def test_an_empty_file_is_refused(village):
    with refused("is empty"):
        store(village, b"")


def test_what_a_browser_may_show_is_judged_by_content(village):
    assert village.upload("plan.txt").shown_as == "application/pdf"
    assert store(village, b"\x89PNG\r\n\x1a\n....", "plan.pdf").shown_as == "image/png"
    assert store(village, b"<html>%PDF-1.7", "plan.pdf").shown_as == ""
    assert store(village, b"<svg></svg>", "plan.png").shown_as == ""


def test_a_file_cut_short_by_a_crash_is_not_taken_for_the_whole(village):
    whole = b"the whole of a plan"
    checksum = hashlib.sha256(whole).hexdigest()
    default_storage.save(f"{checksum[:2]}/{checksum}", ContentFile(whole[:5]))
    assert files.read(store(village, whole)) == whole


def test_a_full_disk_is_explained_and_records_nothing(village, monkeypatch):
    def full(*args):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(default_storage, "save", full)
    with refused("No space left"):
        store(village, b"one plan too many")
    assert not Document.objects.exists()


@pytest.mark.parametrize(
    ("first", "then", "result"),
    [("everyone", "staff", "everyone"), ("parties", "staff", "everyone"), ("staff", "staff", "staff")],
)
def test_filing_a_document_again_never_takes_it_from_those_who_had_it(village, first, then, result):
    case, document = village.file().case, store(village)
    files.attach([document], case, audience=Audience(first))
    files.attach([document], case, audience=Audience(then))
    assert fresh(document).audience == result


def test_a_document_cannot_move_to_another_case(village):
    first, second = village.file().case, village.file().case
    with refused("another case"):
        files.attach(first.documents.all(), second, audience=Audience.EVERYONE)


def test_a_letters_pdf_is_made_once_and_cannot_be_filed_as_an_upload(village):
    case = village.file().case
    letter = case.letters.get()
    stale = fresh(letter)
    assert pdf_of(letter) == pdf_of(stale) == fresh(letter).pdf
    assert (letter.pdf.shown_as, letter.pdf.pages) == (files.PDF, len(pages(files.read(letter.pdf))))
    with refused("cannot be filed"):
        files.attach([letter.pdf], case, audience=Audience.EVERYONE)
