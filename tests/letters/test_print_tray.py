import zipfile
from datetime import date
from io import BytesIO

import pytest
from django.core.files.base import ContentFile

from cases import files
from office.jobs import running
from office.jobs.work import Progress
from office.letters import deliveries
from office.plans import approved_set
from ordinance.review import Kind
from reviews.services import decisions
from tests.cases.steps import refused, waiting_for
from tests.enforcement import steps as enforcing
from tests.jobs.steps import hold_jobs
from tests.pdf.samples import pages, words
from tests.permits.steps import deemed, settle_conditions, terminate
from tests.shared.visitor import Visitor
from tests.village import fresh


@pytest.fixture
def blank_pdfs():
    """Unlike the rest of this folder, these tests read what is printed."""


def disapproval(village, application):
    letter = decisions.disapprove(application, reasons=["No silt fence."], **village.by(village.reviewer))
    return letter.deliveries.get(is_addressee=True)


def mailed(village, delivery, how="mailed", **details):
    deliveries.record_sent(delivery, how=how, **details, **village.by(village.clerk))


def test_a_letter_that_stops_a_clock_is_first_in_the_tray(village):
    village.file_on_paper()
    delivery = disapproval(village, village.file_on_paper())
    assert deliveries.tray(village.clerk)[0] == delivery


def test_the_tray_is_for_staff_and_hides_their_own_cases(village):
    village.configure(mail_tested=False)
    village.file(by=village.clerk)
    assert deliveries.tray(village.reviewer)
    assert not deliveries.tray(village.clerk)
    assert not deliveries.tray(village.owner)


def test_a_paper_decision_counts_from_the_day_it_was_mailed_and_once(village):
    application = village.file_on_paper()
    delivery = disapproval(village, application)
    village.go_to(date(2027, 3, 5))
    assert fresh(application).state == "in_review"

    for day in (3, 4):
        mailed(village, delivery, on=date(2027, 3, day))

    assert (fresh(application).state, fresh(application).decided_on) == ("disapproved", date(2027, 3, 3))
    assert application.case.events.filter(kind="letter_sent").count() == 1


def test_an_outside_copy_of_a_decision_waits_for_the_landowners_letter(village):
    village.mail_waits = True
    delivery = disapproval(village, village.file_on_paper(Kind.CERTIFICATION))
    assert not waiting_for("plan@sampleton.example")
    with refused("waits until"):
        mailed(village, delivery.letter.deliveries.get(name="Plan Commission"))
    mailed(village, delivery)
    assert waiting_for("plan@sampleton.example").get().letter == delivery.letter


@pytest.mark.parametrize(
    ("details", "field"),
    [
        ({"on": date(2027, 2, 28)}, "on"),
        ({"on": date(2027, 3, 2)}, "on"),
        ({"how": "online"}, "how"),
        ({"how": ""}, "how"),
    ],
)
def test_a_letter_goes_out_on_paper_between_its_date_and_today(village, details, field):
    with refused(".", field=field):
        mailed(village, disapproval(village, village.file_on_paper()), **details)


def test_a_decision_left_in_the_tray_does_not_stop_a_lapse(village):
    application = village.file_on_paper()
    delivery = disapproval(village, application)
    village.go_to(date(2027, 3, 16))
    with refused("ended on March 15, 2027"):
        mailed(village, delivery, on=date(2027, 3, 15))
    assert fresh(application).state == "deemed_approved"
    assert delivery not in deliveries.tray(village.clerk)


def test_a_print_run_starts_each_envelope_on_a_new_sheet_with_its_own_address(village):
    permit = village.approve_permit(village.file())
    settle_conditions(village, permit)
    terminate(village, permit)
    run = [
        words(page)
        for page in pages(
            deliveries.print_run(deliveries.tray(village.clerk), both_sides=True, **village.by(village.clerk)).pdf
        )
    ]
    own, copy = (number for number, text in enumerate(run) if "Dear Olive Owner" in text)
    cover = copy - 2  # Its back is blank.
    assert (own, cover % 2, run[cover + 1]) == (0, 0, "")
    assert "Copy enclosed" in run[cover] and "3 State St" in run[cover]
    assert len(deliveries.tray(village.clerk)) == 2


def test_an_empty_print_run_is_refused():
    with refused("at least one"):
        deliveries.print_run([], both_sides=False, actor=None, now=None)


def unpack(application):
    approved_set.ApprovedSet(application.pk).run(file := BytesIO(), Progress())
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_the_approved_set_is_stamped_and_the_originals_are_untouched(village):
    plan = village.upload("plan.pdf")
    original = files.read(plan)
    application = village.file(documents={"sketch": [plan.pk]})
    assert approved_set.approved_version(application) is None
    village.approve_permit(application)
    stamped = words(pages(unpack(application)["1 plan.pdf"])[0])
    assert "APPROVED" in stamped and "SW-2027-0001, version 1" in stamped
    assert files.read(plan) == original


def test_a_deemed_set_says_that_the_law_approved_it(village):
    application = village.file()
    deemed(village, application)
    stamped = words(pages(unpack(application)["1 sketch.pdf"])[0])
    assert "APPROVED BY LAW" in stamped and "March 16, 2027" in stamped


@pytest.mark.parametrize(
    "content", [b"\xff\xd8\xff a photo", b"x", b"%PDF-1.7\nstartxref\n-9\n%%EOF", b"%PDF-1.7\nstartxref\n3\n%%EOF"]
)
def test_what_cannot_be_stamped_goes_in_as_filed(village, content):
    sketch = files.store(ContentFile(content), name="sketch", by=village.owner, now=village.now)
    application = village.file(documents={"sketch": [sketch.pk]})
    village.approve_permit(application)
    archive = unpack(application)
    assert archive["1 sketch"] == content
    assert b"as filed" in archive["Contents.txt"]


def test_a_tall_stack_is_printed_as_a_job(village, monkeypatch, settings):
    monkeypatch.setattr("portal.letters.tray.MOST_WHILE_WAITING", 0)
    hold_jobs(settings)
    case = enforcing.bare_site(village, owner_name="Max Mover", owner_address="9 Mill Road")
    copy = enforcing.notice(village, enforcing.violation_on(village, case)).deliveries.first()
    clerk = Visitor(village.clerk)
    waiting = clerk.open("/office/to-print/").send("print")
    assert "Letters to print" in waiting and fresh(copy).state != "printed"
    running.run_waiting("quick")
    assert clerk.open(waiting.path, "file/").body.startswith(b"%PDF") and fresh(copy).state == "printed"
