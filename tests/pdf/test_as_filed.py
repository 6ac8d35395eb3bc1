"""A page looks the same in the case file, the agreement and the approved set as it did when it was filed."""

import zipfile
from functools import cache, partial
from io import BytesIO

import pypdfium2
import pytest
from django.core.files.base import ContentFile
from PIL import Image, ImageChops

from cases import files
from cases.models import Document
from cases.pdf.examine import examine
from cases.pdf.render import render_pdf
from cases.pdf.stamp import NOT_SIGNED, stamp
from office.case_file.binding import Part, Section
from office.plans.approved_contents import write_zip
from permits.deed.exhibits import fill_sheets
from tests.jobs.steps import bound
from tests.pdf import filed
from tests.pdf.filed import picture, plan, unlike
from tests.pdf.samples import pages, words

SHOWN = (
    filed.seal,
    filed.seal_not_marked_for_printing,
    filed.highlight_with_no_picture,
    filed.ticked_box,
    filed.answer,
    filed.signature,
)
NOT_SHOWN = (filed.hidden_seal, filed.layer_switched_off, filed.script)
PLANS = {
    **{each.__name__: plan(each) for each in (*SHOWN, *NOT_SHOWN)},
    "turned_and_cropped": plan(filed.seal, filed.turned_and_cropped),
    "locked_against_changes": plan(filed.seal, filed.layer_switched_off, password=""),
}
each_plan = pytest.mark.parametrize("name", PLANS)


@cache
def empty_page():
    no_number = "<style>@page { @bottom-right { content: none !important } }</style>"
    return render_pdf(f"<html lang=en><title>Sheet</title>{no_number}<p>&nbsp;")


def inked(page):
    """Just the part that has ink, at one size."""
    box = ImageChops.invert(page).convert("L").point(lambda level: level > 50).getbbox()
    return page.crop(box).resize((200, 200), Image.Resampling.BOX)


def test_the_pictures_tell_when_something_is_lost_or_added():
    bare = picture(plan())

    assert all(unlike(picture(plan(each)), bare) > 0.1 for each in SHOWN)
    assert all(unlike(picture(plan(each)), bare) == 0 for each in NOT_SHOWN)


def case_file_with(**plans):
    exhibits = Section("Exhibits", [Part(name, partial(BytesIO, pdf)) for name, pdf in plans.items()])
    return bound(lambda contents: empty_page(), [exhibits], footer="File")


@cache
def case_file():
    return case_file_with(**PLANS)


def agreement_with(exhibit, monkeypatch):
    monkeypatch.setattr(files, "open_document", lambda document: BytesIO(exhibit))
    fill_sheets(empty_page(), [Document(name="Survey.pdf", pages=1)], agreement := BytesIO())
    return agreement.getvalue()


@each_plan
def test_in_the_case_file(name):
    before, after = picture(PLANS[name]), picture(case_file(), 1 + list(PLANS).index(name))
    above_the_number = (0, 0, before.width, before.height - 30)

    assert after.size == before.size
    assert unlike(before.crop(above_the_number), after.crop(above_the_number)) == 0


def test_the_case_file_has_no_script_and_claims_no_signature():
    assert examine(BytesIO(case_file())).safe_to_show
    assert b"/ByteRange" not in case_file()


@each_plan
def test_in_the_agreement(name, monkeypatch):
    agreement = agreement_with(PLANS[name], monkeypatch)

    before, after = picture(PLANS[name], scale=2), picture(agreement, scale=3)
    if before.width > before.height:
        before = before.rotate(90, expand=True)

    assert examine(BytesIO(agreement)).safe_to_show
    assert unlike(inked(before), inked(after)) < 0.03


def test_a_seal_on_a_layer_that_is_switched_off_stays_out_of_the_agreement(monkeypatch):
    """PDFium shows it in the original, against the annotation's /OC entry, so that picture is no guide."""
    hidden, bare = (agreement_with(each, monkeypatch) for each in (plan(filed.seal_on_a_layer_switched_off), plan()))

    assert unlike(picture(hidden), picture(bare)) == 0


@pytest.mark.parametrize(
    ("field", "answer"),
    [(filed.answer_with_no_picture, "E-12345"), (filed.long_answer_with_no_picture, "Surveyed by Linh Nguyễn E-12345")],
)
def test_an_answer_that_was_left_for_the_viewer_to_draw_is_drawn_in_its_box(field, answer, monkeypatch):
    bound, above_the_number = case_file_with(Form=plan(field), Other=PLANS["ticked_box"]), (0, 0, 612, 760)
    added = ImageChops.difference(picture(bound, 1), picture(plan()))
    left, top, right, bottom = added.crop(above_the_number).getbbox()

    assert 150 <= left < right <= 350 and 200 <= 792 - bottom < 792 - top <= 320
    assert unlike(*(each.crop(above_the_number) for each in (picture(bound, 2), picture(PLANS["ticked_box"])))) == 0
    assert answer in words(pages(agreement_with(plan(field), monkeypatch))[0])


@each_plan
def test_in_the_approved_set(name):
    stamp(BytesIO(PLANS[name]), stamped := BytesIO(), ["APPROVED"])

    before, after = picture(PLANS[name]), picture(stamped.getvalue())
    corner = (before.width - 210, 0, before.width, 90)

    assert unlike(before.crop(corner), after.crop(corner)) > 0.2
    after.paste("white", corner)
    assert unlike(before, after) == 0


def test_a_signed_plan_goes_in_whole_beside_a_stamped_copy_that_claims_no_signature(village):
    filings = {"signed.pdf": PLANS["signature"], "plain.pdf": PLANS["seal"], "locked.pdf": plan(password="secret")}
    plans = [files.store(ContentFile(pdf), name=name, by=None, now=village.now) for name, pdf in filings.items()]

    write_zip(plans, ["APPROVED"], file := BytesIO())

    archive = zipfile.ZipFile(file)
    original, copy = "Signed originals/1 signed.pdf", archive.read("1 signed.pdf")
    assert archive.namelist() == ["1 signed.pdf", original, "2 plain.pdf", "3 locked.pdf", "Contents.txt"]
    assert (archive.read(original), archive.read("3 locked.pdf")) == (filings["signed.pdf"], filings["locked.pdf"])
    assert [
        pypdfium2.raw.FPDF_GetSignatureCount(pypdfium2.PdfDocument(each)) for each in (PLANS["signature"], copy)
    ] == [1, 0]
    assert b"/ByteRange" not in copy and b"/DocMDP" not in copy
    assert NOT_SIGNED in words(pages(copy)[0])
    assert NOT_SIGNED not in words(pages(archive.read("2 plain.pdf"))[0])
