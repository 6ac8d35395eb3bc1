"""Upright, reduced copies of uploaded photos. The original is never changed: it is the evidence."""

from io import BytesIO

from accounts.refusals import Refused
from cases import files, pictures
from cases.letters.wording import Block, picture
from cases.models import Document
from cases.picture_decoding import MOST_JPEG_MEGAPIXELS, Damaged, TooLarge

THUMBNAIL, PRINTED, LARGE = 320, 900, 1600  # Pixels along the longer side.
LIMIT_MB = 75  # Room for a phone's 200-megapixel JPEG.
LIMIT_MEGAPIXELS = 64  # Unpacked, a photo takes four bytes of memory or more for each pixel.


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
    path = _path(document, longest)
    if not (jpeg := files.kept_copy(path)):
        files.keep_copy(path, jpeg := _reduce(document, longest))
    return jpeg


def block(document: Document, *, caption: str = "") -> Block:
    """The photo as a block of a letter."""
    return picture(reduced(document, PRINTED), "image/jpeg", alt=f"Photo {document.name}", caption=caption)


def copies_of(document: Document) -> list[str]:
    return [_path(document, longest) for longest in (THUMBNAIL, PRINTED, LARGE)]


def _path(document: Document, longest: int) -> str:
    return f"reduced/{document.sha256[:2]}/{document.sha256}-{longest}.jpg"


def _reduce(document: Document, longest: int) -> bytes:
    if document.size > LIMIT_MB * 1024 * 1024:
        raise NotAPhoto(f"{document.name} is larger than the limit of {LIMIT_MB} MB for a photo.")
    with files.open_document(document) as file:
        try:
            paper = pictures.reduced(file, longest, megapixels=LIMIT_MEGAPIXELS)
        except TooLarge as error:
            raise NotAPhoto(
                f"{document.name} has too many pixels. A camera's JPEG may have {MOST_JPEG_MEGAPIXELS} "
                f"megapixels, a PNG or HEIC {LIMIT_MEGAPIXELS} megapixels, and other kinds fewer. Send a smaller copy."
            ) from error
        except Damaged as error:
            raise NotAPhoto(f"{document.name} is damaged or is not a photo. Use JPEG, HEIC, PNG or WebP.") from error
    jpeg = BytesIO()
    paper.save(jpeg, "JPEG", quality=80)
    return jpeg.getvalue()
