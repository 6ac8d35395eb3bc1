"""A disk that is filling, as its reported size has it. `bin/drill --disk` fills a real one."""

import sqlite3

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError, connection

from cases import disk_space
from cases.models import Document
from office.alarms.sources import alarms_for
from tests.enforcement.steps import jpeg
from tests.shared.visitor import Visitor, pdf
from tests.village import fresh


def test_the_administrator_hears_first_and_is_told_which_disk(village, disk, settings):
    def heard():
        health = Visitor().open("/healthz")
        said = ["".join(each.headline for each in alarms_for(user)) for user in (village.administrator, village.clerk)]
        return *said, health.status, health.body.decode()

    disk(6000)
    assert heard() == ("", "", 200, "ok\n")
    disk(4096)
    assert heard() == ("The office's disk is filling up.", "", 200, "warning: the data folder's disk is filling up\n")
    today, name = Visitor(village.administrator).open("/"), disk_space.tightest().name
    assert f"The disk {name}, which holds {settings.DATA_DIR}, has 4.0 GB free of 100.0 GB." in today
    disk(400)
    assert ["refused" in str(each) for each in heard()] == [True, True, False, True] and heard()[2] == 200
    disk(1)
    assert heard()[1:] == ("The office's disk is full. Nothing can be saved.", 503, "The data folder's disk is full.\n")


def test_in_the_reserve_each_kind_of_upload_is_refused_but_an_application_is_filed(village, disk):
    draft, owner = village.draft(), Visitor(village.owner)
    step, before = owner.open(draft, "steps/documents/"), Document.objects.count()
    disk(400)

    assert "soils.pdf was not kept, because the office's disk" in step.send(documents_other_files=pdf("soils.pdf"))
    by_script = owner.in_background("/uploads/", {"file": pdf()})
    assert by_script.status_code == 503 and "disk is too full" in by_script.json()["error"]
    photo = SimpleUploadedFile("mud.jpg", jpeg("brown"))
    report = Visitor().open("/report/").send(subject="mud", place="Mill Road", photos=photo)
    assert "disk is too full" in report.problems and report.value("place") == "Mill Road"
    logo = Visitor(village.administrator).open("/settings/logo/").send(logo=SimpleUploadedFile("a.jpg", jpeg("red")))
    assert "disk is too full" in logo.problems
    assert Document.objects.count() == before

    owner.open(draft, "check/").save(signer="Olive Owner")
    assert owner.open(f"/letters/{fresh(draft).case.letters.get().pk}/pdf/").body.startswith(b"%PDF")


@pytest.mark.parametrize(
    ("code", "free", "said"),
    [
        (sqlite3.SQLITE_FULL, 6000, "disk is full"),
        (sqlite3.SQLITE_IOERR_SHMSIZE, 0, "disk is full"),
        (sqlite3.SQLITE_IOERR_SHMSIZE, 6000, "database cannot be reached"),
        (sqlite3.SQLITE_BUSY, 6000, "database is busy"),
    ],
)
def test_a_save_that_fails_gives_the_true_reason(db, disk, code, free, said):
    def refuse(*query):
        cause = sqlite3.OperationalError()
        cause.sqlite_errorcode = code
        raise OperationalError from cause

    visitor = Visitor()
    visitor.client.raise_request_exception = False
    form = visitor.open("/report/")
    disk(free)
    with connection.execute_wrapper(refuse):
        page = form.send(subject="mud", place="Mill Road")
    assert page.status == 503 and said in page and page.value("place") == "Mill Road"
