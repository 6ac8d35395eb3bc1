from io import BytesIO
from threading import Semaphore

import pillow_heif
import pytest
from django.core.files.base import ContentFile
from django.utils import timezone
from PIL import Image

from accounts.refusals import Refused, TryLater
from cases import files, photos, picture_decoding, pictures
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
    with pytest.raises(photos.NotAPhoto, match="75 MB"):
        photos.check(stored(sideways().ljust(75 * 1024 * 1024 + 1, b"\0")))


def claiming(width, height, **options):
    """A small JPEG whose header gives another size. A decoder fills in the rest."""
    Image.new("RGB", (64, 64), "red").save(saved := BytesIO(), "JPEG", **options)
    return saved.getvalue().replace(b"\x08\0\x40\0\x40", b"\x08" + height.to_bytes(2) + width.to_bytes(2), 1)


def test_a_phones_200_megapixel_jpeg_of_40_mb_is_a_photo_but_a_progressive_one_is_refused(db):
    photo = stored(claiming(16320, 12240).ljust(40 * 1024 * 1024, b"\0"))
    assert Image.open(BytesIO(photos.reduced(photo, photos.LARGE))).size == (1600, 1200)
    with pytest.raises(photos.NotAPhoto, match="too many pixels"):
        photos.check(stored(claiming(16320, 12240, progressive=True)))


def test_a_heavy_picture_is_not_unpacked_in_the_server_and_comes_out_on_white(db, monkeypatch):
    image = Image.new("LA", (6000, 3000))
    image.paste((0, 255), (0, 1500, 6000, 3000))
    image.save(saved := BytesIO(), "PNG", compress_level=1)
    monkeypatch.setattr(picture_decoding, "_in_strips", None)

    small = Image.open(BytesIO(photos.reduced(stored(saved.getvalue()), 320)))

    assert (small.size, small.getpixel((9, 9)), small.getpixel((9, 150))) == ((320, 160), (255, 255, 255), (0, 0, 0))


def test_when_the_line_is_full_a_photo_is_put_off_and_not_called_damaged(db, monkeypatch):
    photo = stored(sideways())
    with monkeypatch.context() as crowded, pytest.raises(TryLater, match="busy"):
        crowded.setattr(pictures, "_line", Semaphore(0))
        photos.is_photo(stored(sideways(size=(801, 403))))
    assert photos.is_photo(photo)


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
