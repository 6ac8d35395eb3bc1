"""Everything that reads or writes a document, on a real S3 server."""

import hashlib
import os
import tempfile
import tracemalloc
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from launch.servers import free_port

from cases import files, photos
from cases.models import Document
from office import background
from permits.models import Permit
from tests.enforcement import steps
from tests.imports.steps import PERMIT, as_csv, table
from tests.shared.visitor import Visitor, pdf

pytestmark = pytest.mark.slow
MB = 1024 * 1024


@pytest.fixture(autouse=True)
def use_bucket(bucket, settings, tmp_path):
    def use(**changed):
        store = {"BACKEND": "cases.stores.bucket.BucketStore", "OPTIONS": bucket.options | changed}
        settings.STORAGES = {**settings.STORAGES, "default": store}

    settings.MEDIA_ROOT = tmp_path / "documents"
    use()
    yield use
    assert not settings.MEDIA_ROOT.exists(), "Something was kept on disk."


def test_an_upload_comes_back_and_is_stamped_and_exported(village, bucket):
    owner, sent = Visitor(village.owner), pdf("soils.pdf", pages=3)
    draft = village.draft()
    owner.open(draft, "steps/documents/").save(documents_other_files=sent)
    document = Document.objects.get(name="soils.pdf")
    sent.seek(0)
    assert document.path in bucket.paths() and document.pages == 3
    assert owner.open(document).body == sent.read()

    application = village.submit(draft)
    village.approve_permit(application)
    plans = ZipFile(BytesIO(owner.open(application, "approved-plans.zip").body))
    assert "APPROVED" in steps.pages_of(plans.read(plans.namelist()[0]))[0]

    administrator = Visitor(village.administrator)
    export = ZipFile(BytesIO(administrator.open(administrator.open(reverse("export")).send().path, "file/").body))
    exported = {hashlib.sha256(export.read(name)).hexdigest() for name in export.namelist()}
    assert set(Document.objects.values_list("sha256", flat=True)) <= exported


def test_a_letter_is_kept_there_and_mailed_from_there(village, bucket, mail_server):
    village.configure(**mail_server.settings)
    village.mail_waits = True
    case = village.file().case
    background.drain_outbox()
    letter, [mail] = case.letters.get(), mail_server.to(village.owner.email)
    kept = bucket.client.get_object(Bucket="documents", Key=letter.pdf.path)["Body"].read()
    assert kept == next(mail.iter_attachments()).get_content() == Visitor(village.owner).open(letter, "pdf/").body


def test_a_case_file_binds_its_photos_and_exhibits(village, bucket):
    case, photo = steps.bare_site(village), steps.photo(village, "ruts.jpg", village.inspector)
    steps.violation_on(village, case, evidence=[photo, village.upload("survey.pdf", village.inspector)])
    bound = " ".join(steps.pages_of(Visitor(village.clerk).open(reverse("case_file", args=[case.number])).body))
    assert "ruts.jpg" in bound and "survey.pdf" in bound
    assert photos.reduced(photo) == photos.reduced(photo)
    assert any(key.startswith("reduced/") for key in bucket.paths())


def test_a_spreadsheet_is_imported_from_there(village):
    sheet = SimpleUploadedFile("old.csv", as_csv(table(PERMIT)))
    Visitor(village.clerk).open(reverse("import")).save(kind="permits", file_files=sheet).send()
    assert Permit.objects.count() == 1


def test_a_large_file_goes_up_and_comes_down_without_being_held_in_memory(village):
    default_storage.exists("warm-up")
    with tempfile.TemporaryFile() as large:
        large.write(os.urandom(MB) * 100)
        tracemalloc.start()
        try:
            document = files.store(File(large), name="survey.bin", by=village.owner, now=village.now)
            with files.open_document(document) as back:
                checksum = hashlib.file_digest(back, "sha256").hexdigest()
            _, peak = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
    assert (document.size, checksum) == (100 * MB, document.sha256)
    assert peak < 30 * MB


@pytest.mark.parametrize(("call", "size"), [("PutObject", 10), ("UploadPart", 9 * MB)])
def test_an_upload_that_changes_on_its_way_is_refused(bucket, call, size):
    def garble(request, **details):  # Before it is signed, so that only the checksum can tell.
        request.data = b"?" * len(request.data)

    default_storage.connection.meta.client.meta.events.register_first(f"before-sign.s3.{call}", garble)
    with pytest.raises(OSError, match=r"(?i)md5|digest"):
        default_storage.save("garbled", File(BytesIO(bytes(size))))
    assert "garbled" not in bucket.paths()


@pytest.mark.parametrize("fault", ["wrong key", "no such server"])
def test_a_bucket_that_fails_is_explained_and_the_form_is_kept(village, use_bucket, fault):
    owner, draft = Visitor(village.owner), village.draft()
    use_bucket(
        **{"secret_key": "wrong"} if fault == "wrong key" else {"endpoint_url": f"http://127.0.0.1:{free_port()}"}
    )
    page = owner.open(draft, "steps/documents/").send(documents_other_files=pdf("soils.pdf"))
    assert "soils.pdf could not be stored" in page.problems and "sketch.pdf" in page
    download = owner.open(Document.objects.get())
    assert "sketch.pdf could not be opened" in download
    assert "127.0.0.1" not in page and "127.0.0.1" not in download


def test_a_file_that_has_gone_from_the_bucket_is_named(village):
    document = village.upload("lost.pdf")
    default_storage.delete(document.path)
    assert "lost.pdf is missing" in Visitor(village.owner).open(document)
