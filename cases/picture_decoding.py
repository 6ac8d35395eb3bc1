"""Unpacks a picture and reduces it, in known memory. It imports nothing of ours, so that it can be a process's whole
program: that reads the picture from standard input and writes a PPM."""

import sys
from io import BytesIO
from math import ceil
from typing import IO

from PIL import ExifTags, Image, ImageFile, ImageOps

MOST_JPEG_MEGAPIXELS = 250  # A JPEG can be unpacked at an eighth of its width.
TOO_LARGE, DAMAGED = 3, 4  # Exit statuses.

_FORMATS = ("JPEG", "PNG", "HEIF", "WEBP", "GIF")
_MOST_BYTES, _LIGHT_BYTES = 580_000_000, 64_000_000
_BYTES_A_PIXEL = {"HEIF": 9, "WEBP": 16}  # Their libraries keep copies of their own. The rest take four.
_LONGEST_SIDE = 65_535
_STRIP_PIXELS = 1_000_000
_START_OF_SCAN = 0xDA

# WeasyPrint sets this when it is imported. Set here too, a photo that was cut short fares the same before and after.
ImageFile.LOAD_TRUNCATED_IMAGES = True


class TooLarge(Exception):
    pass


class Damaged(Exception):
    pass


def reduce(file: IO[bytes], longest: int, megapixels: int, *, only_if_light: bool = False) -> Image.Image:
    """Upright and in plain color, as it would look on paper. `megapixels` limits what is unpacked."""
    import pillow_heif  # Late, to keep start-up quick.

    pillow_heif.register_heif_opener()
    try:
        file.seek(0)
        scans_at_once = _components_in_first_scan(file)
        file.seek(0)
        with Image.open(file, formats=_FORMATS) as image:
            pixels, shrink = image.width * image.height, min(longest / max(image.size), 1)
            if pixels > MOST_JPEG_MEGAPIXELS * 1_000_000 or max(image.size) > _LONGEST_SIDE:
                raise TooLarge
            held = _held_between_scans(image, scans_at_once)
            image.draft("RGB", (ceil(image.width * shrink), ceil(image.height * shrink)))
            unpacked = image.width * image.height
            needed = held + unpacked * _BYTES_A_PIXEL.get(image.format or "", 4)
            if unpacked > megapixels * 1_000_000 or needed > _MOST_BYTES:
                raise TooLarge
            if only_if_light and (held or needed > _LIGHT_BYTES):  # Many scans can take minutes.
                raise TooLarge
            return _in_strips(image, longest)
    except Image.DecompressionBombError as error:
        raise TooLarge from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise Damaged from error


def reaches_scan(file: IO[bytes]) -> bool:
    """Steps over a JPEG's headers, where a thumbnail has an end of its own."""
    file.seek(2)
    while len(header := file.read(4)) == 4 and header[0] == 0xFF:
        if header[1] == _START_OF_SCAN:
            return True
        file.seek(file.tell() + max(int.from_bytes(header[2:]) - 2, 0))
    return False


def _components_in_first_scan(file: IO[bytes]) -> int:
    return int.from_bytes(file.read(1)) if reaches_scan(file) else 0


def _held_between_scans(image: Image.Image, in_first_scan: int) -> int:
    """A JPEG in several scans, as no camera saves one, is held whole at two bytes a sample, however small the copy."""
    sampling = [(across, down) for _, across, down, _ in getattr(image, "layer", ())]
    if not sampling or (in_first_scan == len(sampling) and not image.info.get("progressive")):
        return 0
    finest = max(across for across, _ in sampling) * max(down for _, down in sampling)
    return 2 * image.width * image.height * sum(across * down for across, down in sampling) // max(finest, 1)


def _in_strips(image: Image.Image, longest: int) -> Image.Image:
    """So that there is never a second copy at full size."""
    image.load()
    width, height = image.size
    factor = max(max(width, height) // (2 * longest), 1)
    rows = factor * max(_STRIP_PIXELS // (width * factor), 1)
    paper = Image.new("RGB", (ceil(width / factor), ceil(height / factor)))
    for top in range(0, height, rows):
        paper.paste(_on_white(image.crop((0, top, width, min(top + rows, height)))).reduce(factor), (0, top // factor))
    paper.thumbnail((longest, longest))
    paper.getexif()[ExifTags.Base.Orientation] = image.getexif().get(ExifTags.Base.Orientation, 1)
    return ImageOps.exif_transpose(paper)


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode == "RGB" and not image.has_transparency_data:
        return image
    if image.mode.startswith("I"):  # 16-bit gray, which Pillow would clip to white instead of scaling.
        clear = image.info.get("transparency")
        shades = [255 if level == clear else level >> 8 for level in range(1 << 16)]
        image = image.convert("I").point(shades, "L")
        image.info.pop("transparency", None)
    colored = image.convert("RGBA")
    paper = Image.new("RGB", colored.size, "white")
    paper.paste(colored, mask=colored)
    return paper


def _main() -> None:
    Image.MAX_IMAGE_PIXELS = None  # Pillow's limit counts a JPEG at full size. Ours are above.
    try:
        picture = reduce(BytesIO(sys.stdin.buffer.read()), *map(int, sys.argv[1:]))
    except TooLarge:
        sys.exit(TOO_LARGE)
    except Damaged:
        sys.exit(DAMAGED)
    picture.save(sys.stdout.buffer, "PPM")


if __name__ == "__main__":
    _main()
