from base64 import b64decode
from datetime import date
from io import BytesIO

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image
from pypdf import PdfReader

from cases.models import Contact, Office
from cases.models.office import SettingsChange, Signatory
from cases.pdf.render import render_pdf
from office.accounts import staff
from office.settings import configuration, fee_schedule, lists
from tests.village import fresh


def seal():
    Image.new("RGBA", (1200, 1200), "navy").save(png := BytesIO(), "PNG")
    return SimpleUploadedFile("seal.png", png.getvalue())


def test_a_logo_prints_on_letters_and_stays_on_them_after_it_is_removed(village, administrator):
    administrator.open("/settings/logo/").save(logo=seal())
    letter = village.file().case.letters.get()
    administrator.open("/settings/logo/remove/").save()
    assert [each.image.size for each in PdfReader(BytesIO(render_pdf(fresh(letter).html))).pages[0].images] == [
        (255, 255)
    ]
    assert "<img" not in village.file().case.letters.get().html


def test_a_logo_must_be_a_picture(administrator):
    page = administrator.open("/settings/logo/")
    assert "is not a PNG" in page.send(logo=SimpleUploadedFile("seal.png", b"<svg onload='alert(1)'/>"))
    assert "Choose a picture" in page.send()
    assert Office.load().logo is None


def saved(image, kind):
    image.save(content := BytesIO(), kind)
    return content.getvalue()


def test_a_logo_in_16_bit_gray_prints_in_its_own_shades(administrator):
    gray = saved(Image.new("I;16", (60, 60), 0x4000), "PNG")
    administrator.open("/settings/logo/").save(logo=SimpleUploadedFile("seal.png", gray))
    kept = Image.open(BytesIO(b64decode(Office.load().logo.source.partition(",")[2])))
    assert kept.convert("RGB").getpixel((5, 5)) == (64, 64, 64)


def test_a_logo_that_is_cut_off_or_would_print_blank_is_refused(administrator):
    page, whole = administrator.open("/settings/logo/"), saved(Image.linear_gradient("L"), "JPEG")
    assert "is cut off" in page.send(logo=SimpleUploadedFile("seal.jpg", whole[:-300]))
    white = saved(Image.new("RGBA", (60, 60), "white"), "PNG")
    assert "would print blank" in page.send(logo=SimpleUploadedFile("seal.png", white))
    assert Office.load().logo is None


def test_each_kind_of_letter_has_one_signer_and_the_default_signs_the_rest(village, administrator):
    def signed():
        letters = village.approve_permit(village.file()).case.letters
        return [letters.get(kind=kind).content["signer"]["name"] for kind in ("receipt", "permit")]

    administrator.open("/settings/signers/add/").save(name="Carl Clerk", title="Clerk", reviews=["receipt"])
    assert signed() == ["Carl Clerk", "Rita Reviewer"]
    administrator.open("/settings/signers/add/").save(name="Dee Deputy", reviews=["receipt"])
    carl = Signatory.objects.get(name="Carl Clerk")
    assert carl.kinds == []
    assert "Rita Reviewer" in administrator.open(f"/settings/signers/{carl.pk}/default/").save()
    assert signed() == ["Dee Deputy", "Carl Clerk"]
    administrator.open(f"/settings/signers/{Signatory.objects.get(name='Dee Deputy').pk}/remove/").save()
    assert signed() == ["Carl Clerk", "Carl Clerk"]


def test_every_change_is_recorded_with_who_and_when_and_never_the_password(village, administrator):
    actor = village.administrator
    configuration.change({"phone": "555-0100", "name": "Village of Sampleton"}, actor=actor)
    configuration.change({"phone": "555-0100"}, actor=actor)
    configuration.change({"open_weekdays": [0, 1]}, actor=actor)
    configuration.change({"mail_password": "correct horse"}, actor=actor)
    configuration.close_on(date(2027, 7, 6), "Flood", actor=actor)
    fee_schedule.set_fee("shoreland", effective_on=date(2027, 4, 1), actor=actor, flat_cents=7500)
    lists.discard(Contact.objects.get(kind="dnr"), actor=village.clerk)
    staff.change(village.inspector, roles=["inspector"], active=False, **village.by(actor))

    changes = list(SettingsChange.objects.order_by("pk"))
    assert [each.subject for each in changes] == ["office", "calendar", "mail", "calendar", "fees", "lists", "staff"]
    assert changes[0].differences == [["Phone", "", "555-0100"]]
    assert (changes[5].actor, changes[5].made_at) == (village.clerk, village.now)
    assert changes[6].differences == [["Active", "Yes", "No"]]
    assert "horse" not in str(list(SettingsChange.objects.values()))
    page = administrator.open("/settings/history/")
    assert all(words in page for words in ("Mail password", "$75", "Carl Clerk · March 1, 2027 at 10:00 a.m."))


def test_only_whole_letters_are_offered_to_a_signer(administrator):
    page = administrator.open("/settings/signers/add/")
    assert "Receipt" in page and "Greeting and closing" not in page and "its terms" not in page
