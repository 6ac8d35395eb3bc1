"""Upright, reduced copies of uploaded photos. The original is never changed: it is the evidence."""

from io import BytesIO

from PIL import Image, ImageFile

from accounts.refusals import Refused
from cases import files
from cases.letters.wording import Block, picture
from cases.models import Document
from cases.pictures import on_white

THUMBNAIL, PRINTED, LARGE = 320, 900, 1600  # Pixels along the longer side.
LIMIT_MB = 25
LIMIT_MEGAPIXELS = 64  # Unpacked, a photo takes up to four bytes of memory for each pixel.
_FORMATS = ("JPEG", "PNG", "HEIF", "WEBP")

# WeasyPrint sets this when it is imported. Set here too, a photo that was cut short fares the same before and after.
ImageFile.LOAD_TRUNCATED_IMAGES = True


class NotAPhoto(Refused):
    pass


def check(document: Document) -> None:
    """Refuses, by name, a file that cannot be shown as a photo."""
    reduced(document, THUMBNAIL)


def is_photo(document: Document) -> bool:
    try:
        check(document)
    except NotAPhoto:
        return False
    return True


def reduced(document: Document, longest: int = LARGE) -> bytes:
    """A JPEG with none of the camera's metadata, such as where it stood. Made once, then kept."""
    path = f"reduced/{document.sha256[:2]}/{document.sha256}-{longest}.jpg"
    if not (jpeg := files.kept_copy(path)):
        files.keep_copy(path, jpeg := _reduce(document, longest))
    return jpeg


def block(document: Document, *, caption: str = "") -> Block:
    """The photo as a block of a letter."""
    return picture(reduced(document, PRINTED), "image/jpeg", alt=f"Photo {document.name}", caption=caption)


def _reduce(document: Document, longest: int) -> bytes:
    import pillow_heif  # Late, to keep start-up quick.

    if document.size > LIMIT_MB * 1024 * 1024:
        raise NotAPhoto(f"{document.name} is larger than the limit of {LIMIT_MB} MB for a photo.")
    pillow_heif.register_heif_opener()
    too_many_pixels = NotAPhoto(f"{document.name} has more than the limit of {LIMIT_MEGAPIXELS} megapixels.")
    with files.open_document(document) as file:
        try:
            image: Image.Image = Image.open(file, formats=_FORMATS)
            image.draft("RGB", (longest, longest))  # A JPEG of any size can be unpacked at a fraction of it.
            if image.width * image.height > LIMIT_MEGAPIXELS * 1_000_000:
                raise too_many_pixels
            if image.mode.startswith("I"):  # Pillow cannot reduce 16-bit gray.
                image = on_white(image)
            image.thumbnail((longest, longest))
            paper = on_white(image)
        except Image.DecompressionBombError as error:
            raise too_many_pixels from error
        except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
            raise NotAPhoto(f"{document.name} is damaged or is not a photo. Use JPEG, HEIC, PNG or WebP.") from error
    jpeg = BytesIO()
    paper.save(jpeg, "JPEG", quality=80)
    return jpeg.getvalue()
