"""What people see when the database or the document store fails. The fault drill does the same to real servers."""

import errno
import tempfile
from contextlib import contextmanager

import pytest
from django.core.files.storage import default_storage
from django.db import OperationalError, connection

from cases import files
from cases.models import Document
from tests.shared.visitor import Visitor, pdf
from tests.village import PASSWORD, fresh


@contextmanager
def no_database():
    def refuse(*query):
        raise OperationalError("The connection was lost.")

    with connection.execute_wrapper(refuse):
        yield


def visitor(user=None):
    found = Visitor(user)
    found.client.raise_request_exception = False
    return found


def test_a_form_sent_while_the_database_is_down_is_kept_and_then_acts_once(live_village):
    draft = live_village.draft()
    check = visitor(live_village.owner).open(draft, "check/")
    with no_database():
        outage = check.send(signer='Olive "<b>" Owner')
    assert outage.status == 503 and "database cannot be reached" in outage and "What you typed is kept" in outage

    assert outage.save().path == outage.save().path
    assert [each.signer for each in fresh(draft).submissions.all()] == ['Olive "<b>" Owner']


def test_files_are_asked_for_again_and_a_password_is_never_written_back(live_village):
    step = visitor(live_village.owner).open(live_village.draft(), "steps/documents/")
    sign_in = visitor().open("/accounts/login/")
    with no_database():
        with_file = step.send(documents_other_files=pdf("soils.pdf"))
        with_password = sign_in.send(login=live_village.owner.email, password=PASSWORD)
    assert "Attach again: soils.pdf" in with_file
    assert with_password.status == 503 and PASSWORD.encode() not in with_password.body
    with_file.save(documents_other_files=pdf("soils.pdf"))
    assert Document.objects.filter(name="soils.pdf").count() == 1


def test_pages_scripts_and_the_health_check_each_hear_of_it_in_their_own_way(live_village):
    owner = visitor(live_village.owner)
    step = owner.open(live_village.draft(), "steps/site/")
    with no_database():
        page, saved, health = owner.open("/"), step.autosave(title="Barn"), owner.open("/healthz")
    assert (page.status, saved.status_code, health.status) == (503, 503, 503)
    assert "database cannot be reached" in page and "database cannot be reached" in saved.json()["error"]


def test_an_upload_to_a_full_disk_says_so(village, monkeypatch):
    def full(*args, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    step = visitor(village.owner).open(village.draft(), "steps/documents/")
    monkeypatch.setattr(tempfile, "NamedTemporaryFile", full)
    monkeypatch.setattr("django.core.files.temp.NamedTemporaryFile", full)
    assert "disk is full" in step.send(documents_other_files=pdf())


def test_a_document_that_has_gone_from_the_store_is_named(village):
    document = village.upload("lost plan.pdf")
    default_storage.delete(document.path)
    assert "lost plan.pdf is missing from the office's files" in visitor(village.owner).open(document)
    with pytest.raises(FileNotFoundError):
        files.read(document)
