import os
import time
from datetime import timedelta

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from cases import files, photos
from cases.models import Document
from enforcement.services import complaints
from office import background
from office.models import JobRun
from portal.models import SentForm
from reviews.services import drafts
from tests.enforcement.steps import jpeg
from tests.shared.visitor import Visitor


def upload(village, name, by=None, content=None):
    """With a key that nothing else typed in these tests could be taken for."""
    made = files.store(ContentFile(content or f"Tidying: {name}".encode()), name=name, by=by, now=village.now)
    Document.objects.filter(pk=made.pk).update(id=made.pk + 7_000_000_000 if made.pk < 7e9 else made.pk)
    return Document.objects.get(name=name)


def sweep_after(village, days):
    JobRun.objects.all().delete()
    background.sweep(village.now + timedelta(days=days))
    return set(Document.objects.filter(case=None).values_list("name", flat=True))


def test_only_uploads_that_nothing_names_are_cleared_and_a_shared_file_stays(village):
    draft, owner = village.draft(), village.owner
    stray = upload(village, "stray", owner, jpeg("teal"))
    photos.check(stray)
    typed, rescued, reported = upload(village, "typed", owner), upload(village, "rescued"), upload(village, "reported")
    twin = upload(village, "twin", content=files.read(typed))
    upload(village, "inspector's", village.inspector)
    drafts.save_step(draft, "documents", typed={"documents_other": [str(typed.pk)]}, **village.by(owner))
    signed_out = Visitor()
    signed_out.client.handler.enforce_csrf_checks = False
    signed_out.client.post(f"{draft.case.get_absolute_url()}message/", {"documents": rescued.pk})
    about = {"subject": "mud", "place": "Mill Road", "description": "", "reporter": "", "contact": ""}
    complaints.take(**about, actor=None, now=village.now).photos.add(reported)
    on_the_draft = draft.case.documents.count()

    assert len(sweep_after(village, 29)) == 6
    assert sweep_after(village, 31) == {"typed", "rescued", "reported", "inspector's"}
    assert not any(map(default_storage.exists, [stray.path, *photos.copies_of(stray)]))
    assert default_storage.exists(twin.path)
    assert sweep_after(village, 181) == {"typed", "rescued", "reported"}
    assert draft.case.documents.count() == on_the_draft > 0


def test_a_file_that_is_cleared_just_as_the_same_one_arrives_is_stored_again(village, monkeypatch):
    old, lock = upload(village, "old"), files._content_locked

    def clear_first(sha256):
        default_storage.delete(old.path)
        return lock(sha256)

    monkeypatch.setattr(files, "_content_locked", clear_first)
    assert files.read(upload(village, "new", content=b"Tidying: old")) == b"Tidying: old"


def test_a_page_that_names_a_cleared_upload_says_so(village):
    page = Visitor(village.owner).open(village.file().case, "message/")
    page.form.values["documents"] = ["999999"]
    again = page.send(text="The survey is attached.")
    assert "no longer kept" in again.problems
    again.save()


def test_old_sent_forms_and_scratch_files_go(db, settings, tmp_path):
    settings.DATA_DIR, settings.MEDIA_ROOT = tmp_path, tmp_path / "documents"
    hours = {"incoming/old": 25, "incoming/new": 23, "documents/ab/old.1.part": 25, "documents/ab/kept": 999}
    for name, age in hours.items():
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        os.utime(path, (time.time() - age * 3600,) * 2)
    for days in (89, 91):
        SentForm.objects.create(fingerprint=str(days), sent_at=timezone.now() - timedelta(days=days))

    background.sweep()

    assert {path.name for path in tmp_path.rglob("*") if path.is_file()} == {"new", "kept"}
    assert SentForm.objects.get().pk == "89"
