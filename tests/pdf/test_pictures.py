from io import BytesIO

import pillow_heif
import pytest
from django.core.files.base import ContentFile
from django.utils import timezone
from PIL import Image

from accounts.refusals import Refused
from cases import files, photos
from cases.letters.wording import Wording, picture, plain_text
from cases.pdf.render import letter_html, render_pdf
from tests.pdf.samples import letter, pages


def sideways(kind="JPEG", size=(800, 400)):
    """As a phone held upright saves it: on its side, with a tag that says to turn it. The red half is the top."""
    pillow_heif.register_heif_opener()
    image = Image.new("RGB", size, "blue")
    image.paste("red", (0, 0, size[0] // 2, size[1]))
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "Camera maker"
    saved = BytesIO()
    image.save(saved, kind, exif=exif.tobytes())
    return saved.getvalue()


def stored(content, name="fence.jpg"):
    return files.store(ContentFile(content), name=name, by=None, now=timezone.now())


def printed(*blocks):
    return pages(render_pdf(letter_html(letter(blocks=list(blocks), addressee=[]))))[0]


@pytest.mark.parametrize("kind", ["JPEG", "HEIF", "PNG", "WEBP"])
def test_a_photo_comes_out_upright_reduced_and_without_the_cameras_metadata(db, kind):
    image = Image.open(BytesIO(photos.reduced(stored(sideways(kind)), photos.THUMBNAIL)))

    assert (image.format, image.size) == ("JPEG", (160, 320))
    assert image.getpixel((80, 20))[0] > 200 > image.getpixel((80, 300))[0]
    assert not image.getexif()


@pytest.mark.parametrize("content", [b"%PDF-1.7 no photo", sideways()[:100], b"<svg/>"], ids=["pdf", "cut", "svg"])
def test_what_is_not_a_photo_is_refused_by_name(db, content):
    with pytest.raises(photos.NotAPhoto, match=r"fence\.jpg is damaged or is not a photo"):
        photos.check(stored(content))


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_a_picture_that_is_cut_off_is_refused_but_one_with_more_after_its_end_is_not(db, kind):
    with pytest.raises(Refused, match=r"fence\.jpg is cut off"):
        stored(sideways(kind)[:-200])
    assert photos.is_photo(stored(sideways(kind) + b"a phone's short video"))


def test_a_cut_off_photo_that_is_already_on_file_shows_as_far_as_it_goes(db, monkeypatch):
    monkeypatch.setattr(files, "is_cut_off", lambda file: False)
    assert photos.is_photo(stored(sideways()[:2000]))


def test_a_photo_in_16_bit_gray_keeps_its_shades(db):
    Image.new("I;16", (2000, 1000), 0x4000).save(scan := BytesIO(), "PNG")
    assert Image.open(BytesIO(photos.reduced(stored(scan.getvalue()), 320))).getpixel((5, 5)) == (64, 64, 64)


def test_a_photo_over_either_limit_is_refused_with_the_limit(db):
    huge = BytesIO()
    Image.new("1", (9000, 8000)).save(huge, "PNG")

    with pytest.raises(photos.NotAPhoto, match="64 megapixels"):
        photos.check(stored(huge.getvalue()))
    with pytest.raises(photos.NotAPhoto, match="25 MB"):
        photos.check(stored(sideways().ljust(25 * 1024 * 1024 + 1, b"\0")))


def test_a_photo_prints_with_its_caption_and_has_a_plain_form(db):
    block = photos.block(stored(sideways()), caption="Fence <b>down")

    page = printed(block)

    assert [found.image.size for found in page.images] == [(400, 800)]
    assert "Fence <b>down" in page.extract_text()
    assert plain_text([block]) == "[Picture: Photo fence.jpg] Fence <b>down"


def test_a_drawing_prints_but_cannot_pull_in_a_file(tmp_path):
    (tmp_path / "private.jpg").write_bytes(sideways())
    drawing = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="300" height="100"><text x="5" y="20">Outlet</text>'
        f'<image href="{(tmp_path / "private.jpg").as_uri()}" width="50" height="50"/></svg>'
    )

    page = printed(picture(drawing.encode(), "image/svg+xml", alt="A chart"))

    assert "Outlet" in page.extract_text()
    assert not page.images


def test_wording_places_finished_blocks_under_a_heading(tmp_path):
    (tmp_path / "words.toml").write_text('[a]\ntitle = "A"\nblocks.photos = { heading = "Photos", blocks = "photos" }')
    say, block = Wording(tmp_path / "words.toml"), picture(b"", "image/png", alt="Fence")

    assert say("a", photos=[block, block]).blocks == [{**block, "heading": "Photos"}, block]
    assert say("a", photos=[]).blocks == []
